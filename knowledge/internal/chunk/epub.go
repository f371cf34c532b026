package chunk

import (
	"context"
	"encoding/xml"
	"errors"
	"strings"
)

var errDRM = errors.New("a book that is protected by DRM")

// epubLines reads a book's sections in their order of reading. A line's number is its section's.
func epubLines(ctx context.Context, data []byte) (lines []line, _ error) {
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	sections, err := readingOrder(ctx, a)
	if err != nil {
		return nil, err
	}
	size := 0
	for i, name := range sections {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		source, err := a.read(name)
		if err != nil {
			return nil, err
		}
		text, err := decodeHTML(source)
		if err != nil && a.has("META-INF/encryption.xml") {
			return nil, errDRM
		}
		if err != nil {
			return nil, err
		}
		if body := strings.Index(text, "<body"); body > 0 { // each section's head repeats the book's title
			text = text[body:]
		}
		for _, l := range htmlLines(text) {
			size += len(l.text)
			lines = append(lines, line{i + 1, l.text, l.level})
		}
		if size > maxText {
			return nil, errLarge
		}
	}
	return lines, nil
}

// readingOrder returns the names of the HTML parts in the book's spine.
func readingOrder(ctx context.Context, a *archive) (sections []string, _ error) {
	var contents string
	err := a.walk(ctx, "META-INF/container.xml", visitor{start: func(e xml.StartElement) bool {
		if e.Name.Local == "rootfile" && contents == "" {
			contents = resolve("", attribute(e, "full-path"))
		}
		return true
	}})
	if err != nil {
		return nil, err
	}
	var spine []string
	parts := map[string]string{}
	err = a.walk(ctx, contents, visitor{start: func(e xml.StartElement) bool {
		switch {
		case e.Name.Local == "item" && strings.Contains(attribute(e, "media-type"), "html"):
			parts[attribute(e, "id")] = resolve(contents, attribute(e, "href"))
		case e.Name.Local == "itemref":
			spine = append(spine, attribute(e, "idref"))
		}
		return true
	}})
	for _, id := range spine {
		if a.has(parts[id]) {
			sections = append(sections, parts[id])
		}
	}
	return sections, err
}
