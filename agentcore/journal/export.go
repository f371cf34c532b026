package journal

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"hearth/agentcore/chat"
	"hearth/agentcore/export"
	"hearth/agentcore/render/document"
)

// maxPDF bounds a PDF export at a few thousand pages.
const maxPDF = 4_000_000

// Formats lists the formats that a journal is exported in.
func Formats() []export.Format {
	return []export.Format{export.Markdown, export.Text, export.JSON, export.PDF, export.ASCIIDoc}
}

// Export writes the journal with its summary and its chats.
func (j Journal) Export(w io.Writer, format export.Format) error {
	switch {
	case format == export.JSON:
		chats := map[string][]chat.Exchange{}
		for run, c := range j.Chats {
			chats[run] = c.Exchanges()
		}
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			Journal
			Chats map[string][]chat.Exchange `json:"chats"`
		}{j, chats})
	case format == export.Markdown:
		return j.document().Markdown(w)
	case format == export.Text:
		return j.document().Text(w)
	case format == export.ASCIIDoc:
		return j.document().ASCIIDoc(w)
	case format == export.PDF && j.Bytes > maxPDF:
		return fmt.Errorf("a PDF takes a journal of up to %s; export this one as text or Markdown", humanize.Bytes(maxPDF))
	case format == export.PDF:
		return j.document().PDF(w)
	}
	return fmt.Errorf("a journal cannot be exported as %s", format.Title())
}

func (j Journal) document() document.Document {
	d := document.Document{Title: "Journal of " + j.Name()}
	for _, note := range j.Notes() {
		d.Add(document.Item, note)
	}
	if j.Summary.Text != "" {
		d.Add(document.Heading, "Summary")
		d.Blocks = append(d.Blocks, document.Markdown(j.Summary.Text)...)
		d.Add(document.Paragraph, j.Summary.About(j.Info))
	}
	d.Add(document.Heading, "Record")
	// A command, its output and its status make one block.
	var block []string
	for i, e := range j.Entries {
		if j.Starts(i) {
			d.Add(document.Code, strings.Join(block, "\n"))
			d.Add(document.Subheading, e.Time.Local().Format(time.DateTime))
			block = nil
		}
		block = append(block, j.Lines(e)...)
	}
	d.Add(document.Code, strings.Join(block, "\n"))
	return d
}
