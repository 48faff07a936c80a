#!/bin/sh
# Runs a command in a network with no way out, and with processes and temporary files of its own.
# However it or its caller ends, the kernel removes all three.
# shellcheck disable=SC2016
export HAS_OWN_NETWORK=1 TMPDIR=/dev/shm PATH="$PATH:/usr/sbin:/sbin"
# The node's unprivileged user reads what root writes for it.
umask 022
exec setpriv --pdeathsig=KILL unshare --net --pid --mount-proc --kill-child \
  sh -ec 'mount -t tmpfs tmpfs "$TMPDIR"; "$@"; exit' sh "$@"
