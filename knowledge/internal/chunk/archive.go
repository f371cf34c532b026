package chunk

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html/charset"

	"hearth/internal/bom"
)

const (
	// maxUnpacked bounds the parts that are read of one document. Its pictures are never unpacked.
	maxUnpacked = 200 << 20
	maxNesting  = 1000
)

var (
	errDamaged  = errors.New("a damaged document, or not what its extension says")
	errLocked   = errors.New("a document that needs a password; save a copy without one")
	errUnpacked = errors.New("unpacks to more than 200 MiB")
	errNested   = errors.New("nested more than 1,000 levels deep")
)

// archive is a document that is a ZIP file of parts.
type archive struct {
	parts map[string]*zip.File // by their names in lower case
	left  uint64
}

func openArchive(data []byte) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errDamaged
	}
	a := &archive{parts: map[string]*zip.File{}, left: maxUnpacked}
	for _, f := range r.File {
		a.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	return a, nil
}

func (a *archive) has(name string) bool { return a.parts[strings.ToLower(name)] != nil }

// open counts a part against the limit by its declared size, which the ZIP reader enforces.
func (a *archive) open(name string) (io.ReadCloser, error) {
	f := a.parts[strings.ToLower(name)]
	if f == nil {
		return nil, fs.ErrNotExist
	}
	if f.UncompressedSize64 > a.left {
		return nil, errUnpacked
	}
	a.left -= f.UncompressedSize64
	return f.Open()
}

func (a *archive) read(name string) ([]byte, error) {
	part, err := a.open(name)
	if err != nil {
		return nil, damage(err)
	}
	defer part.Close()
	data, err := io.ReadAll(part)
	return data, damage(err)
}

// walk passes a part that is XML to a visitor.
func (a *archive) walk(ctx context.Context, name string, v visitor) error {
	part, err := a.open(name)
	if err != nil {
		return damage(err)
	}
	defer part.Close()
	return walkXML(ctx, part, v)
}

// damage turns an error of the ZIP or XML reader into a reason to skip the file.
func damage(err error) error {
	if err == nil || errors.Is(err, errUnpacked) {
		return err
	}
	return errDamaged
}

// resolve returns the name of the part that a link in the part from leads to.
func resolve(from, link string) string {
	link, _, _ = strings.Cut(link, "#")
	if plain, err := url.PathUnescape(link); err == nil {
		link = plain
	}
	if strings.HasPrefix(link, "/") {
		return path.Clean(link)[1:]
	}
	return path.Join(path.Dir(from), link)
}

// visitor is called for elements, with their names without a namespace. Only start is required.
type visitor struct {
	// start returns false to skip the element, with its content and its end.
	start func(xml.StartElement) bool
	end   func(name string)
	text  func([]byte)
}

func walkXML(ctx context.Context, r io.Reader, v visitor) error {
	decoder := xml.NewDecoder(bom.NewReader(r))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.EqualFold(label, "utf-16") { // already decoded, because of its byte order mark
			return r, nil
		}
		return charset.NewReaderLabel(label, r)
	}
	decoder.Entity = xml.HTMLEntity
	depth, skipFrom := 0, 0
	for ctx.Err() == nil {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		}
		if err != nil {
			return errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			if depth > maxNesting {
				return errNested
			}
			if skipFrom == 0 && !v.start(token) {
				skipFrom = depth
			}
		case xml.EndElement:
			if skipFrom == 0 && v.end != nil {
				v.end(token.Name.Local)
			}
			if skipFrom == depth {
				skipFrom = 0
			}
			depth--
		case xml.CharData:
			if skipFrom == 0 && v.text != nil {
				v.text(token)
			}
		}
	}
	return ctx.Err()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
