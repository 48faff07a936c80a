# shellcheck shell=sh disable=SC2016
# Stands in for PostgreSQL, over HTTP. It asks for the password, and keeps its one row in PGDATA.
. /stand-ins/serve.sh

mkdir -p "$PGDATA"
[ -f "$PGDATA/orders" ] || echo "order $(cat /proc/sys/kernel/random/uuid)" >"$PGDATA/orders"
echo "/:postgres:$POSTGRES_PASSWORD" >/tmp/httpd.conf
route "$POSTGRES_DB" 'cat "$PGDATA/orders"'
serve 5432
