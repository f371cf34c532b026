package manager

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gioui.org/layout"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/page"
	"hearth/gui/internal/settings"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/ledger"
)

// ledgerPage is how many more entries each click lists.
const ledgerPage = 25

// Privacy is the page of the offline switch, masking and the ledger.
type Privacy struct {
	env                       *page.Env
	frame                     page.Frame
	offline, masking, keeping settings.Group
	sample                    widget.Field
	masked                    maskedSample

	sent        ledgerView
	listed      int
	loads       int
	clear, more widget.Button
	show        map[string]*widget.Button // by entry
}

// maskedSample is the sample's result, kept so that a frame need not mask again.
type maskedSample struct{ sample, pattern, text string }

type ledgerView struct {
	entries []ledger.Entry
	today   ledger.Totals
	err     error
}

// NewPrivacy returns the page.
func NewPrivacy(env *page.Env) *Privacy {
	return &Privacy{
		env: env, listed: ledgerPage, offline: section("privacy.offline"),
		masking: section("privacy.mask"), keeping: section("privacy.ledger"),
		sample: widget.Field{Placeholder: "Paste any text to see what a cloud model would get of it", Mono: true, Multiline: true},
		clear:  widget.Button{Label: "Clear…"}, more: widget.Button{Label: "Show more", Kind: widget.Ghost},
	}
}

// Reload implements page.Page.
func (p *Privacy) Reload() {
	p.loads++
	sent, most, load := p.env.Core.Gateway.Ledger(), p.listed+1, p.loads
	page.Go(p.env, func(ctx context.Context) (view ledgerView, err error) {
		p.env.Core.Gateway.ReadSecrets(ctx)
		if view.entries, err = sent.Since(time.Time{}, most); err == nil {
			view.today, err = sent.Today()
		}
		return view, err
	}, func(view ledgerView, err error) {
		if load != p.loads {
			return
		}
		view.err = err
		show := map[string]*widget.Button{}
		for _, e := range view.entries {
			if show[e.ID] = p.show[e.ID]; show[e.ID] == nil {
				show[e.ID] = &widget.Button{Label: "Show"}
			}
		}
		p.sent, p.show = view, show
	})
}

// Topics implements page.Page.
func (p *Privacy) Topics() []page.Topic {
	at := func(block int) func() { return func() { p.frame.Scroll.StartAt(block) } }
	all := append(topics(p.env, &p.offline, at(0)), topics(p.env, &p.masking, at(1))...)
	trySample := func(gtx layout.Context) {
		at(1)()
		p.sample.Focus(gtx)
	}
	return append(append(all, topics(p.env, &p.keeping, at(2))...),
		page.Topic{Label: "Try the masking", Words: "secrets passwords tokens redact", Go: trySample},
		page.Topic{Label: "Ledger", Words: "what left this computer sent cloud audit log", Go: func(layout.Context) { at(3)() }},
	)
}

// Layout implements page.Page.
func (p *Privacy) Layout(gtx layout.Context) layout.Dimensions {
	env, ui := p.env, p.env.UI
	rows := func(group *settings.Group) []layout.Widget { return group.Rows(gtx, ui, env.Config(), env.Save) }
	titled := func(title string, rows ...layout.Widget) layout.Widget {
		return widget.Column(2*theme.Step, ui.Section(title).Layout, page.Rows(ui, rows...))
	}
	return p.frame.Layout(gtx, ui, "Privacy", nil,
		page.Rows(ui, rows(&p.offline)...),
		titled("Masking", append([]layout.Widget{p.tryItRow(gtx)}, rows(&p.masking)...)...),
		titled("Ledger", rows(&p.keeping)...),
		p.ledger(gtx),
	)
}

