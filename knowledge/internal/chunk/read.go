package chunk

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"hearth/internal/bom"
	"hearth/internal/sanitize"
)

// maxText bounds the size of a decompressed file.
const maxText = 50 << 20

// The errors of this package are reasons to skip a file, worded for a list of such files.
var (
	errBinary   = errors.New("not text")
	errEncoding = errors.New("not UTF-8; save it as UTF-8")
	errOldWord  = errors.New("in Word's format from before 2007; save it as .docx")
	errEmpty    = errors.New("holds no text")
	errLarge    = errors.New("unfolds to more than 50 MiB")
)

// Splitter cuts files into chunks.
type Splitter struct {
	// Mask, if set, takes the secrets out of a file's whole text.
	Mask func(string) string
	// CacheDir, if set, is a folder that makes the PDF reader start faster the next time.
	CacheDir string
}

// Split cuts the content of the file name into chunks.
func (s Splitter) Split(ctx context.Context, name string, data []byte) ([]Chunk, error) {
	lines, err := s.read(ctx, name, data)
	if err != nil {
		return nil, err
	} else if len(lines) == 0 {
		return nil, errEmpty
	}
	for i := range lines {
		lines[i].text = sanitize.Strip(strings.ToValidUTF8(lines[i].text, " "))
	}
	if s.Mask != nil {
		lines = masked(lines, s.Mask)
	}
	chunks := cut(lines)
	if len(chunks) == 0 {
		return nil, errEmpty
	}
	return chunks, nil
}

// Sniff reads a file's first bytes, and returns the reason to skip it, or nil.
func Sniff(path string) error {
	if IsDocument(path) || isPacked(path) {
		return nil
	}
	head, err := ReadUpTo(path, 1024)
	if err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(path), ".doc") && bytes.HasPrefix(head, []byte(compoundFile)) {
		return errOldWord
	}
	head, _ = bom.Decode(head) // it may end within a character
	switch {
	case len(head) == 0:
		return errEmpty
	case bytes.IndexByte(head, 0) >= 0:
		return errBinary
	}
	return nil
}

func (s Splitter) read(ctx context.Context, name string, data []byte) (_ []line, err error) {
	if isPacked(name) {
		if data, err = unpack(data); err != nil {
			return nil, err
		}
	}
	kind, decode := kindOf(name), decodeText
	switch kind {
	case pdfFile:
		return pdfLines(ctx, data, s.CacheDir)
	case wordFile:
		return wordLines(ctx, data)
	case openDocumentFile:
		return openDocumentLines(ctx, data)
	case flatOpenDocumentFile:
		return flatOpenDocumentLines(ctx, data)
	case epubFile:
		return epubLines(ctx, data)
	case htmlFile:
		decode = decodeHTML
	}
	text, err := decode(data)
	switch {
	case err != nil:
		return nil, err
	case kind == htmlFile:
		return htmlLines(text), nil
	case kind == notebookFile:
		return notebookLines(text)
	case kind == markdownFile:
		return markdownLines(text), nil
	case kind == numberedFile && isRoff(text):
		return roffLines(text)
	case kind == configFile:
		return sectionLines(text), nil
	}
	return plainLines(text), nil
}

func decodeText(data []byte) (string, error) {
	data, err := bom.Decode(data)
	switch {
	case err != nil || bytes.IndexByte(data, 0) >= 0:
		return "", errBinary
	case !utf8.Valid(data):
		return "", errEncoding
	}
	return plainText(string(data)), nil
}

// plainText ends lines with LF, and takes out colours.
func plainText(text string) string {
	return sanitize.StripEscapes(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

func unpack(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxText+1))
	}
	switch {
	case err != nil:
		return nil, errors.New("a damaged gzip file")
	case len(data) > maxText:
		return nil, errLarge
	}
	return data, nil
}

func plainLines(text string) (lines []line) {
	for one := range strings.SplitSeq(text, "\n") {
		lines = append(lines, line{number: len(lines) + 1, text: one})
	}
	return lines
}

// sectionLines treats a config file's [sections] as headings.
func sectionLines(text string) []line {
	lines := plainLines(text)
	for i, l := range lines {
		if name := strings.TrimSpace(l.text); strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") && !strings.Contains(name, ",") {
			lines[i].level = 1
		}
	}
	return lines
}

// ReadUpTo returns the start of a file.
func ReadUpTo(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
