package window

import (
	"context"
	"math"
	"strconv"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/allowpage"
	"hearth/gui/internal/knowledgepage"
	"hearth/gui/internal/manager"
	"hearth/gui/internal/mcppage"
	"hearth/gui/internal/memorypage"
	"hearth/gui/internal/modelpage"
	"hearth/gui/internal/page"
	"hearth/gui/internal/profilepage"
	"hearth/gui/internal/question"
	"hearth/gui/internal/skillpage"
	"hearth/inference/gateway"
	"hearth/internal/ask"
	"hearth/store/config"
)

// ai is the AI Manager and its pages. It is made at its first use.
type ai struct {
	*manager.Manager
	env       *page.Env
	questions question.Dialog
	profiles  *profilepage.Page
	models    *modelpage.Page
	privacy   *manager.Privacy
	policy    *manager.Policy

	knowledge, skills, memory, web, mcp, approvals page.Page
}

func (w *Window) aiManager() *ai {
	if w.ai != nil {
		return w.ai
	}
	a := &ai{questions: question.Dialog{Card: w.newQuestionCard()}}
	env := &page.Env{
		UI: w.ui, Core: w.core, Context: ask.With(w.life, a.questions.Card), Post: w.post, Save: w.saveSetting,
		Config:  func() config.Config { return w.config },
		Changed: w.modelsChanged,
		Perform: func(id string) { w.post(func(gtx layout.Context) { w.perform(gtx, w.action(id)) }) },
	}
	a.profiles, a.models, a.privacy = profilepage.New(env), modelpage.New(env), manager.NewPrivacy(env)
	a.policy = &manager.Policy{Env: env}
	a.knowledge, a.skills, a.memory, a.web = knowledgepage.New(env), skillpage.New(env), memorypage.New(env), manager.NewWeb(env)
	a.mcp, a.approvals = mcppage.New(env), allowpage.New(env)
	a.Manager = manager.New(
		manager.Entry{Name: "Profiles", Page: a.profiles},
		manager.Entry{Name: "Local models", Page: a.models},
		manager.Entry{Name: "Knowledge", Page: a.knowledge},
		manager.Entry{Name: "Skills", Page: a.skills},
		manager.Entry{Name: "Memory", Page: a.memory},
		manager.Entry{Name: "Web search", Page: a.web},
		manager.Entry{Name: "MCP servers", Page: a.mcp},
		manager.Entry{Name: "Approvals", Page: a.approvals},
		manager.Entry{Name: "Privacy", Page: a.privacy},
		manager.Entry{Name: "Policy", Page: a.policy},
		manager.Entry{Name: "General", Page: manager.NewGeneral(env, modelpage.Shows)},
	)
	a.env, w.ai = env, a
	return a
}

func (w *Window) pageEnv() *page.Env { return w.aiManager().env }

func (p *pane) rememberRule(text string) {
	memorypage.Remember(p.w.pageEnv(), text, p.session.Host(), nil)
}

func (w *Window) newQuestionCard() *question.Card {
	return question.New(w.native.Invalidate, func(text string) { w.post(func(layout.Context) { w.ui.Toast(text) }) })
}

// openManager shows the AI Manager's tab.
func (w *Window) openManager() *ai {
	a := w.aiManager()
	w.openScreen("AI Manager", func() screen { return a })
	a.Reload()
	return a
}

// openWizardSoon shows the profile wizard for what the first-run card found.
func (w *Window) openWizardSoon(found gateway.Found) {
	w.post(func(layout.Context) {
		a := w.openManager()
		a.Show(a.profiles)
		a.profiles.OpenWizardFor(found)
	})
}

// modelsChanged shows anew what may have changed: profiles, models or the ledger.
func (w *Window) modelsChanged() {
	for _, c := range w.chats.open {
		c.Reload()
	}
	w.describeModel()
	if w.ai != nil {
		w.ai.Reload()
	}
}

// unreadPrivacy stands for settings that could not be read. The defaults might
// send what the user forbade, and delete what they wanted kept.
var unreadPrivacy = config.Privacy{Offline: true, LedgerDays: math.MaxInt16, LedgerTextHours: math.MaxInt16}

// firstConfig is what the window starts with.
func firstConfig(loaded config.Loaded) config.Config {
	if loaded.Err != nil {
		loaded.Config.Privacy = unreadPrivacy
	}
	return loaded.Config
}

// meanwhile says what holds while config.toml is broken.
func (w *Window) meanwhile() string {
	if w.config.Privacy == unreadPrivacy {
		return "Until it is mended, Hearth is offline and uses its defaults."
	}
	return "The last good settings stay in force."
}

// keepLedger lets the ledger's texts go when their time is over, also while
// nothing is sent.
func (w *Window) keepLedger(ctx context.Context) {
	w.core.Gateway.OnLeave(func() { w.post(func(layout.Context) { w.ledgerChanged() }) })
	_ = w.core.Gateway.Ledger().Prune() // the next request reports a broken ledger
	for tick := time.Tick(10 * time.Minute); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = w.core.Gateway.Ledger().Prune()
			w.post(func(layout.Context) { w.describeModel() }) // a new day may have begun
		}
	}
}

func (w *Window) ledgerChanged() {
	w.describeModel()
	if w.ai != nil {
		w.ai.privacy.Reload()
	}
}

func (w *Window) managerActions() []action {
	return []action{
		{"ai_manager", "AI Manager", "ctrl+shift+m", nil, plain(func() { w.openManager() })},
		{"model_setup", "Set up a local model…", "", nil, plain(func() {
			a := w.openManager()
			a.Show(a.models)
			a.models.OpenSetup()
		})},
		{"profile_wizard", "Add a profile: a server, a cloud or a tool…", "", nil, plain(func() {
			a := w.openManager()
			a.Show(a.profiles)
			a.profiles.OpenWizard()
		})},
		{"knowledge", "Knowledge: index folders and man pages", "", nil, plain(func() { w.openManager().Show(w.aiManager().knowledge) })},
		{"skills", "Skills: instructions for kinds of work", "", nil, plain(func() { w.openManager().Show(w.aiManager().skills) })},
		{"memory", "Memory: rules and reference files", "", nil, plain(func() { w.openManager().Show(w.aiManager().memory) })},
		{"mcp_servers", "MCP servers: more tools for the agent", "", nil, plain(func() { w.openManager().Show(w.aiManager().mcp) })},
		{"approvals", "Approvals: what is always allowed", "", nil, plain(func() { w.openManager().Show(w.aiManager().approvals) })},
		{"web_search", "Web search: its provider and keys", "", nil, plain(func() { w.openManager().Show(w.aiManager().web) })},
		{"ledger", "Privacy: what left this computer", "", nil, plain(func() { w.openManager().Show(w.aiManager().privacy) })},
		{"policy", "Policy: what your organisation allows", "", nil, plain(func() { w.openManager().Show(w.aiManager().policy) })},
		{"offline", "Turn offline mode on or off", "", nil, plain(func() {
			w.saveSetting("privacy.offline", strconv.FormatBool(!w.config.Privacy.Offline))
		})},
	}
}
