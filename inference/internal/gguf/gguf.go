// Package gguf reads a model file's header: enough to name a broken file before
// llama-server does, and to work out how much memory the model needs.
package gguf

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
)

var errDamaged = errors.New("damaged")

var partName = regexp.MustCompile(`(?i)^(.*)-(\d{5})-of-(0\d{4})(\.gguf)$`)

// Parts returns the files of the model that path belongs to, in order.
func Parts(path string) []string {
	m := partName.FindStringSubmatch(path)
	if m == nil || m[3] == "00000" {
		return []string{path}
	}
	count, _ := strconv.Atoi(m[3])
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf("%s-%05d-of-%s%s", m[1], i+1, m[3], m[4])
	}
	return parts
}

// Read checks the model at path, in all its parts, and returns its facts.
func Read(path string) (Info, error) {
	parts := Parts(path)
	info, err := readFile(parts[0])
	for i := 1; err == nil && i < len(parts); i++ {
		var part Info
		part, err = readFile(parts[i])
		info.Size += part.Size
		info.Parameters += part.Parameters
	}
	if len(parts) > 1 && errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w; the model has %d parts, which must lie in one folder", err, len(parts))
	}
	return info, err
}

// Peek reads the facts from the start of a file. It stops before the
// vocabulary if it can, so that a few kilobytes are enough.
func Peek(start io.Reader) (Info, error) {
	r := &reader{in: bufio.NewReaderSize(start, maxText), size: math.MaxInt64}
	if string(r.bytes(4)) != "GGUF" {
		return Info{}, errDamaged
	}
	r.skip(4 + 8)
	return r.metadata(true).info(), r.err
}

func readFile(path string) (Info, error) {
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
		return info, fmt.Errorf("%s is truncated: it has %d of the %d bytes that its GGUF header describes; download it again",
			path, r.size, need)
	}
	return info, nil
}

// header reads on to the tensor data, and returns the size that the file needs.
func (r *reader) header() (info Info, need uint64) {
	tensors := r.count()
	meta := r.metadata(false)
	info, alignment := meta.info(), max(1, meta.number("general.alignment", 32))
	var data uint64
	for ; tensors > 0 && r.err == nil; tensors-- {
		weights, end := r.tensor()
		info.Parameters += weights
		data = max(data, end)
	}
	if data == 0 {
		return info, r.offset
	}
	return info, (r.offset+alignment-1)/alignment*alignment + data
}

// tensor reads a tensor's description, and returns its number of weights and the offset at which they end.
func (r *reader) tensor() (weights int64, end uint64) {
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
	return int64(elements), offset + uint64(elements)/b.elements*b.bytes
}

type block struct{ elements, bytes uint64 }

// blocks is indexed by ggml's type number.
var blocks = [...]block{
	0: {1, 4}, 1: {1, 2}, 2: {32, 18}, 3: {32, 20}, 6: {32, 22}, 7: {32, 24}, 8: {32, 34},
	10: {256, 84}, 11: {256, 110}, 12: {256, 144}, 13: {256, 176}, 14: {256, 210},
	16: {256, 66}, 17: {256, 74}, 18: {256, 98}, 19: {256, 50}, 20: {32, 18}, 21: {256, 110}, 22: {256, 82}, 23: {256, 136},
	24: {1, 1}, 25: {1, 2}, 26: {1, 4}, 27: {1, 8}, 28: {1, 8}, 29: {256, 56}, 30: {1, 2}, 39: {32, 17},
}
