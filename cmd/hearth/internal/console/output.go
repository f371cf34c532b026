// Package console is the command line's input and output: questions on the controlling
// terminal ([Asker]), piped input, and status lines and tables.
package console

import (
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"golang.org/x/term"
)

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// StatusLine is one line that rewrites itself. Only a terminal gets it.
type StatusLine struct {
	Out        io.Writer
	IsTerminal bool
	text       string
}

// NewStatusLine returns an empty status line on out.
func NewStatusLine(out io.Writer) *StatusLine {
	return &StatusLine{Out: out, IsTerminal: IsTerminal(out)}
}

// Show replaces the line's text.
func (s *StatusLine) Show(text string) {
	if s.IsTerminal && text != s.text {
		fmt.Fprintf(s.Out, "\r\x1b[2m%s\x1b[m\x1b[K", text)
	}
	s.text = text
}

// Clear erases the line.
func (s *StatusLine) Clear() { s.Show("") }

// NewTable returns a writer that aligns tab-separated columns.
func NewTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

// Text styles, as SGR parameters.
const (
	StylePlain  = ""
	StyleBold   = "1"
	StyleDim    = "2"
	StyleRed    = "31"
	StyleGreen  = "32"
	StyleYellow = "1;33"
)
