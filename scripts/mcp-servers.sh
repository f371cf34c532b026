#!/bin/sh
# Installs the two real MCP servers that the tests talk to, each at a pinned version.
set -eu

everything=2026.8.31
git=2026.10.19
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-dev/mcp

# The marker is written last, so an interrupted install starts over.
if [ "$(cat "$prefix/.complete" 2>/dev/null)" = "$everything $git" ]; then
	exit 0
fi
echo "Installing the MCP servers server-everything and mcp-server-git into $prefix" >&2
rm -rf "$prefix"
mkdir -p "$prefix/bin"

if ! command -v npm >/dev/null || ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
	if ! command -v micromamba >/dev/null; then
		echo "The tests need npm and Python 3.10 with venv, or micromamba, on PATH. Install them, and run make test again." >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$prefix/runtime" --override-channels --channel conda-forge nodejs python >&2
	PATH=$prefix/runtime/bin:$PATH
fi

npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$prefix" "@modelcontextprotocol/server-everything@$everything" >&2
ln -s "$(node -p process.execPath)" "$prefix/bin/node"
python3 -m venv "$prefix/venv"
"$prefix/venv/bin/pip" install --quiet --disable-pip-version-check "mcp-server-git==$git" >&2
echo "$everything $git" >"$prefix/.complete"
