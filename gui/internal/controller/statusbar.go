package controller

import (
	"cmp"
	"context"
	"image"
	"image/color"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/chat"
	"hearth/gui/internal/app"
	"hearth/gui/internal/future"
	"hearth/gui/internal/manager"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/snippetview"
	"hearth/gui/internal/termview"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/gui/internal/window"
	"hearth/inference"
	"hearth/store/policy"
)

const remarkTime = 10 * time.Second

// statusBar says which machine the active pane is on, and where requests to a model go.
type statusBar struct {
	base
	// described is the status of route. lookup is nil before the first lookup.
	route     modelRoute
	described modelStatus
	lookup    *future.Future[modelStatus]
	// remark is shown in place of the model's status until remarkEnd.
	remark    string
	remarkEnd time.Time

	model, sent, offline, broadcast, commands widget.Button
}

func (s *statusBar) register() {
	s.w.Register(window.Hooks{Input: s.readInput, Event: s.handle, Reload: s.describeModel})
}

func (s *statusBar) handle(event app.Event) {
	switch e := event.(type) {
	case app.ModelsChanged, app.ModelUsed, app.LedgerChanged:
		s.describeModel()
	case app.Remark:
		s.remark, s.remarkEnd = termview.Legible(e.Text), time.Now().Add(remarkTime)
	}
}

// describeModel looks the status up without holding up a frame.
func (s *statusBar) describeModel() {
	if s.w.Bare() {
		return
	}
	env, route := s.w.Env(), s.route
	lookUp := func(ctx context.Context) (modelStatus, error) {
		status := lookUpModel(ctx, env.Core, route)
		if today, err := env.Core.Gateway.Ledger().Today(); err == nil {
			status.today = manager.Today(today)
		}
		return status, nil
	}
	s.lookup.Discard()
	s.lookup = future.Go(env.Context, env.Queue, lookUp, func(status modelStatus, _ error) { s.described = status })
}

func (s *statusBar) readInput(gtx layout.Context) {
	onClick := func(b *widget.Button, id string) {
		if b.Clicked(gtx) {
			s.w.Actions().Perform(gtx, id)
		}
	}
	if lockedStatus() == "" {
		onClick(&s.model, "ai_manager")
	} else {
		onClick(&s.model, "policy")
	}
	onClick(&s.sent, "ledger")
	onClick(&s.offline, "ledger")
	onClick(&s.broadcast, "broadcast")
	onClick(&s.commands, "palette")
	if route := s.frontRoute(); s.lookup == nil || route != s.route {
		s.route = route
		s.describeModel()
	}
}

// frontRoute returns the route of the chat or editor that is in front, or else that of the active pane's agent.
func (s *statusBar) frontRoute() (route modelRoute) {
	ofChat := func(info chat.Info) modelRoute {
		return modelRoute{profile: info.Profile, model: info.Model, use: inference.ForText, hostName: info.Host}
	}
	if preview := s.explain.preview; preview != nil && preview.IsOpen() {
		return ofChat(preview.Chat.Info())
	}
	if focused := s.chats.focused(); focused != nil {
		return ofChat(focused.Chat().Info())
	}
	if editor, ok := s.w.View().(*snippetview.Screen); ok {
		route.profile, route.hostName, route.use = editor.Route()
		return route
	}
	route.use = inference.ForAgent
	if p := s.w.ActivePane(); p != nil {
		route.host = cmp.Or(p.Machine.Typed, p.Session.Target())
		route.profile = p.Agent.WorkingProfile()
	}
	return route
}

