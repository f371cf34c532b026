package window

import (
	"cmp"
	"errors"
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/gui/internal/manager"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/sessions/hosts"
	"hearth/store/policy"
)

const (
	statusBarHeight unit.Dp = 26
	remarkTime              = 10 * time.Second
)

type statusBar struct {
	modelStatus
	// route is what is described; lookups counts the descriptions asked for.
	route   modelRoute
	lookups int
	// remark stands in for the model's words until remarkEnd.
	remark    string
	remarkEnd time.Time

	model, sent, offline, broadcast, commands widget.Button
}

// modelRoute is what decides which model serves the view in front.
type modelRoute struct {
	profile string // the user's choice, if any
	use     inference.Use
	// A pane has a host, and a chat or a file has the name of one.
	host     *hosts.Target
	hostName string
}

// modelStatus says where requests go from the view in front.
type modelStatus struct {
	text, today          string
	local, cloud, failed bool
}

// remark says something in the status bar, where it covers no card. It is safe from any goroutine.
func (w *Window) remark(text string) {
	w.post(func(gtx layout.Context) {
		w.status.remark, w.status.remarkEnd = termview.Legible(text), gtx.Now.Add(remarkTime)
	})
}

// describeModel looks the status up without holding up a frame.
func (w *Window) describeModel() {
	if w.bare() {
		return
	}
	s := &w.status
	s.lookups++
	route, lookup := s.route, s.lookups
	go func() {
		status := w.lookUpModel(route)
		if today, err := w.core.Gateway.Ledger().Today(); err == nil {
			status.today = manager.Today(today)
		}
		w.post(func(layout.Context) {
			if lookup == s.lookups {
				s.modelStatus = status
			}
		})
	}()
}

// lookUpModel may block, and is safe from any goroutine.
func (w *Window) lookUpModel(route modelRoute) modelStatus {
	if text := lockedStatus(); text != "" {
		return modelStatus{text: text, failed: w.core.Policy().Err != nil}
	}
	connection, err := w.hostProfile(route.host)
	if err != nil {
		return modelStatus{text: "No agent on this host"}
	}
	if route.hostName != "" {
		connection, _ = w.core.Hosts.ProfileOf(route.hostName) // a request reports a record that cannot be read
	}
	p, err := w.core.Profiles.Choose(route.profile, connection, route.use)
	switch {
	case errors.Is(err, inference.ErrNoProfile):
		return modelStatus{text: "No model yet"}
	case errors.Is(err, profile.ErrVacant):
		return modelStatus{text: "No model chosen"}
	case err != nil:
		return modelStatus{text: "No model · " + termview.Legible(err.Error())}
	case p.Masked():
		return modelStatus{text: "Model in the cloud · " + p.Name + " · " + termview.Legible(p.Model), cloud: true}
	}
	state := w.modelState(p)
	text := "Model on " + termview.Legible(cmp.Or(p.Via, "this computer")) + " · " + termview.Legible(p.Model) + stateWords[state]
	if cloud := w.core.Profiles.UnaskedCloud(p); cloud != "" {
		text += " · else " + cloud + " in the cloud"
	}
	return modelStatus{text: text, local: true, failed: state == gateway.ModelFailed}
}

// hostProfile is the profile that a host has for the agent, or "". It may block.
func (w *Window) hostProfile(host *hosts.Target) (string, error) {
	if host == nil {
		return "", nil
	}
	return w.core.Hosts.AgentProfile(w.life, *host)
}

// stateWords has none for a model that waits for its first request. A busy one
// counts as ready, since nothing tells the bar when a request ends.
var stateWords = map[gateway.ModelState]string{
	gateway.ModelReady: " · ready", gateway.ModelBusy: " · ready", gateway.ModelSleeping: " · sleeping", gateway.ModelFailed: " · failed",
}

func (w *Window) modelState(p profile.Profile) gateway.ModelState {
	if p.Provider != profile.Local {
		return gateway.ModelStopped
	}
	models, _ := w.core.Gateway.LocalModels(w.life) // the AI Manager shows the error
	for _, m := range models {
		if m.Name == p.Model {
			return m.State
		}
	}
	return gateway.ModelStopped
}

