# shellcheck shell=sh
# What the stand-ins share. They start and stop as real servers do, so that a careless rollout loses requests.

mkdir -p /tmp/www/cgi-bin
: >/tmp/httpd.conf

# Makes /cgi-bin/$1 answer with the output of the script $2.
route() {
  printf '#!/bin/sh\nprintf "Content-Type: text/plain\\r\\n\\r\\n"\n%s\n' "$2" >"/tmp/www/cgi-bin/$1"
  chmod +x "/tmp/www/cgi-bin/$1"
}

# Listens on the port $1 after a second. On SIGTERM it stops listening at once, and finishes what it has begun.
serve() {
  sleep 1
  httpd -f -p "$1" -h /tmp/www -c /tmp/httpd.conf &
  trap 'kill $!' TERM
  wait
  while pidof httpd >/dev/null; do sleep 0.1; done
}
