#!/bin/sh
# Checks the archives of a version in dist, and builds the example's site with this machine's, unpacked elsewhere.
set -eu
version=$1
name=evcatalog_${version}_$(go env GOHOSTOS)_$(go env GOHOSTARCH)
elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT

(cd dist && shasum -a 256 --check --quiet "evcatalog_${version}_checksums.txt")
if [ ! -f "dist/$name.tar.gz" ]; then
	echo "None of the archives is for this machine, so none was run."
	exit
fi
tar -xzf "dist/$name.tar.gz" -C "$elsewhere"
cd "$elsewhere/$name"
test "$(./evcatalog version)" = "evcatalog version $version"
./evcatalog build examples/shop
grep -q '"verdict": "unhandled"' _site/catalog.json
./evcatalog export examples/mixed > mixed.json
for language in go java node php python; do grep -q "\"language\": \"$language\"" mixed.json; done
grep -q 'tree-sitter' NOTICES.txt
