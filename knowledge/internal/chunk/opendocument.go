package chunk

import (
	"bytes"
	"context"
	"encoding/xml"
	"strconv"
	"strings"
)

// openDocumentLines reads a text, a spreadsheet, a presentation or a drawing.
func openDocumentLines(ctx context.Context, data []byte) ([]line, error) {
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	var r openDocumentReader
	if err := a.walk(ctx, "content.xml", r.visitor()); err != nil {
		if manifest, _ := a.read("META-INF/manifest.xml"); bytes.Contains(manifest, []byte("encryption-data")) {
			return nil, errLocked
		}
		return nil, err
	}
	return r.result()
}

// flatOpenDocumentLines reads the form that is one XML file.
func flatOpenDocumentLines(ctx context.Context, data []byte) ([]line, error) {
	var r openDocumentReader
	if err := walkXML(ctx, bytes.NewReader(data), r.visitor()); err != nil {
		return nil, err
	}
	return r.result()
}

type openDocumentReader struct {
	flow
	spreadsheet bool
	pages       int
}

func (r *openDocumentReader) visitor() visitor {
	return visitor{start: r.start, end: r.end, text: r.characters}
}

func (r *openDocumentReader) start(e xml.StartElement) bool {
	const longestIndent = 80
	switch e.Name.Local {
	case "tracked-changes", "binary-data", "note-citation", "ruby-text", "creator", "date", "styles", "master-styles":
		return false
	case "spreadsheet":
		r.spreadsheet = true
	case "table":
		if r.spreadsheet {
			r.heading(attribute(e, "name"))
		}
	case "page":
		r.pages++
		r.heading("Page " + strconv.Itoa(r.pages))
	case "p":
		r.startParagraph()
	case "h":
		r.startParagraph()
		level, _ := strconv.Atoi(attribute(e, "outline-level")) // it may be left out
		r.markHeading(max(level, 1))
	case "table-row":
		r.startRow()
	case "table-cell":
		r.startCell()
	case "s":
		count, _ := strconv.Atoi(attribute(e, "c")) // it may be left out
		r.write(strings.Repeat(" ", min(max(count, 1), longestIndent)))
	case "tab":
		r.write("\t")
	case "line-break":
		r.write("\n")
	}
	return true
}

func (r *openDocumentReader) end(name string) {
	switch name {
	case "p", "h":
		r.endParagraph()
	case "table-row":
		r.endRow()
	}
}

// characters takes a run of white space for one space, as the format does.
func (r *openDocumentReader) characters(text []byte) {
	if r.paragraphs == 0 {
		return
	}
	for i, word := range strings.Split(strings.Map(plainSpace, string(text)), " ") {
		if i > 0 {
			r.space()
		}
		r.write(word)
	}
}

func plainSpace(r rune) rune {
	if r == '\n' || r == '\r' || r == '\t' {
		return ' '
	}
	return r
}
