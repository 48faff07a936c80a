if [ -z "$selector" ]; then
  echo "The pods of this workload have no labels, so they cannot be told from others." >&2
  exit 1
fi

listing=$(kubectl get pods -n "$namespace" -l "$selector" -o name)
pods=()
while IFS= read -r line; do
  [ -z "$line" ] || pods+=("${line#pod/}")
done <<<"$listing"

case ${#pods[@]} in
  0)
    echo "This workload has no pods." >&2
    exit 1
    ;;
  1) pod=${pods[0]} ;;
  *) pod=$(printf '%s\n' "${pods[@]}" | fzf --prompt 'Pod: ') ;;
esac
[ -n "$pod" ]
