// Package gguf reads just enough of a model file's header to name a broken file
// before llama-server does, and to learn the model's context size.
package gguf

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Info is what Hearth needs to know of a model file.
type Info struct {
	Size         int64
	Architecture string
	// ContextSize is the longest context that the model was trained for, or zero.
	ContextSize int
	// Embedding models turn text into vectors and cannot chat.
	Embedding bool
}

var errDamaged = errors.New("damaged")

// Read checks the file at path and returns its facts.
func Read(path string) (Info, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return Info{}, fmt.Errorf("cannot read the model file: %w", err)
	}
	if !stat.Mode().IsRegular() {
		return Info{}, fmt.Errorf("%s is not a regular file; name the model's .gguf file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return Info{}, fmt.Errorf("cannot read the model file: %w", err)
	}
	defer file.Close()
	r := &reader{in: bufio.NewReaderSize(file, 64<<10), size: uint64(stat.Size())}
	if magic, _ := r.in.Peek(4); string(magic) != "GGUF" {
		return Info{}, fmt.Errorf("%s is not a GGUF model file; download the model's .gguf version", path)
	}
	r.skip(4)
	if version := r.uint(4); r.err == nil && version != 2 && version != 3 {
		return Info{}, fmt.Errorf("%s has GGUF version %d, and only 2 and 3 are supported; download a current conversion", path, version)
	}
	info, need := r.header()
	info.Size = stat.Size()
	switch {
	case errors.Is(r.err, io.ErrUnexpectedEOF):
		return info, fmt.Errorf("%s is truncated: it ends inside its GGUF header; download it again", path)
	case r.err != nil:
		return info, fmt.Errorf("%s has an unreadable GGUF header (%w); download it again", path, r.err)
	case need > r.size:
		return info, fmt.Errorf("%s is truncated: it has %d of the %d bytes that its GGUF header describes; download it again", path, r.size, need)
	}
	return info, nil
}

// header reads on to the tensor data, and returns the size that the file needs.
func (r *reader) header() (info Info, need uint64) {
	tensors, pairs := r.count(), r.count()
	alignment := uint64(32)
	for ; pairs > 0 && r.err == nil; pairs-- {
		key, kind := r.text(), r.uint(4)
		switch {
		case key == "general.architecture" && kind == typeString:
			info.Architecture = r.text()
		case key == "general.alignment" && kind == typeUint32:
			alignment = max(1, r.uint(4))
		case strings.HasSuffix(key, ".context_length") && kind == typeUint32 && info.ContextSize == 0:
			info.ContextSize = int(r.uint(4))
		case strings.HasSuffix(key, ".pooling_type") && kind == typeUint32:
			info.Embedding = r.uint(4) != 0
		default:
			r.skipValue(kind, 0)
		}
	}
	var data uint64
	for ; tensors > 0 && r.err == nil; tensors-- {
		data = max(data, r.tensorEnd())
	}
	if data == 0 {
		return info, r.offset
	}
	return info, (r.offset+alignment-1)/alignment*alignment + data
}

func (r *reader) tensorEnd() uint64 {
	const sane = 1 << 50
	r.skip(r.uint(8))
	elements := 1.0
	for dimensions := min(r.uint(4), 8); dimensions > 0; dimensions-- {
		elements *= float64(r.uint(8))
	}
	kind, offset := r.uint(4), r.uint(8)
	if r.err == nil && (elements > sane || offset > sane) {
		r.err = errDamaged
	}
	// A type newer than the table still takes at least a bit an element.
	b := block{8, 1}
	if kind < uint64(len(blocks)) && blocks[kind].bytes > 0 {
		b = blocks[kind]
	}
	return offset + uint64(elements)/b.elements*b.bytes
}

type block struct{ elements, bytes uint64 }

// blocks is indexed by ggml's type number.
var blocks = [...]block{
	0: {1, 4}, 1: {1, 2}, 2: {32, 18}, 3: {32, 20}, 6: {32, 22}, 7: {32, 24}, 8: {32, 34},
	10: {256, 84}, 11: {256, 110}, 12: {256, 144}, 13: {256, 176}, 14: {256, 210},
	16: {256, 66}, 17: {256, 74}, 18: {256, 98}, 19: {256, 50}, 20: {32, 18}, 21: {256, 110}, 22: {256, 82}, 23: {256, 136},
	24: {1, 1}, 25: {1, 2}, 26: {1, 4}, 27: {1, 8}, 28: {1, 8}, 29: {256, 56}, 30: {1, 2}, 39: {32, 17},
}