func (p *Privacy) tryItRow(gtx layout.Context) layout.Widget {
	ui, privacy := p.env.UI, p.env.Config().Privacy
	p.sample.Changed(gtx)
	if p.masked.sample != p.sample.Text() || p.masked.pattern != privacy.MaskPattern {
		p.masked = maskedSample{sample: p.sample.Text(), pattern: privacy.MaskPattern}
		if masker, err := p.env.Core.Gateway.Masker(); err == nil {
			p.masked.text = masker.Text(p.masked.sample)
		}
	}
	const maskingHelp = "Passwords, keys and tokens become *** before a request leaves. " +
		"Only Hearth's own models and local servers that you trust get the text as it is."
	parts := []layout.Widget{
		ui.Label(maskingHelp).In(ui.Dim).Layout,
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = gtx.Dp(160)
			return p.sample.Layout(gtx, ui)
		},
	}
	switch {
	case p.masked.text != p.masked.sample:
		parts = append(parts, ui.Label(p.masked.text).Mono().In(ui.OK).Lines(40).Layout)
	case p.masked.sample != "":
		parts = append(parts, ui.Label("No secret is recognised here, so it would go as it is.").Layout)
	}
	return widget.Column(2*theme.Step, parts...)
}

func (p *Privacy) ledger(gtx layout.Context) layout.Widget {
	ui, view := p.env.UI, p.sent
	p.clear.Disabled = ""
	if len(view.entries) == 0 {
		p.clear.Disabled = "The ledger is empty"
	}
	if p.clear.Clicked(gtx) {
		p.confirmClear()
	}
	if p.more.Clicked(gtx) {
		p.listed += ledgerPage
		p.Reload()
	}
	summary := ui.Label(Today(view.today) + ".").In(ui.Dim)
	if view.err != nil {
		summary = ui.Label(widget.Sentence(view.err.Error())).In(ui.Error)
	}
	title := ui.Label("What left this computer").Bold()
	rows := []layout.Widget{widget.Row(4*theme.Step,
		layout.Flexed(1, widget.Column(2, title.Layout, summary.Layout)), layout.Rigid(p.clear.Widget(ui)))}
	for _, e := range view.entries[:min(p.listed, len(view.entries))] {
		if p.show[e.ID].Clicked(gtx) {
			showSent(p.env, e)
		}
		rows = append(rows, p.entryRow(e))
	}
	if len(view.entries) > p.listed {
		rows = append(rows, p.more.Widget(ui))
	}
	return page.Rows(ui, rows...)
}

func (p *Privacy) entryRow(e ledger.Entry) layout.Widget {
	ui := p.env.UI
	row := []layout.FlexChild{layout.Flexed(1, widget.Column(2,
		ui.Label(e.To+" · "+e.Why).Lines(1).Layout,
		ui.Label(describe(e)).Sized(theme.TextSmall).In(ui.Dim).Lines(1).Layout,
	))}
	if e.Failed {
		row = append(row, layout.Rigid(ui.Chip("no answer", ui.Dim)))
	}
	if e.Masked > 0 {
		row = append(row, layout.Rigid(ui.Chip(fmt.Sprint(e.Masked, " masked"), ui.OK)))
	}
	return widget.Row(2*theme.Step, append(row, layout.Rigid(p.show[e.ID].Widget(ui)))...)
}

func describe(e ledger.Entry) string {
	parts := []string{e.Time.Local().Format("2 Jan 15:04:05"), humanize.Bytes(uint64(e.Bytes))}
	if e.Profile != "" {
		parts = append(parts, e.Profile, e.Model)
	}
	return strings.Join(parts, " · ")
}

func (p *Privacy) confirmClear() {
	sent := p.env.Core.Gateway.Ledger()
	dialog := &widget.Dialog{
		Title: "Clear the ledger?",
		Text:  "Its entries and texts are deleted from this computer. What was sent stays sent.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Clear", Do: func(layout.Context) {
			p.env.Change(func(context.Context) error { return sent.Clear() })
		}}},
	}
	dialog.Open(p.env.UI)
}

// Today says in a few words what has gone to a cloud model, to the web and to MCP servers today.
func Today(t ledger.Totals) string {
	var others []string
	if t.Lookups > 0 {
		others = append(others, english.Plural(t.Lookups, "web lookup", ""))
	}
	if t.ToolCalls > 0 {
		others = append(others, english.Plural(t.ToolCalls, "MCP call", ""))
	}
	if t.Prompts == 0 && len(others) > 0 {
		return strings.Join(others, " and ") + " today, and nothing else to a cloud"
	} else if t.Prompts == 0 {
		return "Nothing sent to a cloud today"
	}
	text := english.Plural(t.Prompts, "request", "") + " to a cloud today"
	if t.Masked > 0 {
		text += ", " + english.Plural(t.Masked, "secret", "") + " masked"
	}
	return strings.Join(append([]string{text}, others...), ", ")
}
