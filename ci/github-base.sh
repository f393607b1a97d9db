#!/bin/sh
# Prints what a GitHub run's change starts from, and fetches it if the checkout lacks it.
set -eu
fetch() {
	if [ -z "${TOKEN:-}" ] || git config --get-regexp '^http\..*extraheader$' >/dev/null; then
		git fetch --quiet --no-tags "$@"
	else
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" \
			GIT_CONFIG_VALUE_0="Authorization: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')" git fetch --quiet --no-tags "$@"
	fi
}
head=$(git rev-parse HEAD)
case $GITHUB_EVENT_NAME in
pull_request*)
	if [ "$head" != "$GITHUB_SHA" ] || [ "$GITHUB_EVENT_NAME" != pull_request ]; then
		# The branch itself is checked out, so the base is where it parted from its target.
		if [ "$(git rev-parse --is-shallow-repository)" = true ]; then fetch --unshallow origin "$BASE_SHA" "$head"; else fetch origin "$BASE_SHA"; fi
		echo "$BASE_SHA..."
		exit
	fi
	# HEAD merges the branch into its target, which is its first parent. A shallow clone knows that only from the commit's text.
	base=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | head -n 1)
	;;
*) base=${BASE_SHA:-} ;;
esac
case $base in
*[1-9a-f]*) git cat-file -e "$base" 2>/dev/null || fetch --depth 1 origin "$base" ;;
*) base= ;; # a schedule, or a new branch
esac
echo "$base"
