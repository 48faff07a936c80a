# shellcheck shell=sh disable=SC2016
# Stands in for nginx. It takes its port and its upstream from the mounted configuration.
. /stand-ins/serve.sh

setting() { sed -n "s/.*$1 \([^;]*\);.*/\1/p" /etc/nginx/conf.d/default.conf; }
UPSTREAM=$(setting proxy_pass)
export UPSTREAM

route api 'echo "$VERSION $(wget -q -O - "${UPSTREAM}cgi-bin$PATH_INFO" 2>&1)"'
serve "$(setting listen)"
