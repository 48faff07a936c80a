# shellcheck shell=sh disable=SC2016
# Stands in for PostgREST.
. /stand-ins/serve.sh

route orders pg_dump
route password 'echo "$PGPASSWORD"'
serve 3000
