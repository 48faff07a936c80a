: "${HIGHSTATE_KUBECONFIG:?}"
cd -- "${HOME:-.}" || exit
kubeconfig_copy=$(mktemp) || exit
trap 'rm -f -- "$kubeconfig_copy"' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
printf '%s' "$HIGHSTATE_KUBECONFIG" >"$kubeconfig_copy" || exit
unset HIGHSTATE_KUBECONFIG
export KUBECONFIG="$kubeconfig_copy"
