package window

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/gui/internal/chatview"
	"hearth/gui/internal/desktop"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/manualview"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/termview"
	"hearth/knowledge/gather"
	"hearth/store/policy"
)

func (w *Window) openManual() *manualview.Screen {
	w.openScreen("Manual", func() screen {
		return manualview.New(w.pageEnv(), w.askManual, w.openLabelled)
	})
	return w.current.page.(*manualview.Screen)
}

func (w *Window) askManual(question string) {
	if why := locked.Why(policy.Chat); why != "" {
		w.ui.Toast(why)
		return
	}
	screen := chatview.New(w.pageEnv(), w.chatBook().Start(chat.Info{Origin: "From the manual", Manual: true, Language: w.config.Chat.Language}))
	w.showChat(screen, nil)
	screen.Ask(chat.Exchange{Question: question})
}

func (w *Window) manualAction() action {
	return action{"manual", "Manual", "f1", func() string {
		if p := w.activePane(); p != nil && p.onAlternateScreen() {
			return "This program has the whole screen" // and F1 is its own help
		}
		return ""
	}, plain(func() { w.openManual() })}
}

func (c *chatHost) OpenSource(s gather.Source) { c.w.openSource(s) }

// openSourceSoon is for a click in the middle of a frame, whose tabs must not change under it.
func (w *Window) openSourceSoon(s gather.Source) {
	w.post(func(layout.Context) { w.openSource(s) })
}

// openSource shows what a citation stands for: a section of the manual, or a
// file at its line, in the pager or, without one, in the editor.
func (w *Window) openSource(s gather.Source) {
	if s.Section != "" {
		w.openManual().Show(s.Section)
		return
	}
	if strings.EqualFold(filepath.Ext(s.Path), ".pdf") {
		w.background(func() error { return desktop.OpenFile(s.Path) })
		return
	}
	program := []string{"less", "-N", fmt.Sprintf("+%dg", max(1, s.Line)), "--", s.Path}
	if page, _ := filepath.Match("man?", filepath.Base(filepath.Dir(s.Path))); page {
		program = []string{"man", "-l", s.Path}
	}
	if _, err := exec.LookPath(program[0]); err != nil {
		w.openSnippets().OpenFileAt(snippetview.Place{}, s.Path, s.Line)
		return
	}
	w.addTab(newTab(w.newPane(start{program: program})))
	w.current.name = termview.Legible(filepath.Base(s.Path))
}
