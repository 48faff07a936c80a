#!/bin/sh
# Installs packages, runs the setup scripts, runs MAIN, and cleans up.
#
# The variables have a prefix, since setting one that the container exports would change it for MAIN.
# A bundle may have no call of some function, which shellcheck takes for dead code.
# shellcheck disable=SC2317,SC2329

entrypoint_child=
entrypoint_stopped=

# Process 1 ignores a signal that it has no trap for. A background command ignores INT, so it gets TERM.
stop() {
  entrypoint_stopped=yes
  entrypoint_interrupted=yes
  [ -z "$entrypoint_child" ] || kill -TERM "$entrypoint_child" 2>/dev/null
}
trap stop TERM INT

# Runs a command in the background, since a shell holds its traps back while one is in the foreground.
supervise() {
  [ -z "$entrypoint_stopped" ] || exit 143
  # A background command reads /dev/null, unless it is given another descriptor.
  { "$@" <&3 3<&- & } 3<&0
  entrypoint_child=$!
  [ -z "$entrypoint_stopped" ] || stop

  # A trap ends `wait` early, with a status above 128 that is not the command's.
  while :; do
    entrypoint_interrupted=
    wait "$entrypoint_child"
    entrypoint_status=$?
    if [ -z "$entrypoint_interrupted" ] || [ "$entrypoint_status" -le 128 ]; then break; fi
  done
  entrypoint_child=
}

# Standard input is kept for MAIN.
set_up() {
  echo "+ $1" >&2
  supervise "$1" </dev/null
  [ "$entrypoint_status" -eq 0 ] || exit "$entrypoint_status"
}

clean_up() {
  echo "+ $1" >&2
  "$1" || exit "$?"
}

case ${1-} in
  *[![:space:]]*) ;;
  *)
    echo "Usage: $0 MAIN [ARGUMENTS]" >&2
    exit 1
    ;;
esac

# MAIN is split at blanks, and its patterns are not expanded.
entrypoint_main=$1
shift
set -f
# shellcheck disable=SC2086
set -- $entrypoint_main "$@"
set +f

# SETUP
supervise "$@"
# CLEANUP
exit "$entrypoint_status"
