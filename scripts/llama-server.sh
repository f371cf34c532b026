#!/bin/sh
# Makes llama-server available to bin/hearth: the one on PATH, else
# conda-forge's CPU build, linked as bin/llama-server.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-dev/llama

if command -v llama-server >/dev/null; then
	exit 0
fi

# The marker is written last, so an interrupted install starts over.
if [ ! -f "$prefix/.complete" ]; then
	if ! command -v micromamba >/dev/null; then
		cat >&2 <<-END
			llama-server is not on PATH, and there is no micromamba to install it with.
			The terminal works without it. For local models, install llama.cpp
			(docs/models.md says how) or add a profile for a model server.
		END
		exit 0
	fi
	echo "Installing llama-server (llama.cpp, CPU build) from conda-forge into $prefix" >&2
	rm -rf "$prefix"
	if ! micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge 'llama.cpp=*=cpu*' >&2; then
		echo "llama-server could not be installed. The terminal works without it; run make again to retry." >&2
		exit 0
	fi
	touch "$prefix/.complete"
fi

mkdir -p "$root/bin"
ln -sf "$prefix/bin/llama-server" "$root/bin/llama-server"
