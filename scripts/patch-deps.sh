#!/bin/sh
# Copies Gio from the module cache to .build/gio, applies third_party/gio/*.patch,
# and writes a go.work that builds against the copy. It does nothing when the
# version, the patches and this script are as they were at the last run.
set -eu
cd "$(dirname "$0")/.."

copy=.build/gio
stamp=$({ grep -E '^go |gioui\.org v' go.mod | sed 's| //.*||'; cat scripts/patch-deps.sh third_party/gio/*.patch; } | cksum)
if [ -f go.work ] && [ "$(cat "$copy/.stamp" 2>/dev/null)" = "$stamp" ]; then
	exit 0
fi

if ! command -v patch >/dev/null; then
	echo "patch-deps: the program 'patch' is missing; install it with your package manager" >&2
	exit 1
fi
export GOWORK=off
go mod download gioui.org
source=$(go list -m -f '{{.Dir}}' gioui.org)

# A patch that fails leaves the last good copy in place.
mkdir -p .build
work=$(mktemp -d .build/gio.XXXXXX)
trap 'rm -rf "$work"' EXIT
cp -R "$source" "$work/new"
chmod -R u+w "$work"
for file in third_party/gio/*.patch; do
	if ! patch -s -f -p1 -F0 -d "$work/new" <"$file"; then
		echo "patch-deps: $file does not fit $source; see third_party/gio/README.md to refresh it" >&2
		exit 1
	fi
done
echo "$stamp" >"$work/new/.stamp"
[ ! -e "$copy" ] || mv "$copy" "$work/old"
mv "$work/new" "$copy"

cat >go.work <<END
// Written by scripts/patch-deps.sh.
$(grep '^go ' go.mod)

use .

replace gioui.org => ./$copy
END
