#!/bin/sh
# install.sh RELEASES VERSION FOLDER: unpacks this machine's archive of a release into FOLDER, after checking its digest.
set -eu
releases=$1 version=$2 folder=$3
case $(uname -s) in
Linux) system=linux extension=tar.gz ;;
Darwin) system=darwin extension=tar.gz ;;
*) system=windows extension=zip ;;
esac
case $(uname -m) in
arm64 | aarch64) arch=arm64 ;;
*) arch=amd64 ;;
esac
name=evcatalog_${version}_${system}_$arch
mkdir -p "$folder"
cd "$folder"
for file in "$name.$extension" "evcatalog_${version}_checksums.txt"; do
	curl --silent --show-error --fail --location --netrc-optional --retry 3 --output "$file" "$releases/$version/$file" || {
		echo "The release $version has no $file at $releases. Set the input version to a release's tag." >&2
		exit 2
	}
done
digest() { if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }
grep -F " $name.$extension" "evcatalog_${version}_checksums.txt" | digest -c >/dev/null || {
	echo "$name.$extension does not have the digest that the release gives." >&2
	exit 2
}
if [ $extension = zip ]; then
	unzip -qo "$name.zip" && mv "$name"/* .
else
	tar -xzf "$name.tar.gz" --strip-components 1
fi
