package controller

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"gioui.org/layout"

	"hearth/agentcore/chat"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
	"hearth/inference/mask"
	"hearth/internal/sanitize"
	"hearth/sessions"
	"hearth/store/policy"
	"hearth/vt"
)

// refusals says why a pane cannot accept inserted text now, and why it cannot run a command. An empty reason means that it can.
type refusals struct {
	insert, run string
	pane        *pane.Pane
	checked     time.Time
}

// terminalName returns a button's label for a pane, which may be nil.
func terminalName(p *pane.Pane) string {
	if p == nil {
		return "a terminal"
	}
	return p.Name()
}

func refusalsOf(p *pane.Pane) refusals {
	r := refusals{pane: p, checked: time.Now()}
	switch {
	case p == nil:
		r.insert = "No terminal is open"
	case p.Ended() || p.Dead():
		r.insert = "That terminal has closed"
	case p.Link() != sessions.Local && p.Link() != sessions.Connected:
		r.insert = p.Name() + " is not connected"
	case p.Tab.Broadcast:
		r.insert = "That tab broadcasts its input to other panes"
	case p.NeedsUser() || p.Agent.State() == agentpanel.Working:
		r.insert = "The agent is at work in " + p.Name()
	case p.OnAlternateScreen():
		r.insert = "A program has the whole screen in " + p.Name()
	case p.Session.Sending():
		r.insert = "A paste is still being sent to " + p.Name()
	case p.Session.Readiness() == sessions.Running:
		r.run = "A command is still running in " + p.Name()
	case p.Session.Readiness() == sessions.Typing:
		r.run = "Something is typed at the prompt of " + p.Name()
	}
	r.run = cmp.Or(r.insert, r.run)
	return r
}

// codeSender types code into panes, for a chat or for the snippets.
type codeSender struct {
	env *page.Env
	// own says that the user wrote the code, so the policy on model output does not apply.
	own bool
	// refusals caches the last check of the pane.
	refusals refusals
}

func (c *codeSender) locked(features ...policy.Feature) string {
	if c.own {
		return ""
	}
	return locked.Why(features...)
}

// whyMasked refuses code that holds a masked secret. In a model's code any *** counts as a mask.
// The user's own code is checked more strictly, because *** may be a banner there.
func (c *codeSender) whyMasked(code chat.Code) string {
	if code.HoldsMask() && (!c.own || mask.HasPlaceholder(code.Typed())) {
		return "It holds ***, which stands for a masked secret"
	}
	return ""
}

// buttons returns Insert, and for shell code Run. It is called in every frame, so it uses a cached check of the pane. A click checks again.
func (c *codeSender) buttons(p *pane.Pane, code chat.Code) []markdown.CodeButton {
	if c.refusals.pane != p || time.Since(c.refusals.checked) > 200*time.Millisecond {
		c.refusals = refusalsOf(p)
	}
	name, masked := terminalName(p), c.whyMasked(code)
	buttons := []markdown.CodeButton{{
		Label:    "Insert",
		Tooltip:  "Type it into " + name + ", without pressing Enter",
		Disabled: cmp.Or(c.locked(policy.Chat), masked, c.refusals.insert),
		Do:       func(layout.Context) { c.insert(p, code) },
	}}
	if line, shell := code.Command(); shell {
		run := markdown.CodeButton{
			Label:    "Run…",
			Tooltip:  "Run it in " + name,
			Disabled: cmp.Or(c.locked(policy.Chat, policy.Changes), masked, c.refusals.run),
			Do:       func(layout.Context) { c.confirmRun(p, line) },
		}
		if line == "" {
			run.Disabled = "Run takes one line; insert it instead"
		}
		buttons = append(buttons, run)
	}
	return buttons
}

// deliver calls send and shows the pane. If refused is set, it reports that reason instead.
func (c *codeSender) deliver(p *pane.Pane, refused, what string, send func()) {
	if refused != "" {
		c.env.Report(errors.New("nothing was " + what + ". " + refused))
		return
	}
	send()
	p.Host().Reveal(p)
}

func (c *codeSender) insert(p *pane.Pane, code chat.Code) {
	text := code.Typed()
	if refused := refusalsOf(p).insert; refused != "" || code.Plain() && len(text) <= pane.LargePaste {
		c.deliver(p, refused, "inserted", func() { p.Session.Paste(text) })
		return
	}
	safe := p.BracketsPaste()
	if why := c.locked(policy.Changes); why != "" && !safe && strings.Contains(text, "\n") {
		c.deliver(p, "Here its lines would run at once. "+why, "inserted", nil)
		return
	}
	declined := func(layout.Context) { c.env.UI.Toast("Nothing was inserted.") }
	dialog := &widget.Dialog{
		Title: "Insert this into " + p.Name() + "?", Text: "It is pasted as one piece, and nothing runs until you press Enter.",
		Body: wholeText(c.env.UI, text), Width: 640, Default: "Insert", OnCancel: declined,
		Actions: []widget.Action{{Label: "Cancel", Do: declined}, {Label: "Insert", Do: func(layout.Context) {
			refused := refusalsOf(p).insert
			if safe && !p.BracketsPaste() {
				refused = cmp.Or(refused, "Another program has the pane now")
			}
			c.deliver(p, refused, "inserted", func() { p.Session.Paste(text) })
		}}},
	}
	if !safe && strings.Contains(text, "\n") {
		dialog.Text = "This program cannot tell a paste from typing, so each line break acts as Enter, " +
			"and all but the last line run at once."
		dialog.Default = "Cancel"
	}
	if code.Altered() {
		dialog.Text += " Its hidden characters are left out."
	}
	dialog.Open(c.env.UI)
}

func (c *codeSender) confirmRun(p *pane.Pane, line string) {
	text := "Terminal output can steer what a model suggests, so read all of it."
	if c.own {
		text = "It is typed at the prompt, and Enter is pressed."
	}
	c.confirmTyping(p, text, line, line)
}

// confirmTyping shows text and code in a dialog. If the user agrees, it enters command in the pane.
func (c *codeSender) confirmTyping(p *pane.Pane, text, code, command string) {
	if refused := refusalsOf(p).run; refused != "" {
		c.deliver(p, refused, "run", nil)
		return
	}
	if p.Session.Foreign() {
		text += " This pane seems to be logged in as another user or on another host, and the line runs as whoever that is."
	} else if p.Session.Readiness() == sessions.Unknown {
		text += " Hearth cannot tell whether a shell waits there: the line goes to whatever reads the pane."
	}
	dialog := &widget.Dialog{
		Title: "Run this in " + p.Name() + "?", Text: text, Body: wholeText(c.env.UI, code), Width: 640, Default: "Cancel",
		Actions: []widget.Action{{Label: "Run", Do: func(layout.Context) {
			c.deliver(p, refusalsOf(p).run, "run", func() {
				p.Session.Paste(command)
				p.Session.Press(vt.Key{Code: vt.KeyEnter})
			})
		}}, {Label: "Cancel"}},
	}
	dialog.Open(c.env.UI)
}

// wholeText shows untrusted text in a dialog, with nothing truncated or invisible.
func wholeText(ui *widget.UI, text string) layout.Widget {
	lines, scroll := widget.Lines(sanitize.Exact(text)), new(widget.Scroll)
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = gtx.Dp(320)
		return scroll.Layout(gtx, ui, len(lines), func(gtx layout.Context, i int) layout.Dimensions {
			band := widget.Band{Fill: ui.Background, First: i == 0, Last: i == len(lines)-1}
			return band.Layout(gtx, ui, ui.Label(lines[i]).Mono().Layout)
		})
	}
}
