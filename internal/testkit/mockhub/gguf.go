package mockhub

import (
	"encoding/binary"
	"maps"
	"slices"
)

// GGUF returns a well-formed model file of 256 KiB that no server could run. It
// claims a context of 4,096 tokens.
func GGUF() []byte { return Model("llama", map[string]uint32{"context_length": 4096}) }

// Embedder is like GGUF, for an embedding model.
func Embedder() []byte { return Model("bert", map[string]uint32{"context_length": 512}) }

// Model is like GGUF, with the given keys of its architecture.
func Model(architecture string, keys map[string]uint32) []byte {
	const floats = 1 << 16
	le := binary.LittleEndian
	text := func(b []byte, s string) []byte { return append(le.AppendUint64(b, uint64(len(s))), s...) }
	b := le.AppendUint64(le.AppendUint64(le.AppendUint32([]byte("GGUF"), 3), 1), uint64(2+len(keys))) // version, tensors, pairs
	b = text(le.AppendUint32(text(b, "general.architecture"), 8), architecture)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		b = le.AppendUint32(le.AppendUint32(text(b, architecture+"."+key), 4), keys[key])
	}
	b = le.AppendUint64(le.AppendUint32(le.AppendUint32(text(b, "tokenizer.ggml.tokens"), 9), 8), 2)
	b = text(text(b, "a"), "b")
	b = le.AppendUint64(le.AppendUint32(text(b, "weight"), 1), floats) // one dimension
	b = le.AppendUint64(le.AppendUint32(b, 0), 0)                      // float32, at the start of the data
	b = append(b, make([]byte, -len(b)&31)...)
	for i := range uint32(floats) {
		b = le.AppendUint32(b, i)
	}
	return b
}

// ChatModelHeader returns the start of a model file with a chat template, and the size that the whole file must have.
func ChatModelHeader(template string, parameters uint64) (header []byte, size int64) {
	const ternary = 34 // the smallest type of weights
	le := binary.LittleEndian
	text := func(b []byte, s string) []byte { return append(le.AppendUint64(b, uint64(len(s))), s...) }
	b := le.AppendUint64(le.AppendUint64(le.AppendUint32([]byte("GGUF"), 3), 1), 1) // version, tensors, pairs
	b = text(le.AppendUint32(text(b, "tokenizer.chat_template"), 8), template)
	b = le.AppendUint64(le.AppendUint32(text(b, "weight"), 1), parameters)
	b = le.AppendUint64(le.AppendUint32(b, ternary), 0)
	return b, int64(len(b)) + int64(parameters/4)
}
