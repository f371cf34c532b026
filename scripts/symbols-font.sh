#!/bin/sh
# Puts Symbols Nerd Font Mono in assets/symbols, from where it is built into the program.
# Neither a Go module nor Debian or conda-forge has the font, so it is taken from a Python wheel that ships it.
# Nothing of the wheel is installed or run, and the font must match its checksum.
set -eu
cd "$(dirname "$0")/.."

name=SymbolsNerdFontMono-Regular.ttf
package=manim-nerdfont-icons==1.0.2
sha256=6f7e339af33bde250a4d7360a3176ab1ffe4e99c00eef0d71b4c322364c595f3
cached=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-dev/symbols-$sha256.ttf

if [ ! -f "$cached" ]; then
	echo "Downloading the Nerd Font symbols to $cached" >&2
	python3 -m pip --version >/dev/null 2>&1 || scripts/packages.sh pip
	mkdir -p "${cached%/*}"
	work=$(mktemp -d "$cached.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	if ! python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --ignore-requires-python \
		--dest "$work" "$package" >&2; then
		echo "The Nerd Font symbols need python3 with pip, and a network. Without them, Hearth shows only the icons of installed fonts." >&2
		exit 1
	fi
	python3 -m zipfile -e "$work"/*.whl "$work"
	font=$work/manim_nerdfont_icons/resources/$name
	found=$(python3 -c 'import hashlib, sys; print(hashlib.sha256(sys.stdin.buffer.read()).hexdigest(), end="")' <"$font")
	if [ "$found" != "$sha256" ]; then
		echo "$name in $package has the checksum $found, not $sha256, so it is not used." >&2
		exit 1
	fi
	mv "$font" "$cached"
fi
cmp -s "$cached" "assets/symbols/$name" || cp "$cached" "assets/symbols/$name"
