package controller

import (
	"hearth/gui/internal/historypicker"
	"hearth/gui/internal/pane"
)

// historyController searches and clears the command history.
type historyController struct{ base }

func (c *historyController) register() {
	c.addForPane("history", "Command history…", "ctrl+alt+r", c.needsTerminal, c.open)
	c.add("history_clear", "Clear the command history…", "", nil, func() { historypicker.ConfirmClearing(c.w.Env(), nil) })
}

func (c *historyController) open(p *pane.Pane) {
	target := historypicker.Pane{Insert: p.InsertCommand}
	target.Host, target.Dir = p.Session.CommandPlace()
	historypicker.Open(c.w.Env(), target)
}
