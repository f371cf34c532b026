package chunk

import (
	"bytes"
	"context"
	"encoding/xml"
	"path"
	"strconv"
	"strings"
)

// compoundFile starts Word's older format, which also wraps a .docx that has a password.
const compoundFile = "\xd0\xcf\x11\xe0"

// wordLines reads a .docx as it stands with all tracked changes accepted.
func wordLines(ctx context.Context, data []byte) ([]line, error) {
	if bytes.HasPrefix(data, []byte(compoundFile)) {
		return nil, errLocked
	}
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	top, err := relatedParts(ctx, a, "")
	if err != nil {
		return nil, err
	}
	body := "word/document.xml"
	if named := top["officeDocument"]; len(named) > 0 {
		body = named[0]
	}
	related, err := relatedParts(ctx, a, body)
	if err != nil {
		return nil, err
	}
	w := wordReader{styles: map[string]*wordStyle{}}
	for _, name := range related["styles"] {
		if err := a.walk(ctx, name, w.styleVisitor()); err != nil {
			return nil, err
		}
	}
	content := visitor{start: w.start, end: w.end, text: w.characters}
	if err := a.walk(ctx, body, content); err != nil {
		return nil, err
	}
	for _, extra := range []struct{ kind, title string }{
		{"footnotes", "Footnotes"}, {"endnotes", "Endnotes"}, {"comments", "Comments"}, {"header", "Header"}, {"footer", "Footer"},
	} {
		before := len(w.lines)
		w.heading(extra.title)
		for _, name := range related[extra.kind] {
			if err := a.walk(ctx, name, content); err != nil {
				return nil, err
			}
		}
		if len(w.lines) == before+1 {
			w.lines = w.lines[:before]
		}
	}
	return w.result()
}

// relatedParts returns the parts that one refers to, by their kind. The package itself has the name "".
func relatedParts(ctx context.Context, a *archive, from string) (map[string][]string, error) {
	folder, file := path.Split(from)
	list, parts := folder+"_rels/"+file+".rels", map[string][]string{}
	if !a.has(list) {
		return parts, nil
	}
	err := a.walk(ctx, list, visitor{start: func(e xml.StartElement) bool {
		kind, name := path.Base(attribute(e, "Type")), resolve(from, attribute(e, "Target"))
		if a.has(name) {
			parts[kind] = append(parts[kind], name)
		}
		return true
	}})
	return parts, err
}

type wordStyle struct {
	basedOn string
	// level is that of a heading, 0 for body text, or -1 if the style does not say.
	level int
}

type wordReader struct {
	flow
	styles map[string]*wordStyle
	inText bool
}

// styleVisitor uses a style's name, which is English in every language, whereas its ID is not.
func (w *wordReader) styleVisitor() visitor {
	style := &wordStyle{}
	return visitor{start: func(e xml.StartElement) bool {
		switch value := attribute(e, "val"); e.Name.Local {
		case "style":
			style = &wordStyle{level: -1}
			w.styles[attribute(e, "styleId")] = style
		case "name":
			style.level = namedLevel(value)
		case "basedOn":
			style.basedOn = value
		case "outlineLvl":
			style.level = outlineLevel(value)
		}
		return true
	}}
}

func namedLevel(style string) int {
	style = strings.ToLower(style)
	if style == "title" {
		return 1
	}
	number, isHeading := strings.CutPrefix(style, "heading")
	if level, err := strconv.Atoi(strings.TrimSpace(number)); isHeading && err == nil {
		return level
	}
	return -1
}

// outlineLevel converts Word's count from 0, in which 9 is body text.
func outlineLevel(value string) int {
	if level, err := strconv.Atoi(value); err == nil && level < 9 {
		return level + 1
	}
	return 0
}

func (w *wordReader) levelOf(id string) int {
	const longestChain = 20 // styles may be based on each other in a circle
	for range longestChain {
		style := w.styles[id]
		if style == nil {
			return namedLevel(id)
		}
		if style.level >= 0 {
			return style.level
		}
		id = style.basedOn
	}
	return 0
}

func (w *wordReader) start(e xml.StartElement) bool {
	switch e.Name.Local {
	case "Fallback", "del", "moveFrom", "pPrChange", "tabs", "rt": // repeats, earlier states, tab stops and reading aids
		return false
	case "p":
		w.startParagraph()
	case "tr":
		w.startRow()
	case "tc":
		w.startCell()
	case "pStyle":
		w.markHeading(w.levelOf(attribute(e, "val")))
	case "outlineLvl":
		w.markHeading(outlineLevel(attribute(e, "val")))
	case "t":
		w.inText = true
	case "tab", "ptab":
		w.write("\t")
	case "br", "cr":
		w.write("\n")
	case "noBreakHyphen":
		w.write("-")
	}
	return true
}

func (w *wordReader) end(name string) {
	switch name {
	case "p":
		w.endParagraph()
	case "tr":
		w.endRow()
	case "t":
		w.inText = false
	}
}

func (w *wordReader) characters(text []byte) {
	if w.inText {
		w.write(string(text))
	}
}
