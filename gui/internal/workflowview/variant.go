package workflowview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/workflow"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/codeedit"
	"hearth/gui/internal/exporting"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/internal/system"
)

type state int

const (
	waiting state = iota
	writing
	failed
	written
)

// variant is one script, from its place in the queue to its editor.
type variant struct {
	screen  *Screen
	options workflow.Options
	which   workflow.Variant
	tab     widget.Button
	buttons map[string]*widget.Button

	state   state
	cancel  context.CancelFunc
	started time.Time
	status  atomic.Pointer[string]
	err     error

	script workflow.Script
	editor *codeedit.Editor
	// checked and saved are versions of the editor's text; saved is -1 until it is kept somewhere.
	checked, saved     int
	checking, charting bool
	chart              *markdown.View
	chartScroll        widget.Scroll
}

func newVariant(s *Screen, o workflow.Options, which workflow.Variant, label string) *variant {
	return &variant{
		screen:  s,
		options: o,
		which:   which,
		tab:     widget.Button{Label: label, Kind: widget.Ghost},
		buttons: map[string]*widget.Button{},
		cancel:  func() {},
		saved:   -1,
	}
}

func (v *variant) start() {
	s, env, o := v.screen, v.screen.env, v.options
	v.state, v.started = writing, time.Now()
	v.status.Store(new("asking the model"))
	v.cancel = page.Go(env, func(ctx context.Context) (workflow.Script, error) {
		return workflow.Write(ctx, env.Core, s.source, o, v.which, func(doing string) { v.status.Store(&doing) })
	}, func(script workflow.Script, err error) {
		defer s.advance()
		defer env.Changed() // the quota and the ledger have changed
		v.state, v.script, v.err = failed, script, err
		if err != nil {
			return
		}
		v.state, v.editor = written, codeedit.New(env)
		v.editor.Label, v.editor.Language = "Script", script.Language.Syntax()
		v.editor.SetText(script.Text)
		v.checked = v.editor.Mark()
		if script.Flowchart != "" {
			v.chart = markdown.NewView(func() { env.Post(func(layout.Context) {}) })
			v.chart.Append("```mermaid\n" + script.Flowchart + "\n```")
			v.chart.Finish()
		}
	})
}

func (v *variant) unsaved() bool {
	return v.state == waiting || v.state == writing || v.state == written && v.saved != v.editor.Version()
}

func (v *variant) icon() theme.Icon {
	switch {
	case v.state == waiting || v.state == writing:
		return theme.IconMore
	case v.state == failed || !v.script.OK():
		return theme.IconWarning
	}
	return theme.IconFile
}

// edited is the script as it stands in the editor.
func (v *variant) edited() (_ workflow.Script, version int) {
	script := v.script
	script.Text = v.editor.Text()
	return script, v.editor.Mark()
}

func (v *variant) check() {
	script, version := v.edited()
	v.checking = true
	page.Go(v.screen.env, func(ctx context.Context) (workflow.Verdict, error) {
		return workflow.CheckSyntax(ctx, script.Language, script.Text), nil
	}, func(verdict workflow.Verdict, _ error) {
		if version != v.checked {
			v.script.Faults = nil // they were found in the model's text, not in the edited one
		}
		v.script.Syntax = verdict
		v.checked = version
		v.checking = false
	})
}

func (v *variant) keep() {
	script, version := v.edited()
	v.screen.keep(script.Snippet(), func() { v.saved = version })
}

func (v *variant) saveFile() {
	script, _ := v.edited()
	kind := widget.Path{Kind: widget.NewFilePath}
	v.screen.env.UI.AskPath(kind, "Save as a file on this computer", "A path", "~/"+script.Name, "Save", func(typed string) {
		v.writeFile(system.TypedPath(typed, system.Home()), false)
	})
}

func (v *variant) writeFile(path string, overwrite bool) {
	env := v.screen.env
	script, version := v.edited()
	write := func(context.Context) (string, error) { return path, script.Create(env.Core, path, overwrite) }
	page.Go(env, write, func(path string, err error) {
		if errors.Is(err, fs.ErrExist) {
			exporting.ConfirmOverwrite(env.UI, path, func() { v.writeFile(path, true) })
			return
		}
		env.Report(err)
		if err == nil {
			v.saved = version
			env.UI.Toast("Saved " + path + ".")
		}
	})
}

