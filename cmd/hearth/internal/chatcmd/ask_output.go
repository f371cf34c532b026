package chatcmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/inference"
	"hearth/internal/ask"
)

// AnswerPrinter writes a streamed answer without its reasoning.
type AnswerPrinter struct {
	out      io.Writer
	terminal bool
	status   *console.StatusLine
	started  bool
	midLine  bool
	err      error

	listsSources bool
}

// NewAnswerPrinter returns a printer for cmd's output.
func NewAnswerPrinter(cmd *cobra.Command) *AnswerPrinter {
	return &AnswerPrinter{
		out: cmd.OutOrStdout(), terminal: console.IsTerminal(cmd.OutOrStdout()), status: console.NewStatusLine(cmd.ErrOrStderr()),
	}
}

func (p *AnswerPrinter) event(e inference.Event) {
	switch {
	case e.Kind == inference.EventText:
		p.started = true
		p.status.Clear()
		p.write(e.Text)
	case e.Kind == inference.EventRetract:
		p.endLine()
		p.note(cmp.Or(e.Text, "that was the model's reasoning, which is left out from now on; its answer follows"))
	case p.started: // a status would overwrite the answer's line
	case e.Kind == inference.EventStatus:
		p.status.Show(e.Text + "…")
	default:
		p.status.Show("thinking…")
	}
}

// asker wraps next, so that each question starts on a new line.
func (p *AnswerPrinter) asker(next ask.Asker) ask.Asker { return newLineAsker{next, p} }

type newLineAsker struct {
	ask.Asker
	printer *AnswerPrinter
}

func (t newLineAsker) Ask(ctx context.Context, q ask.Question) (ask.Answer, error) {
	t.printer.status.Clear()
	t.printer.endLine()
	return t.Asker.Ask(ctx, q)
}

func (p *AnswerPrinter) write(text string) {
	if text != "" && p.err == nil {
		_, p.err = io.WriteString(p.out, text)
		p.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (p *AnswerPrinter) endLine() {
	if p.midLine {
		p.write("\n")
	}
}

// finish returns the first error in writing the answer.
func (p *AnswerPrinter) finish() error {
	p.status.Clear()
	p.endLine()
	return p.err
}

func (p *AnswerPrinter) note(text string) { fmt.Fprintln(p.status.Out, "hearth:", text) }
