package controller

import (
	"hearth/agentcore"
	"hearth/agentcore/workflow"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/window"
	"hearth/gui/internal/workflowview"
	"hearth/store/policy"
)

// workflowController turns runs and swarms into scripts.
type workflowController struct{ base }

func (c *workflowController) register() {
	succeeded := c.needsPanel("Show a successful run that ran a command or edited a file", (*agentpanel.Panel).Repeatable)
	c.addForPanel("agent_workflow", "Agent: make a workflow script…", "", succeeded, func(p *agentpanel.Panel) {
		c.openForRun(p.ShownRun())
	}).Requires(policy.AI)
}

func (c *workflowController) openForRun(id string) { c.open(id, workflow.FromRun) }

// open goes to the tab of a run or a swarm.
func (c *workflowController) open(id string, from func(*agentcore.Core, string) (workflow.Source, error)) {
	load := func() (workflow.Source, error) { return from(c.w.App.Core, id) }
	workflowview.Open(c.w.Env(), load, c.snippets.saveAsThen, func(s *workflowview.Screen) {
		c.w.OpenScreen("Workflow "+id, func() window.Screen {
			// Reload when the tab is shown, to offer a header or a profile that was added meanwhile.
			return window.Screen{View: s, Actions: s.Actions, Shown: s.Reload, Unsaved: s.Unsaved, Close: s.Close}
		})
	})
}
