#!/bin/sh
# Makes the small real model that the tests run, once, outside the repository.
# Its publisher ships safetensors and llama.cpp's package has no converter, so
# a throwaway Ollama server converts them to a GGUF.
set -eu

cache=${XDG_CACHE_HOME:-$HOME/.cache}/hearth-dev
model=$cache/smollm2-135m-instruct.gguf
source=${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main

if [ -f "$model" ]; then
	exit 0
fi

fail() {
	echo "Cannot make the test model: $*" >&2
	exit 1
}

command -v curl >/dev/null || fail "curl is missing. Install it and run make test again."
mkdir -p "$cache"

if ! ollama=$(command -v ollama); then
	prefix=$cache/ollama
	ollama=$prefix/bin/ollama
	if [ ! -f "$prefix/.complete" ]; then
		command -v micromamba >/dev/null ||
			fail "it needs ollama or micromamba on PATH. Install one, or put a GGUF of SmolLM2-135M-Instruct at $model."
		echo "Installing Ollama (CPU build) from conda-forge into $prefix, to convert the test model" >&2
		rm -rf "$prefix"
		micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge 'ollama=*=cpu*' >&2
		touch "$prefix/.complete"
	fi
fi

# Everything happens in here, and the result is renamed into place last.
work=$(mktemp -d "$cache/convert.XXXXXX")
server=
cleanup() {
	if [ -n "$server" ]; then
		kill "$server" 2>/dev/null || true
		wait "$server" 2>/dev/null || true
	fi
	rm -rf "$work"
}
trap cleanup EXIT
trap 'exit 130' HUP INT TERM

echo "Downloading SmolLM2-135M-Instruct (270 MB) for the tests" >&2
mkdir "$work/source"
cd "$work/source"
for file in config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
	curl --fail --silent --show-error --location --retry 3 --output "$file" "$source/$file" ||
		fail "$source/$file did not download. Check the network and run make test again."
done
echo 'FROM .' >Modelfile

export HOME="$work" OLLAMA_MODELS="$work/models" OLLAMA_NO_CLOUD=1
OLLAMA_HOST=127.0.0.1:0 "$ollama" serve >"$work/log" 2>&1 &
server=$!
tries=0
until OLLAMA_HOST=$(sed -n 's/.*Listening on \(127\.0\.0\.1:[0-9]*\).*/\1/p' "$work/log") && [ -n "$OLLAMA_HOST" ]; do
	tries=$((tries + 1))
	[ "$tries" -le 60 ] || fail "Ollama did not start: $(tail -n 5 "$work/log")"
	sleep 1
done
export OLLAMA_HOST

"$ollama" create test >"$work/create.log" 2>&1 || fail "Ollama did not convert it: $(tail -n 5 "$work/create.log")"
blob=$("$ollama" show test --modelfile | sed -n 's/^FROM //p')
[ -f "$blob" ] || fail "Ollama named no GGUF file."
chmod 644 "$blob"
mv "$blob" "$model"
echo "The test model is $model" >&2
