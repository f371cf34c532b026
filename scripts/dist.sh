#!/bin/sh
# Packs bin/hearth into dist/, for the system that this runs on.
set -eu
cd "$(dirname "$0")/.."

version=$(bin/hearth --version | cut -d ' ' -f 2)
system=$(go env GOOS)
name=hearth-$version-$system-$(go env GOARCH)
dist=$PWD/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"
umask 022

tarball() {
	scripts/install.sh install "/$name" "$stage"
	# Files alone: a folder's entry would replace a link at ~/.local/bin, and open up a private ~/.local/share.
	(cd "$stage" && find "$name" -type f | sort | tar --owner=0 --group=0 -czf "$dist/$name.tar.gz" -T -)
}

deb() {
	root=$stage/root
	scripts/install.sh install /usr "$root"
	gzip -9n "$root/usr/share/man/man1/hearth.1"
	mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
	# dpkg-shlibdeps wants to stand in a source package, however empty.
	mkdir "$stage/debian" "$root/DEBIAN"
	touch "$stage/debian/control"
	libraries=$(cd "$stage" && dpkg-shlibdeps --warnings=0 -O "$root/usr/bin/hearth")
	sed -e "s/@VERSION@/$version/" -e "s/@ARCH@/$(dpkg --print-architecture)/" -e "s/@SIZE@/$(du -sk "$root" | cut -f 1)/" \
		-e "s/@LIBRARIES@/${libraries#shlibs:Depends=}/" packaging/control >"$root/DEBIAN/control"
	dpkg-deb --root-owner-group --build "$root" "$dist" >/dev/null
}

bundle() {
	promised=$(plutil -extract LSMinimumSystemVersion raw packaging/Info.plist)
	if ! otool -l bin/hearth | grep -q "minos $promised\$"; then
		echo "bin/hearth is not built for macOS $promised, which Info.plist promises. Build it with make dist." >&2
		exit 1
	fi
	contents=$stage/Hearth.app/Contents
	mkdir -p "$contents/MacOS" "$contents/Resources"
	cp bin/hearth "$contents/MacOS"
	cp LICENSE bin/NOTICES packaging/hearth.icns "$contents/Resources"
	sed "s/@VERSION@/$version/" packaging/Info.plist >"$contents/Info.plist"
	codesign --force --sign - "$stage/Hearth.app"
	ditto -c -k --keepParent "$stage/Hearth.app" "$dist/$name.zip"
}

if [ "$system" = darwin ]; then
	bundle
else
	tarball
	if command -v dpkg-shlibdeps >/dev/null; then
		deb
	else
		echo "This system has no dpkg-shlibdeps, so no .deb is made." >&2
	fi
fi
ls "$dist"/hearth[-_]"$version"*
