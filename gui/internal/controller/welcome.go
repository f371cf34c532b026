package controller

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/window"
	"hearth/sessions"
	"hearth/store/policy"
)

// welcomedFile is in the data folder once the user has been told of the agent.
const welcomedFile = "welcomed"

// welcomeController says at the first start that the agent exists.
type welcomeController struct {
	base
	checked bool
}

func (c *welcomeController) register() {
	c.w.Register(window.Hooks{Poll: c.check, PaneEvent: dropTip})
}

func (c *welcomeController) check() {
	p, name := c.w.ActivePane(), c.config().Agent.Name
	if c.checked || p == nil || c.w.Bare() || name == "" {
		return
	}
	c.checked = true
	core, folder := c.w.App.Core, c.w.App.Dirs.Data
	claim := func(context.Context) (bool, error) {
		return core.Policy().Allows(policy.Agent) && claimWelcome(folder), nil
	}
	page.Go(c.w.Env(), claim, func(first bool, _ error) {
		if first {
			p.View.Tip = fmt.Sprintf("Hearth has an agent. At any prompt, type a line such as “%s what is filling my disk?”", name)
		}
	})
}

// claimWelcome reports true once for each data folder. It reports false if it cannot write there.
func claimWelcome(folder string) bool {
	if os.MkdirAll(folder, 0o700) != nil {
		return false
	}
	file, err := os.OpenFile(filepath.Join(folder, welcomedFile), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	return err == nil && file.Close() == nil
}

func dropTip(p *pane.Pane, event sessions.Event) {
	switch event.(type) {
	case sessions.CommandEnded, sessions.AgentLine:
		p.View.Tip = ""
	}
}
