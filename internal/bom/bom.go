// Package bom handles the byte order mark that some editors put at the start of a text file.
//
// [NewReader], [ReadAll] and [Decode] drop the mark, and convert UTF-16 to UTF-8 if the mark announces it.
// Bytes without a mark pass through unchanged, whether or not they are valid UTF-8.
package bom

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte order mark in UTF-8.
const Mark = "\ufeff"

// Trim removes a leading mark from text that is already UTF-8.
func Trim(text string) string { return strings.TrimPrefix(text, Mark) }

// NewReader decodes r as it is read.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll decodes r up to one byte past limit, so that the caller can tell when the input is too long.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	return io.ReadAll(io.LimitReader(NewReader(r), limit+1))
}

// Decode decodes data that is already in memory.
func Decode(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}