func (s *statusBar) layout(gtx layout.Context) layout.Dimensions {
	ui := s.w.UI()
	size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(window.StatusBarHeight))
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	theme.Fill(gtx.Ops, image.Rect(0, 0, size.X, gtx.Dp(1)), ui.Line)

	row := []layout.FlexChild{layout.Flexed(1, widget.Row(0, append(s.machinePart(), s.modelPart(gtx)...)...))}
	if s.isOffline() {
		s.offline.Selected, s.offline.Tooltip = true, "No prompt, download or search leaves this computer"
		row = append(row, s.button(&s.offline, "Offline", ""))
	}
	row = append(row, s.broadcastPart()...)
	row = append(row, s.button(&s.commands, "Commands", s.w.Actions().Hint("palette")))
	widget.Place(gtx, image.Rect(gtx.Dp(12), gtx.Dp(1), size.X-gtx.Dp(4), size.Y), func(gtx layout.Context) layout.Dimensions {
		return layout.W.Layout(gtx, widget.Row(2*theme.Step, row...))
	})
	return layout.Dimensions{Size: size}
}

func (s *statusBar) isOffline() bool {
	return s.config().Privacy.Offline || !s.w.App.Core.Policy().Allows(policy.Network)
}

// machinePart is about the active pane's machine. It is empty on a screen.
func (s *statusBar) machinePart() []layout.FlexChild {
	p, ui := s.w.ActivePane(), s.w.UI()
	if p == nil {
		return nil
	}
	name := s.small("This computer", ui.Dim)
	if p.Machine.Name != "" {
		name = ui.MachineBadge(p.Machine.Name, string(p.Machine.Color))
	}
	parts := []layout.FlexChild{layout.Rigid(atMost(240, name))}
	if p.Machine.Mode != "" {
		mode := p.UsualMode().Under(s.w.App.Core.Policy())
		parts = append(parts, space(2*theme.Step), layout.Rigid(s.small(mode.String(), ui.Dim)))
	}
	return append(parts, space(5*theme.Step))
}

func (s *statusBar) modelPart(gtx layout.Context) []layout.FlexChild {
	ui, status := s.w.UI(), s.described
	fg := ui.Dim
	switch {
	case status.failed:
		fg = ui.Error
	case status.local:
		fg = ui.OK
	case status.cloud && !s.isOffline():
		fg = ui.Link
	}
	dot := layout.Rigid(ui.Dot(fg))
	if gtx.Now.Before(s.remarkEnd) {
		gtx.Execute(op.InvalidateCmd{At: s.remarkEnd})
		return []layout.FlexChild{dot, space(2 * theme.Step), layout.Flexed(1, s.small(s.remark, ui.NeedsYou))}
	}
	s.model.Tooltip, s.sent.Tooltip = "Open the AI Manager", "Open the ledger"
	parts := []layout.FlexChild{dot, s.button(&s.model, status.text, "")}
	if status.today != "" && gtx.Constraints.Max.X >= gtx.Dp(760) {
		parts = append(parts, s.button(&s.sent, status.today, ""))
	}
	return parts
}

func (s *statusBar) broadcastPart() (parts []layout.FlexChild) {
	t := s.w.Tabs.Current()
	if t == nil || !t.Broadcast {
		return nil
	}
	if count := pane.LeftOut(t); count > 0 {
		parts = append(parts, layout.Rigid(s.small(english.Plural(count, "pane", "")+" left out", s.w.UI().NeedsYou)))
	}
	s.broadcast.Icon = theme.IconBroadcast
	return append(parts, s.button(&s.broadcast, "Stop broadcasting", s.w.Actions().Hint("broadcast")))
}

func (s *statusBar) button(b *widget.Button, label, hint string) layout.FlexChild {
	b.Kind = widget.Ghost
	b.Small = true
	b.NoFocus = true
	b.Label = label
	b.Hint = hint
	return layout.Rigid(b.Widget(s.w.UI()))
}

func (s *statusBar) small(text string, fg color.NRGBA) layout.Widget {
	return s.w.UI().Label(text).Sized(theme.TextSmall).In(fg).Lines(1).Layout
}

func space(width unit.Dp) layout.FlexChild { return layout.Rigid(layout.Spacer{Width: width}.Layout) }

// atMost keeps a long name from taking all of a row.
func atMost(width unit.Dp, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		return content(gtx)
	}
}
