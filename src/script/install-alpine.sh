#!/bin/sh
# The quoted words are meant literally.
# shellcheck disable=SC1003,SC1112,SC2016,SC2088
exec apk add --no-cache PACKAGES