func (v *variant) discard() {
	if v.state != written || v.editor.Version() == v.saved {
		v.screen.remove(v)
		return
	}
	dialog := &widget.Dialog{Title: "Discard this script?", Text: "It is not saved.", Default: "Cancel",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Discard", Do: func(layout.Context) { v.screen.remove(v) }}}}
	dialog.Open(v.screen.env.UI)
}

// actions returns the script's buttons. The first is the main one.
func (v *variant) actions() (items []widget.MenuItem) {
	s := v.screen
	add := func(label string, do func()) {
		items = append(items, widget.MenuItem{Label: label, Do: func(layout.Context) { do() }})
	}
	switch v.state {
	case waiting, writing:
		add("Stop", v.discard)
		return items
	case failed:
		if errors.Is(v.err, inference.ErrNoProfile) {
			add("Set up a model…", func() { s.env.Perform("model_setup") })
		}
		add("Try again", func() {
			if now := s.form.options(); now.Check() == nil {
				v.options = now
			}
			v.state = waiting
			s.advance()
		})
	case written:
		add("Save as snippet…", v.keep)
		add("Save as file…", v.saveFile)
		items = append(items, widget.MenuItem{Label: "Copy", Do: func(gtx layout.Context) {
			clip.Write(gtx, clip.Clipboard, v.editor.Text())
			s.env.UI.Toast("Copied the script.")
		}}, widget.MenuItem{Label: "Check again", Disabled: when(v.checking, "It is under way"), Do: func(layout.Context) { v.check() }})
		if v.chart != nil {
			add(cmp.Or(when(v.charting, "Show script"), "Show flowchart"), func() { v.charting = !v.charting })
		}
	}
	add("Discard", v.discard)
	return items
}

func (v *variant) layout(gtx layout.Context) layout.Dimensions {
	ui := v.screen.env.UI
	if v.editor != nil {
		v.editor.Update(gtx)
	}
	var buttons []layout.Widget
	items := v.actions()
	for i, item := range items {
		if v.buttons[item.Label] == nil {
			v.buttons[item.Label] = &widget.Button{Label: item.Label}
		}
		b := v.buttons[item.Label]
		b.Disabled, b.Kind = item.Disabled, widget.Plain
		if i == 0 && len(items) > 1 {
			b.Kind = widget.Accent
		}
		buttons = append(buttons, b.Widget(ui))
		if b.Clicked(gtx) {
			item.Do(gtx)
			gtx.Execute(op.InvalidateCmd{})
		}
	}
	foot := append(v.findings(ui), widget.Flow(gap, theme.Step, buttons...))
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx, layout.Flexed(1, v.layoutBody), layout.Rigid(ui.Rule),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(3*theme.Step, gap).Layout(gtx, widget.Column(gap, foot...))
		}))
}

func (v *variant) layoutBody(gtx layout.Context) layout.Dimensions {
	ui := v.screen.env.UI
	switch {
	case v.state == waiting:
		return centred(gtx, ui.Label("Waiting for the scripts before it…").In(ui.Dim).Layout)
	case v.state == writing:
		words := fmt.Sprintf("%s… %.0f s", widget.Sentence(*v.status.Load()), time.Since(v.started).Seconds())
		return centred(gtx, widget.Row(gap, layout.Rigid(ui.Spinner("Working")), layout.Rigid(ui.Label(words).In(ui.Dim).Layout)))
	case v.state == failed:
		return centred(gtx, ui.Label(widget.Sentence(v.err.Error())+".").In(ui.Error).Layout)
	case v.charting:
		return widget.Pad(3*theme.Step, gap).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			style := &markdown.Style{Size: theme.TextBody, Scroll: &v.chartScroll}
			return v.chartScroll.Layout(gtx, ui, v.chart.Len(), func(gtx layout.Context, i int) layout.Dimensions {
				return v.chart.Layout(gtx, ui, i, style)
			})
		})
	}
	return v.editor.Layout(gtx)
}

// findings are the rows on what the check found, and what remains.
func (v *variant) findings(ui *widget.UI) (rows []layout.Widget) {
	if v.state != written {
		return nil
	}
	s := v.script
	icon, fg, words := theme.IconCheck, ui.Dim, s.Syntax.String()
	switch {
	case v.checking:
		icon, words = theme.IconInfo, "Checking"
	case v.checked != v.editor.Version():
		icon, words = theme.IconInfo, "Changed since the last check"
	case s.Syntax.Problem != "":
		icon, fg = theme.IconWarning, ui.Error
	case s.Syntax.Unchecked != "":
		icon, fg, words = theme.IconInfo, ui.NeedsYou, widget.Sentence(words)
	}
	rows = append(rows, widget.Row(gap, layout.Rigid(ui.Icon(icon, fg)), layout.Flexed(1, ui.Label(words).In(fg).Lines(2).Layout)))
	if s.Syntax.Problem != "" {
		rows = append(rows, ui.Label(strings.Join(widget.Lines(s.Syntax.Problem), "\n")).Mono().Sized(theme.TextSmall).Lines(6).Layout)
	}
	for _, fault := range s.Faults {
		rows = append(rows, ui.Label(widget.Sentence(fault)+".").In(ui.Error).Layout)
	}
	isEmpty := func(fact string) bool { return fact == "" }
	facts := slices.DeleteFunc(append([]string{s.Name, s.Profile, when(s.Repaired, "repaired once")}, s.Notes...), isEmpty)
	return append(rows, ui.Label(strings.Join(facts, " · ")).Sized(theme.TextSmall).In(ui.Dim).Lines(3).Layout)
}
