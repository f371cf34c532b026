#!/bin/sh
# Prints the licences of all that is linked into Hearth for the system that GOOS names.
# It fails on a module without one, or with one that is not permissive.
set -eu
cd "$(dirname "$0")/.."

show() {
	if grep -Eq 'GNU (AFFERO |LESSER |LIBRARY )?GENERAL PUBLIC LICENSE|Mozilla Public License,? Version' "$2"; then
		echo "notices: $1 is not under a permissive licence; use another library" >&2
		exit 1
	fi
	printf '\n======== %s\n\n' "$1"
	cat "$2"
}

echo "Hearth is built with the following work of others."
goroot=$(go env GOROOT)
for file in "$goroot/LICENSE" "$goroot/../LICENSE" /usr/share/licenses/go*/LICENSE /usr/share/doc/golang-*-go/copyright; do
	if [ -f "$file" ]; then
		show Go "$file"
		break
	fi
done
show 'Symbols Nerd Font' assets/symbols/NOTICE
show PDFium knowledge/internal/pdftext/NOTICE

# A package's own folder may hold a licence besides its module's.
folders=$(go list -tags patched -deps ./cmd/hearth \
	| xargs go list -tags patched -f '{{if and .Module (not .Module.Main)}}{{.Module.Path}} module {{.Module.Dir}}{{"\n"}}{{if ne .Dir .Module.Dir}}{{.ImportPath}} package {{.Dir}}{{end}}{{end}}')
echo "$folders" | LC_ALL=C sort -u | while read -r name kind dir; do
	[ -n "$name" ] || continue
	found=
	for file in "$dir"/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* "$dir"/COPYING* "$dir"/NOTICE*; do
		case $file in *.go) continue ;; esac
		if [ -f "$file" ]; then
			found=yes
			show "$name: ${file##*/}" "$file"
		fi
	done
	if [ "$kind" = module ] && [ -z "$found" ]; then
		echo "notices: $name has no licence file; use another library" >&2
		exit 1
	fi
done
