package agentpanel

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize"

	"hearth/agentcore"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// offer is the card that gets a first model, by download or from a file.
type offer struct {
	card
	offered
	taken    *source // what the worker is busy with
	progress progressed

	path                  widget.Field
	wantsKeyboard         bool
	download, use, cancel widget.Button
}

// renewOffer keeps the card of a failed try, with what was typed into it.
func renewOffer(o *offer, e offered) *offer {
	if o == nil {
		o = &offer{path: widget.Field{Label: "Path of a GGUF file", Mono: true}}
	}
	o.offered, o.taken, o.progress = e, nil, progressed{}
	return o
}

func (o *offer) open() bool { return o.taken == nil }

func (o *offer) take(from source) {
	if o.open() {
		o.taken = &from
		o.reply <- from
	}
}

// withdrawOffers lets the runs that wait for a model go on, now that there is one.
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
	switch {
	case o.path.Submitted(gtx), o.use.Clicked(gtx):
		if path := strings.TrimSpace(o.path.Text()); path != "" {
			o.take(source{path: path})
		} else {
			o.wantsKeyboard = true
		}
	case o.download.Clicked(gtx):
		p.Answer(agentcore.AllowOnce)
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
	if !o.open() && o.taken.download {
		return p.layoutDownload(gtx, ui, o)
	}
	rows := []row{heading("The agent needs a model", "It runs on this computer and needs no account.")}
	download := "Download"
	if o.problem != nil {
		what := "That file cannot be used"
		if o.tried.download {
			what, download = "The download failed", "Try again"
		}
		rows = append(rows, note{icon: theme.IconWarning, tone: bad, text: what, detail: o.problem.Error()}.layout)
	}
	if o.runtime != nil {
		download = "Download anyway"
		rows = append(rows, note{icon: theme.IconWarning, tone: caution, text: "No model can run yet", detail: o.runtime.Error()}.layout)
	}
	rows = append(rows, func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
		return widget.Pad(0, 5).Layout(gtx, widget.Flow(gap, theme.Step,
			ui.Label(o.model.Title).Bold().Layout,
			ui.Chip("about "+humanize.Bytes(o.model.AboutBytes), ui.Text),
			ui.Label("from "+o.model.Repository+" on Hugging Face").In(ui.Dim).Layout))
	})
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
	rows := []row{
		heading("Downloading "+o.model.Title, when(now.Licence != "", "Licence: "+title(now.Licence)+". ")+"Your goal runs when it is done."),
		func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			return widget.Pad(0, gap).Layout(gtx, ui.Progress("Download", float32(now.Done)/float32(now.Total)))
		},
	}
	return o.layout(gtx, ui, ui.Line, rows, widget.Row(gap,
		layout.Flexed(1, ui.Label(cmp.Or(now.String(), "Asking Hugging Face for the file…")).In(ui.Dim).Lines(1).Layout),
		p.button(ui, &o.cancel, widget.Plain, "Cancel", "agent_stop"),
	))
}

// String is empty until the size is known.
func (e progressed) String() string {
	switch {
	case e.Total <= 0:
		return ""
	case e.Done >= e.Total:
		return "Checking the file's digest…"
	}
	s := fmt.Sprintf("%s of %s", humanize.Bytes(uint64(e.Done)), humanize.Bytes(uint64(e.Total)))
	if e.speed >= 1 {
		left := time.Duration(min(float64(e.Total-e.Done)/e.speed, 1e6)) * time.Second
		s += fmt.Sprintf(" · %s/s · %s left", humanize.Bytes(uint64(e.speed)), clock(left))
	}
	return s
}
