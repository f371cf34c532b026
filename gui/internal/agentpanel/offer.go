package agentpanel

import (
	"cmp"
	"errors"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/agentcore/event"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
)

// offer is the card that sets up a first model: by download, from a file, or through the wizard.
type offer struct {
	card
	offered
	taken    *source // the user's choice, which the worker is installing
	progress progressed
	existing []*existingOption

	path                          widget.Field
	wantsKeyboard                 bool
	download, use, cancel, choose widget.Button
}

// renewOffer reuses the card after a failed attempt, so that what was typed into it is kept.
func renewOffer(o *offer, e offered) *offer {
	if o == nil {
		o = &offer{path: widget.Field{Label: "Path of a GGUF file", Mono: true, Path: widget.Path{Kind: widget.FilePath}}}
		o.choose = widget.Button{Label: "Other models…", Small: true, NoFocus: true}
	}
	o.offered = e
	o.taken = nil
	o.progress = progressed{}
	return o
}

func (o *offer) open() bool { return o.taken == nil }

func (o *offer) take(from source) {
	if o.open() {
		o.taken = &from
		o.reply <- from
	}
}

// withdrawOffers closes the cards that offer to set up a model, once one exists. Their runs then continue.
func (p *Panel) withdrawOffers() {
	for _, r := range p.runs {
		if r.offer != nil {
			r.offer.take(source{})
		}
	}
}

func (p *Panel) updateOffer(gtx layout.Context, ui *widget.UI, o *offer) {
	for {
		if _, ok := gtx.Event(key.Filter{Focus: o.path.Tag(), Name: key.NameEscape}); !ok {
			break
		}
		gtx.Execute(key.FocusCmd{Tag: ui.Home})
	}
	p.updateExisting(gtx, o)
	switch {
	case o.path.Submitted(gtx), o.use.Clicked(gtx):
		if path := strings.TrimSpace(o.path.Text()); path != "" {
			o.take(source{path: path})
		} else {
			o.wantsKeyboard = true
		}
	case o.download.Clicked(gtx):
		p.Answer(event.AllowOnce)
	case o.choose.Clicked(gtx):
		p.host.Services().OpenSetup()
	case o.cancel.Clicked(gtx):
		p.Stop()
	}
	if o.wantsKeyboard && gtx.Enabled() {
		o.wantsKeyboard = false
		o.path.SelectAll()
		o.path.Focus(gtx)
	}
}

func (p *Panel) layoutOffer(gtx layout.Context, ui *widget.UI, o *offer) layout.Dimensions {
	if !o.open() && (o.taken.download || o.progress.Title != "") {
		return p.layoutDownload(gtx, ui, o)
	}
	rows := []row{heading("The agent needs a model", "This one runs on this computer and needs no account.")}
	download := "Download"
	if o.problem != nil {
		what := "That file cannot be used"
		if o.tried.download {
			what, download = "The set-up failed", "Try again"
		}
		rows = append(rows, note{icon: theme.IconWarning, tone: bad, text: what, detail: o.problem.Error()}.layout)
	}
	from := "From " + o.model.Repository + " on Hugging Face."
	if errors.Is(o.runtime, setup.ErrNoRuntime) {
		from += " llama-server, which runs any model, comes from GitHub."
	} else if o.runtime != nil {
		rows = append(rows, note{icon: theme.IconWarning, tone: caution, text: "No model can run yet", detail: o.runtime.Error()}.layout)
	}
	rows = append(rows, func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return widget.Pad(0, 5).Layout(gtx, widget.Flow(gap, theme.Step,
			ui.Label(o.model.Title).Bold().Layout,
			ui.Chip("about "+humanize.Bytes(o.model.AboutBytes), ui.Text),
			o.choose.Widget(ui),
			ui.Label(from).In(ui.Dim).Layout))
	})
	if len(o.existing) > 0 {
		rows = append(rows, o.layoutExisting)
	}
	return o.layout(gtx, ui, ui.NeedsYou, rows, func(gtx layout.Context) layout.Dimensions {
		hints := wider(gtx, 400)
		o.path.Placeholder = "or the path of a GGUF file on disk"
		get := p.button(ui, &o.download, widget.Accent, download, when(hints, "agent_allow_once"))
		field := layout.Flexed(1, o.path.Widget(ui))
		use := p.button(ui, &o.use, widget.Plain, "Use file", when(hints, "agent_allow_run"))
		if gtx.Focused(o.path.Tag()) {
			o.use.Hint = when(hints, "Enter")
		}
		cancel := p.button(ui, &o.cancel, widget.Plain, "Cancel", when(hints, "agent_decline"))
		if wider(gtx, 720) {
			return widget.Row(gap, get, field, use, cancel)(gtx)
		}
		return widget.Column(gap, widget.Row(gap, field, use), widget.Row(gap, get, widget.Spring(), cancel))(gtx)
	})
}

func (p *Panel) layoutDownload(gtx layout.Context, ui *widget.UI, o *offer) layout.Dimensions {
	now := o.progress
	doing, status, done := "Downloading ", cmp.Or(now.pace, "Reading its licence and size…"), float32(now.Done)/float32(max(now.Total, 1))
	if now.Testing || now.Passed != nil {
		doing, status, done = "Testing ", "Loading the model, and sending it a real request…", 1
	}
	detail := when(now.Licence != "", "Licence: "+title(now.Licence)+". ") + "Your goal runs when it is done."
	rows := []row{
		heading(doing+cmp.Or(now.Title, o.model.Title), detail),
		func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			return widget.Pad(0, gap).Layout(gtx, ui.Progress("Download", done))
		},
	}
	return o.layout(gtx, ui, ui.Line, rows, widget.Row(gap,
		layout.Flexed(1, ui.Label(status).In(ui.Dim).Lines(1).Layout),
		p.button(ui, &o.cancel, widget.Plain, "Cancel", "agent_stop"),
	))
}
