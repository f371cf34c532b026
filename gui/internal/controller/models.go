package controller

import (
	"context"
	"fmt"
	"strconv"

	"gioui.org/layout"

	"hearth/agentcore/repair"
	"hearth/gui/internal/allowpage"
	"hearth/gui/internal/app"
	"hearth/gui/internal/knowledgepage"
	"hearth/gui/internal/manager"
	"hearth/gui/internal/mcppage"
	"hearth/gui/internal/memorypage"
	"hearth/gui/internal/modelpage"
	"hearth/gui/internal/page"
	"hearth/gui/internal/profilepage"
	"hearth/gui/internal/skillpage"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/inference/gateway"
	"hearth/store"
	"hearth/store/policy"
)

// modelController is the AI Manager.
type modelController struct {
	base
	manager *aiManager // nil until its first use
}

// aiManager is the screen and its pages.
type aiManager struct {
	*manager.Manager
	profiles *profilepage.Page
	models   *modelpage.Page
	privacy  *manager.Privacy

	knowledge, skills, memory, web, mcp, approvals, policy page.Page
}

func newAIManager(env *page.Env) *aiManager {
	m := &aiManager{
		profiles:  profilepage.New(env),
		models:    modelpage.New(env),
		privacy:   manager.NewPrivacy(env),
		knowledge: knowledgepage.New(env),
		skills:    skillpage.New(env),
		memory:    memorypage.New(env),
		web:       manager.NewWeb(env),
		mcp:       mcppage.New(env),
		approvals: allowpage.New(env),
		policy:    &manager.Policy{Env: env},
	}
	m.Manager = manager.New(
		manager.Entry{Name: "Profiles", Page: m.profiles},
		manager.Entry{Name: "Local models", Page: m.models},
		manager.Entry{Name: "Knowledge", Page: m.knowledge},
		manager.Entry{Name: "Skills", Page: m.skills},
		manager.Entry{Name: "Memory", Page: m.memory},
		manager.Entry{Name: "Web search", Page: m.web},
		manager.Entry{Name: "MCP servers", Page: m.mcp},
		manager.Entry{Name: "Approvals", Page: m.approvals},
		manager.Entry{Name: "Privacy", Page: m.privacy},
		manager.Entry{Name: "Policy", Page: m.policy},
		manager.Entry{Name: "General", Page: manager.NewGeneral(env, modelpage.Shows)},
	)
	return m
}

func (c *modelController) register() {
	c.w.Register(window.Hooks{Event: c.handle, Reload: c.reloadIfShown})
	addPage := func(id, label string, pageOf func(*aiManager) page.Page) {
		c.add(id, label, "", nil, func() {
			m := c.open()
			m.Show(pageOf(m))
		})
	}
	c.add("ai_manager", "AI Manager", "ctrl+shift+m", nil, func() { c.open() })
	c.add("model_setup", "Set up a local model…", "", nil, c.openSetup).Requires(policy.AI, policy.NewProfiles)
	c.add("profile_wizard", "Add a profile: a server, a cloud or a tool…", "", nil, func() {
		c.openProfiles().OpenWizard()
	}).Requires(policy.NewProfiles)
	addPage("knowledge", "Knowledge: index folders and man pages", func(m *aiManager) page.Page { return m.knowledge })
	addPage("skills", "Skills: instructions for kinds of work", func(m *aiManager) page.Page { return m.skills })
	addPage("memory", "Memory: rules and reference files", func(m *aiManager) page.Page { return m.memory })
	addPage("mcp_servers", "MCP servers: more tools for the agent", func(m *aiManager) page.Page { return m.mcp })
	addPage("approvals", "Approvals: what is always allowed", func(m *aiManager) page.Page { return m.approvals })
	addPage("web_search", "Web search: its provider and keys", func(m *aiManager) page.Page { return m.web })
	addPage("ledger", "Privacy: what left this computer", func(m *aiManager) page.Page { return m.privacy })
	addPage("policy", "Policy: what your organisation allows", func(m *aiManager) page.Page { return m.policy })
	c.add("offline", "Turn offline mode on or off", "", nil, func() {
		c.save("privacy.offline", strconv.FormatBool(!c.config().Privacy.Offline))
	}).Requires(policy.Network)
}

// open goes to the AI Manager's tab.
func (c *modelController) open() *aiManager {
	if c.manager == nil {
		c.manager = newAIManager(c.w.Env())
	}
	c.w.OpenScreen("AI Manager", func() window.Screen { return window.Screen{View: c.manager} })
	c.manager.Reload()
	return c.manager
}

func (c *modelController) openSetup() {
	m := c.open()
	m.Show(m.models)
	m.models.OpenSetup()
}

func (c *modelController) openProfiles() *profilepage.Page {
	m := c.open()
	m.Show(m.profiles)
	return m.profiles
}

// openWizardSoon shows the profile wizard for what the first-run card found.
func (c *modelController) openWizardSoon(found gateway.Found) {
	c.soon(func() { c.openProfiles().OpenWizardFor(found) })
}

func (c *modelController) reloadIfShown() {
	if m, shown := c.w.View().(*aiManager); shown {
		m.Reload()
	}
}

func (c *modelController) handle(event app.Event) {
	switch e := event.(type) {
	case app.ModelsChanged:
		if c.manager != nil {
			c.manager.Reload()
		}
	case app.LedgerChanged:
		if c.manager != nil {
			c.manager.privacy.Reload()
		}
	case app.RecordDamaged:
		c.reportDamage(e.Record)
	}
}

// reportDamage opens no dialog, which would take the keys that the user is typing.
func (c *modelController) reportDamage(record *store.UnreadableError) {
	if !repair.Removable(record) {
		c.w.ShowError(record)
		return
	}
	text := fmt.Sprintf("The record %q is damaged, and is left out.", record.Key())
	c.w.UI().ToastAction(text, "Remove it…", func() { c.confirmRemoval(record) })
}

func (c *modelController) confirmRemoval(record *store.UnreadableError) {
	env := c.w.Env()
	remove := func(layout.Context) {
		env.Change(func(context.Context) error { return repair.Remove(env.Core, record) })
	}
	dialog := &widget.Dialog{
		Title:   "Remove the damaged record?",
		Text:    fmt.Sprintf("%q cannot be read: %v. Only a backup can bring it back.", record.Key(), record.Damage),
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Remove", Do: remove}},
		Default: "Cancel",
	}
	dialog.Open(env.UI)
}
