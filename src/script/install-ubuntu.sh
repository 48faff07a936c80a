#!/bin/sh
set -e
# Nobody is there to answer a package's questions.
export DEBIAN_FRONTEND="${DEBIAN_FRONTEND:-noninteractive}"
apt-get update
# The quoted words are meant literally.
# shellcheck disable=SC1003,SC1112,SC2016,SC2088
exec apt-get install -y PACKAGES
