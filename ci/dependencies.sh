#!/bin/sh
# Installs the Composer packages of each Messenger application below the current folder, as they may hold its contracts.
# It runs none of their code. Go modules need no step of their own: --download fetches those that the scan needs.
set -eu
git ls-files composer.json '*/composer.json' | while read -r manifest; do
	folder=$(dirname "$manifest")
	if [ -d "$folder/vendor" ] || [ ! -f "$folder/composer.lock" ] || ! grep -qiE 'messenger|amqp|rabbitmq' "$manifest"; then
		continue
	elif command -v composer >/dev/null; then
		composer install --working-dir "$folder" --no-scripts --no-plugins --no-dev --no-autoloader --ignore-platform-reqs --no-interaction --quiet
	else
		echo "There is no composer, so any contracts that $manifest requires are not read."
	fi
done
