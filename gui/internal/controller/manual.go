package controller

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"hearth/agentcore/chat"
	"hearth/gui/internal/action"
	"hearth/gui/internal/desktop"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/manualview"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/window"
	"hearth/knowledge"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

// manualController shows the manual, and the sources that answers cite.
type manualController struct{ base }

func (c *manualController) register() {
	// A full-screen program gets F1 for its own help.
	keyIsFree := action.If(func() bool {
		p := c.w.ActivePane()
		return p == nil || !p.OnAlternateScreen()
	}, "This program has the whole screen")
	c.add("manual", "Manual", "f1", keyIsFree, func() { c.open() })
}

func (c *manualController) open() *manualview.Screen {
	view := c.w.OpenScreen("Manual", func() window.Screen {
		return window.Screen{View: manualview.New(c.w.Env(), c.ask, c.w.OpenLabelledLink)}
	})
	return view.(*manualview.Screen)
}

func (c *manualController) ask(question string) {
	if why := locked.Why(policy.Chat); why != "" {
		c.w.UI().Toast(why)
		return
	}
	conversation := c.chats.store().Start(chat.Info{Origin: "From the manual", Manual: true, Language: c.config().Chat.Language})
	c.chats.show(conversation, nil).Ask(chat.Exchange{Question: question})
}

func (c *manualController) openSourceSoon(source gather.Source) {
	c.soon(func() { c.openSource(source) })
}

// openSource shows the source of a citation: a section of the manual, or a file at its line.
// A file opens in the pager, or in the editor if there is no pager.
func (c *manualController) openSource(source gather.Source) {
	if source.Section != "" {
		c.open().Show(source.Section)
		return
	}
	if knowledge.IsDocument(source.Path) {
		c.w.Env().Do(func(context.Context) error { return desktop.OpenFile(source.Path) })
		return
	}
	program := []string{"less", "-N", fmt.Sprintf("+%dg", max(1, source.Line)), "--", source.Path}
	if isManPage, _ := filepath.Match("man?", filepath.Base(filepath.Dir(source.Path))); isManPage {
		program = []string{"man", "-l", source.Path}
	}
	if _, err := exec.LookPath(program[0]); err != nil {
		c.snippets.open().OpenFileAt(snippetview.Place{}, source.Path, source.Line)
		return
	}
	c.w.OpenTerminal(pane.Start{Program: program}).Name = termview.Legible(filepath.Base(source.Path))
}
