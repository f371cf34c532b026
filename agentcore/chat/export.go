package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"hearth/agentcore/export"
	"hearth/agentcore/render/document"
	"hearth/agentcore/render/richtext"
)

// Formats lists the formats that a chat is exported in.
func Formats() []export.Format {
	return []export.Format{export.Markdown, export.Text, export.JSON, export.PDF}
}

// Export writes the chat with its attachments and steps, and with recognised secrets masked.
func (c *Chat) Export(w io.Writer, format export.Format) error {
	all, masker := c.Exchanges(), c.masker()
	info := c.Info().rewritten(masker.Text)
	for i, e := range all {
		all[i] = e.rewritten(masker.Text)
	}
	if format == export.JSON {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(struct {
			Info
			Exchanges []Exchange `json:"exchanges"`
		}{info, all})
	}
	d := document.Document{Title: info.Title}
	d.Add(document.Paragraph, info.Origin)
	var markdown bytes.Buffer
	for _, e := range all {
		addQuestion(&d, e)
		switch format {
		case export.Markdown:
			// The answer is Markdown already, so it goes between the parts that are escaped.
			_ = d.Markdown(&markdown) // writing to a buffer cannot fail
			fmt.Fprintf(&markdown, "\n%s\n\n", escapeUnsafe(richtext.WithDollars(e.Answer.Text)))
			d = document.Document{}
		case export.PDF:
			d.Blocks = append(d.Blocks, document.Markdown(e.Answer.Text)...)
		default:
			d.Add(document.Paragraph, e.Answer.Text)
		}
		for _, source := range e.Answer.Sources {
			d.Add(document.Item, source.Heading())
		}
		if research := e.Answer.Research(); len(research.Lookups) > 0 {
			d.Add(document.Subheading, "Web research: "+research.Summary())
			d.Add(document.Code, research.Listing())
		}
		for _, remark := range e.Answer.Remarks() {
			d.Add(document.Item, remark)
		}
	}
	switch format {
	case export.Markdown:
		_ = d.Markdown(&markdown)
		_, err := markdown.WriteTo(w)
		return err
	case export.Text:
		return d.Text(w)
	case export.PDF:
		return d.PDF(w)
	}
	return fmt.Errorf("a chat cannot be exported as %s", format.Title())
}

// Remarks returns the lines shown under an answer: how it ended, if abnormally, and its notes.
func (a Answer) Remarks() []string {
	switch a.State {
	case Stopped:
		return append([]string{"stopped"}, a.Notes...)
	case Failed:
		return append([]string{a.Error}, a.Notes...)
	}
	return a.Notes
}

func addQuestion(d *document.Document, e Exchange) {
	d.Add(document.Heading, "You, "+e.Time.Local().Format("2006-01-02 15:04"))
	d.Add(document.Paragraph, e.Question)
	for _, a := range e.Attachments {
		d.Add(document.Subheading, a.Name)
		d.Add(document.Code, a.Text)
	}
	if len(e.Answer.Steps) > 0 {
		d.Add(document.Heading, fmt.Sprintf("The agent worked for %.0f s", e.Answer.Seconds))
	}
	for _, s := range e.Answer.Steps {
		d.Add(document.Code, fmt.Sprintf("%s\n%s\n[%s]", s.Title, strings.TrimRight(s.Output, "\n"), s.Result))
	}
	if e.Answer.Profile == "" {
		d.Add(document.Heading, "Answer")
	} else {
		d.Add(document.Heading, "Answer from "+e.Answer.Author())
	}
}

// escapeUnsafe escapes an answer so that a Markdown viewer finds no HTML to run, no picture to fetch, and no open fence or
// <details> that would swallow what follows. Formatting tags stay.
func escapeUnsafe(answer string) string {
	const end = "\n\nend"
	// Escaping can expose more markup, as when an HTML block contained a picture.
	for range 8 {
		var marks []int
		details := 0
		whole := []byte(answer + end)
		root := goldmark.DefaultParser().Parse(source.NewReader(whole))
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns only our errors
			switch n := node.(type) {
			case *ast.RawHTML, *ast.HTMLBlock:
				if html := strings.ToLower(htmlOf(n, whole)); !onlyFormats(html) {
					marks = append(marks, n.Pos()+strings.IndexByte(answer[n.Pos():], '<'))
				} else if entering {
					details = max(details+strings.Count(html, "<details")-strings.Count(html, "</details"), 0)
				}
			case *ast.Image:
				if !bytes.HasPrefix(n.Destination, []byte("data:image/")) {
					marks = append(marks, n.Pos()+strings.IndexByte(answer[n.Pos():], '!'))
				}
			}
			return ast.WalkContinue, nil
		})
		if len(marks) == 0 {
			if open, ok := root.LastChild().(*ast.FencedCodeBlock); ok {
				fence := strings.TrimLeft(answer[open.Pos():], " ")
				answer += "\n" + fence[:len(fence)-len(strings.TrimLeft(fence, fence[:1]))]
			}
			return answer + strings.Repeat("\n\n</details>", details)
		}
		slices.Sort(marks)
		var escaped strings.Builder
		done := 0
		for _, at := range slices.Compact(marks) {
			escaped.WriteString(answer[done:at] + `\`)
			done = at
		}
		answer = escaped.String() + answer[done:]
	}
	return "    " + strings.ReplaceAll(answer, "\n", "\n    ")
}

func htmlOf(node ast.Node, answer []byte) string {
	if raw, ok := node.(*ast.RawHTML); ok {
		return string(raw.Segments.Value(answer))
	}
	return string(node.Lines().Value(answer))
}

// onlyFormats reports whether HTML has nothing but text and tags such as <kbd> and <details>.
func onlyFormats(html string) bool {
	for _, tag := range strings.Split(html, "<")[1:] {
		if !richtext.IsFormatTag("<" + tag) {
			return false
		}
	}
	return html != "" && !strings.Contains(html, "![")
}
