// Package document writes plain text with a little structure as Markdown, text, AsciiDoc or PDF. In each, text stays text:
// nothing in it becomes markup, a link or a directive.
//
// Build a [Document] by adding each [Block], then call the method for the format. The PDF writer shapes text with package
// typeset, and draws a model's answer with packages richtext and figure.
package document

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"hearth/internal/text"
)

// Document is a title and what follows it.
type Document struct {
	Title  string
	Blocks []Block
}

// Block is a piece of plain text, and how to format it.
type Block struct {
	Kind Kind
	Text string
}

// Kind is a way to format text.
type Kind int

// The kinds. Paragraph and Code keep their line breaks; the others are one line.
const (
	Paragraph Kind = iota
	Heading
	Subheading
	Item // of a list
	Code
	Formatted // Markdown, from the function of that name
	Table     // from NewTable

	title Kind = -1
)

// Markdown returns the blocks of a model's answer. PDF renders them as the chat does, with code, tables and figures; the
// other formats show their source as code.
func Markdown(text string) []Block { return []Block{{Formatted, text}} }

// Add appends a block, unless its text is blank.
func (d *Document) Add(kind Kind, text string) {
	if strings.TrimSpace(text) != "" {
		d.Blocks = append(d.Blocks, Block{kind, text})
	}
}

// blocks returns the title and the blocks, without control characters.
func (d Document) blocks() []Block {
	var all []Block
	for _, b := range append([]Block{{title, d.Title}}, d.Blocks...) {
		b = b.cleaned()
		if b.Text != "" {
			all = append(all, b)
		}
	}
	return all
}

// cleaned returns the block as plain text, with none if it is blank.
func (b Block) cleaned() Block {
	if b.Kind == Table {
		return b
	}
	if b.Kind == Formatted {
		b.Kind = Code
	}
	b.Text = strings.Trim(text.Clean(b.Text), "\n")
	if b.Kind != Paragraph && b.Kind != Code || strings.TrimSpace(b.Text) == "" {
		b.Text = strings.Join(strings.Fields(b.Text), " ")
	}
	return b
}

// write puts an empty line between blocks, except within a list.
func (d Document) write(w io.Writer, set func(Block) string) error {
	blocks := d.blocks()
	for i, b := range blocks {
		end := "\n\n"
		if i == len(blocks)-1 || b.Kind == Item && blocks[i+1].Kind == Item {
			end = "\n"
		}
		if _, err := io.WriteString(w, set(b)+end); err != nil {
			return err
		}
	}
	return nil
}

// Text indents all but headings, so that nothing can be mistaken for a heading.
func (d Document) Text(w io.Writer) error {
	return d.write(w, func(b Block) string {
		switch b.Kind {
		case title:
			return b.Text + "\n" + strings.Repeat("=", 72)
		case Heading:
			return b.Text + "\n" + strings.Repeat("-", 72)
		case Subheading:
			return b.Text
		case Item:
			return "  - " + b.Text
		case Table:
			return "  " + strings.ReplaceAll(b.Aligned(), "\n", "\n  ")
		case Code:
			return "  | " + strings.ReplaceAll(b.Text, "\n", "\n  | ")
		}
		return "  " + strings.ReplaceAll(b.Text, "\n", "\n  ")
	})
}

var blankLines = regexp.MustCompile(`\n\s*\n`)

// paragraphs escapes each line of s, and joins the lines of a paragraph with lineBreak.
func paragraphs(s string, escape func(string) string, lineBreak string) string {
	var all []string
	for _, paragraph := range blankLines.Split(strings.TrimSpace(s), -1) {
		var lines []string
		for line := range strings.SplitSeq(paragraph, "\n") {
			line = strings.TrimRight(line, " \t")
			if line != "" {
				lines = append(lines, escape(line))
			}
		}
		all = append(all, strings.Join(lines, lineBreak))
	}
	return strings.Join(all, "\n\n")
}

// fence returns a run of mark that is at least least long, and longer than any in s.
func fence(s string, mark byte, least int) string {
	run := 0
	for i := range len(s) {
		run++
		if s[i] != mark {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat(string(mark), least)
}

var (
	markdownInline = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~$#@]|://|www\\.")
	markdownStart  = regexp.MustCompile(`^([-+=:]|\d+[.)])`)
)

func escapeMarkdown(line string) string {
	body := strings.TrimLeft(line, " \t")
	indent := strings.Repeat("&nbsp;", len(line)-len(body))
	escapeLast := func(match string) string { return match[:len(match)-1] + `\` + match[len(match)-1:] }
	return indent + markdownStart.ReplaceAllStringFunc(markdownInline.ReplaceAllStringFunc(body, escapeLast), escapeLast)
}

// Markdown writes CommonMark, in which GitHub's extensions find nothing either.
func (d Document) Markdown(w io.Writer) error {
	marks := map[Kind]string{title: "# ", Heading: "## ", Subheading: "### ", Item: "- "}
	return d.write(w, func(b Block) string {
		switch b.Kind {
		case Table:
			return markdownTable(b.Text)
		case Code:
			f := fence(b.Text, '`', 3)
			return f + "text\n" + b.Text + "\n" + f
		case Paragraph:
			return paragraphs(b.Text, escapeMarkdown, "\\\n")
		}
		return marks[b.Kind] + escapeMarkdown(b.Text)
	})
}

var (
	// AsciiDoc's backslash works only where markup would have matched, so characters are written as references instead.
	asciiDocInline = regexp.MustCompile(`[!"#$&'*+;<=>@\[\\\]^_` + "`" + `{|}~]|:[^\s\d]|\((\(+|C\)|R\)|TM\))|--+|\.\.+`)
	asciiDocSafe   = regexp.MustCompile(`^\pL\pL+(?:[ ,]|$)|^\p{Lu}\p{Ll}+: `)
	// These lines are obeyed even inside a literal block.
	asciiDocDirective = regexp.MustCompile(`(?m)^(include::[^\s\[]([^\[\n]*[^\s\[])?|(ifdef|ifndef|ifeval|endif)::\S*?)\[.*\][ \t]*$`)
)

func escapeASCIIDoc(line string) string {
	escaped := asciiDocInline.ReplaceAllStringFunc(line, func(match string) (references string) {
		for _, r := range match {
			references += fmt.Sprintf("&#%d;", r)
		}
		return references
	})
	if !asciiDocSafe.MatchString(line) {
		return "{empty}" + escaped // otherwise it might start a list, a title or a comment
	}
	return escaped
}

// ASCIIDoc writes what Asciidoctor reads.
func (d Document) ASCIIDoc(w io.Writer) error {
	marks := map[Kind]string{title: "= ", Heading: "== ", Subheading: "=== ", Item: "* "}
	return d.write(w, func(b Block) string {
		switch b.Kind {
		case Table:
			return asciiDocTable(b.Text)
		case Code:
			f := fence(b.Text, '.', 4)
			return "[subs=specialchars]\n" + f + "\n" + asciiDocDirective.ReplaceAllString(b.Text, `\$0`) + "\n" + f
		case Paragraph:
			return paragraphs(b.Text, escapeASCIIDoc, " +\n")
		}
		return marks[b.Kind] + escapeASCIIDoc(b.Text)
	})
}
