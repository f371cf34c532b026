package controller

import (
	"cmp"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/agentcore/snippet"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/widget"
)

func codeOf(s snippet.Snippet) chat.Code {
	return chat.Code{Language: cmp.Or(s.Language, "sh"), Text: s.Text}
}

// snippetButtons returns Insert, and for a shell snippet Run. Both ask for its parameters first.
func (c *codeSender) snippetButtons(p *pane.Pane, s snippet.Snippet) []markdown.CodeButton {
	insert := c.buttons(p, codeOf(s))[insertButton]
	insert.Do = func(gtx layout.Context) {
		snippetview.Fill(gtx, c.env, s, "Insert", func(_ layout.Context, filled snippet.Snippet) { c.insert(p, codeOf(filled)) })
	}
	if !s.IsShell() {
		return []markdown.CodeButton{insert}
	}
	run := markdown.CodeButton{
		Label: "Run…", Tooltip: "Run it in " + terminalName(p), Disabled: cmp.Or(c.whyMasked(codeOf(s)), c.refusals.run),
		Do: func(gtx layout.Context) {
			snippetview.Fill(gtx, c.env, s, "Run…", func(_ layout.Context, filled snippet.Snippet) { c.runSnippet(p, filled) })
		},
	}
	if _, err := s.Script(); err != nil {
		run.Disabled = widget.Sentence(err.Error())
	}
	return []markdown.CodeButton{insert, run}
}

// runSnippet types one line as it is, and gives several to a shell of their own.
func (c *codeSender) runSnippet(p *pane.Pane, s snippet.Snippet) {
	if line, _ := codeOf(s).Command(); line != "" {
		c.confirmRun(p, line)
		return
	}
	script, err := s.Script()
	switch {
	case err != nil:
		c.env.Report(err)
	case refusalsOf(p).run == "" && !p.BracketsPaste() && strings.Contains(script.Text, "\t"):
		c.deliver(p, "This shell cannot tell a paste from typing, and would take the script's tabs for the Tab key", "run", nil)
	default:
		how := "It runs in a new " + script.Name() + ", so its cd, variables and exit leave your shell as it is."
		c.confirmTyping(p, how, script.Text, script.Typed())
	}
}
