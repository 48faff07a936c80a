#!/bin/sh
# Stands in for pg_dump. It writes to --file, or else to standard output.
file=-
for argument; do
  case $argument in --file=*) file=${argument#*=} ;; esac
done
exec wget -q -O "$file" "http://$PGUSER:$PGPASSWORD@$PGHOST:5432/cgi-bin/$PGDATABASE"
