#!/bin/sh
# Makes sure of a Go that can build this module. From 1.21 on Go fetches the
# right toolchain itself; an older one can still fetch it as a module, checked
# against the checksum database like any other.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-dev/go
wanted=$(sed -n 's/^go //p' "$root/go.mod")

command -v go >/dev/null || "$root/scripts/packages.sh" go
if command -v go >/dev/null; then
	found=$(cd "$root" && GOWORK=off go env GOVERSION 2>/dev/null) || found=go0
	if printf '%s\n' "go$wanted" "${found%% *}" | sort -C -V; then
		exit 0
	fi

	echo "Fetching Go $wanted into $prefix" >&2
	cd /
	module=golang.org/toolchain@v0.0.1-go$wanted.$(go env GOOS)-$(go env GOARCH)
	if GO111MODULE=on go mod download "$module"; then
		mkdir -p "$(dirname "$prefix")"
		rm -rf "$prefix" "$prefix.part"
		cp -R "$(go env GOMODCACHE)/$module" "$prefix.part"
		chmod -R u+w "$prefix.part"
		chmod -R a+x "$prefix.part/bin" "$prefix.part/pkg/tool"
		find "$prefix.part" -name _go.mod -exec sh -c 'cp "$1" "${1%_go.mod}go.mod"' sh {} \;
		mv "$prefix.part" "$prefix"
		exit 0
	fi
fi
echo "Hearth needs Go $wanted or later. Install it from https://go.dev/dl and run make again." >&2
exit 1