func (w *Window) updateStatusBar(gtx layout.Context) {
	s := &w.status
	for button, action := range map[*widget.Button]string{
		&s.model: "ai_manager", &s.sent: "ledger", &s.offline: "ledger", &s.broadcast: "broadcast", &s.commands: "palette",
	} {
		if button.Clicked(gtx) {
			if button == &s.model && lockedStatus() != "" {
				action = "policy"
			}
			w.perform(gtx, w.action(action))
		}
	}
	if route := w.frontRoute(); s.lookups == 0 || route != s.route {
		s.route = route
		w.describeModel()
	}
}

// frontRoute is that of the chat or the editor in front, or else that of the agent in the active pane.
func (w *Window) frontRoute() modelRoute {
	ofChat := func(info chat.Info) modelRoute {
		return modelRoute{profile: info.Profile, use: inference.ForText, hostName: info.Host}
	}
	if preview := w.chats.preview; preview != nil && preview.IsOpen() {
		return ofChat(preview.Chat.Info())
	}
	if c := w.currentChat(); c != nil && (c != w.chats.beside || w.chats.inSide) {
		return ofChat(c.Chat().Info())
	}
	if editor, ok := w.current.page.(*snippetHost); ok {
		var route modelRoute
		route.profile, route.hostName, route.use = editor.Route()
		return route
	}
	route := modelRoute{use: inference.ForAgent}
	if p := w.activePane(); p != nil {
		route.host = cmp.Or(p.where.typedHost, p.session.Target())
		route.profile = p.agent.WorkingProfile()
	}
	return route
}

func (w *Window) layoutStatusBar(gtx layout.Context) layout.Dimensions {
	if w.bare() {
		return layout.Dimensions{}
	}
	s, ui := &w.status, w.ui
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(statusBarHeight))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(1)), ui.Line)

	button := func(b *widget.Button, label, hint string) layout.FlexChild {
		b.Kind, b.Small, b.NoFocus, b.Label, b.Hint = widget.Ghost, true, true, label, hint
		return layout.Rigid(b.Widget(ui))
	}
	dot, offline := ui.Dim, w.config.Privacy.Offline || !w.core.Policy().Allows(policy.Network)
	switch {
	case s.failed:
		dot = ui.Error
	case s.local:
		dot = ui.OK
	case s.cloud && !offline:
		dot = ui.Link
	}
	s.model.Tooltip, s.sent.Tooltip = "Open the AI Manager", "Open the ledger"
	left := []layout.FlexChild{layout.Rigid(ui.Dot(dot)), button(&s.model, s.text, "")}
	if s.today != "" && size.X >= gtx.Dp(760) {
		left = append(left, button(&s.sent, s.today, ""))
	}
	if gtx.Now.Before(s.remarkEnd) {
		gtx.Execute(op.InvalidateCmd{At: s.remarkEnd})
		left = append(left[:1], layout.Rigid(layout.Spacer{Width: 2 * theme.Step}.Layout),
			layout.Flexed(1, ui.Label(s.remark).Sized(theme.TextSmall).In(ui.NeedsYou).Lines(1).Layout))
	}
	row := []layout.FlexChild{layout.Flexed(1, widget.Row(0, append(w.machineStatus(), left...)...))}
	if offline {
		s.offline.Selected, s.offline.Tooltip = true, "No prompt, download or search leaves this computer"
		row = append(row, button(&s.offline, "Offline", ""))
	}
	if w.current.broadcast {
		s.broadcast.Icon = theme.IconBroadcast
		if n := w.current.leftOut(); n > 0 {
			row = append(row, layout.Rigid(ui.Label(english.Plural(n, "pane", "")+" left out").Sized(theme.TextSmall).In(ui.NeedsYou).Lines(1).Layout))
		}
		row = append(row, button(&s.broadcast, "Stop broadcasting", w.keys.Hint("broadcast")))
	}
	row = append(row, button(&s.commands, "Commands", w.keys.Hint("palette")))
	placed(gtx, image.Rect(gtx.Dp(12), gtx.Dp(1), size.X-gtx.Dp(4), size.Y), func(gtx layout.Context) layout.Dimensions {
		return layout.W.Layout(gtx, widget.Row(2*theme.Step, row...))
	})
	return layout.Dimensions{Size: size}
}
