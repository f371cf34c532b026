package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hearth/inference"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
)

func inertText(text string) string { return sanitize.Strip(text) }

// isTerminalFile takes a reader or a writer.
func isTerminalFile(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// statusLine is one line that rewrites itself. Only a terminal gets it.
type statusLine struct {
	out      io.Writer
	terminal bool
	text     string
}

func newStatusLine(out io.Writer) *statusLine {
	return &statusLine{out: out, terminal: isTerminalFile(out)}
}

func (s *statusLine) show(text string) {
	if s.terminal && text != s.text {
		fmt.Fprintf(s.out, "\r\x1b[2m%s\x1b[m\x1b[K", text)
	}
	s.text = text
}

func (s *statusLine) clear() { s.show("") }

// answerPrinter writes a streamed answer without its reasoning.
type answerPrinter struct {
	out      io.Writer
	terminal bool
	status   *statusLine
	started  bool
	midLine  bool
	err      error

	listsSources bool
}

func newAnswerPrinter(cmd *cobra.Command) *answerPrinter {
	return &answerPrinter{out: cmd.OutOrStdout(), terminal: isTerminalFile(cmd.OutOrStdout()), status: newStatusLine(cmd.ErrOrStderr())}
}

func (p *answerPrinter) event(e inference.Event) {
	switch {
	case e.Kind == inference.EventText:
		p.started = true
		p.status.clear()
		p.write(e.Text)
	case e.Kind == inference.EventRetract:
		p.endLine()
		p.note(cmp.Or(e.Text, "that was the model's reasoning, which is left out from now on; its answer follows"))
	case p.started: // a status would overwrite the answer's line
	case e.Kind == inference.EventStatus:
		p.status.show(e.Text + "…")
	default:
		p.status.show("thinking…")
	}
}

// asker has next ask on a line of its own.
func (p *answerPrinter) asker(next ask.Asker) ask.Asker { return tidyAsker{next, p} }

type tidyAsker struct {
	ask.Asker
	printer *answerPrinter
}

func (t tidyAsker) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	t.printer.status.clear()
	t.printer.endLine()
	return t.Asker.Ask(ctx, q)
}

func (p *answerPrinter) write(text string) {
	if text != "" && p.err == nil {
		_, p.err = io.WriteString(p.out, text)
		p.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (p *answerPrinter) endLine() {
	if p.midLine {
		p.write("\n")
	}
}

// finish returns the first error in writing the answer.
func (p *answerPrinter) finish() error {
	p.status.clear()
	p.endLine()
	return p.err
}

func (p *answerPrinter) note(text string) { fmt.Fprintln(p.status.out, "hearth:", text) }
