// Package historypicker is the popup that searches the command history and inserts a command.
// Everything here belongs to the goroutine that draws the window.
package historypicker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hearth/agentcore/shellhistory"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/internal/text"
)

// Pane is the terminal that a command is chosen for.
type Pane struct {
	// Host is empty for this computer.
	Host, Dir string
	// Insert puts a command at the prompt without running it.
	Insert func(command string)
}

type picker struct {
	widget.Picker
	env  *page.Env
	pane Pane

	loaded  bool
	entered bool // Enter was pressed before the history had been read
	all     []shellhistory.Entry
	found   []shellhistory.Entry

	here, onHost, failed widget.Button
	clear, turnOn        widget.Button
}

// Open shows the picker at once, so that no key goes to the terminal, and reads the history in the background.
func Open(env *page.Env, pane Pane) {
	p := &picker{env: env, pane: pane}
	toggle := func(label, hint string) widget.Button {
		return widget.Button{Label: label, Hint: hint, Kind: widget.Ghost, Small: true, NoFocus: true}
	}
	p.here, p.onHost, p.failed = toggle("This folder", "Alt+D"), toggle("This machine", "Alt+M"), toggle("Failed", "Alt+F")
	p.clear, p.turnOn = toggle("Clear…", ""), toggle("Turn it on", "")
	if pane.Dir == "" {
		p.here.Disabled = "The shell does not tell its folder"
	}
	p.Picker = widget.Picker{
		Field: widget.Field{Placeholder: "Search the command history", Icon: theme.IconSearch},
		List:  widget.List{Label: "Command history", Empty: "Reading the history…"},
		Width: 760, Rows: 14, Len: func() int { return len(p.found) }, Row: p.layoutRow, Above: p.layoutFilters, Below: p.layoutFooter,
		OnFrame: p.update, OnQuery: func(string) { p.search() }, OnPick: func(_ layout.Context, row int) { p.insert(row) },
	}
	p.Open(env.UI)
	read := func(context.Context) ([]shellhistory.Entry, error) { return env.Core.Commands.List() }
	page.Go(env, read, func(entries []shellhistory.Entry, err error) {
		env.Report(err)
		p.all, p.loaded = entries, true
		p.search()
		if p.entered && p.IsOpen() && len(p.found) > 0 {
			p.insert(0)
		}
	})
}

func (p *picker) insert(row int) {
	p.Close()
	p.pane.Insert(p.found[row].Command)
}

func (p *picker) search() {
	if !p.loaded {
		return
	}
	filter := shellhistory.Filter{Words: strings.Fields(p.Field.Text()), Failed: p.failed.Selected}
	if p.here.Selected {
		filter.Dir = p.pane.Dir
	}
	if p.here.Selected || p.onHost.Selected {
		filter.Host = &p.pane.Host
	}
	p.found = shellhistory.Latest(filter.Apply(p.all))
	p.List.Empty = "No command matches. Try fewer words or filters."
	if len(p.all) == 0 {
		p.List.Empty = "The history is empty. Commands that you run in bash, zsh, fish or PowerShell appear here."
	}
}

func (p *picker) update(gtx layout.Context) {
	if !p.loaded && p.Field.Submitted(gtx) {
		p.entered = true
	}
	for name, b := range map[key.Name]*widget.Button{"D": &p.here, "M": &p.onHost, "F": &p.failed} {
		if pressed := widget.PressedWith(gtx, p.Field.Tag(), name, key.ModAlt); b.Clicked(gtx) || pressed && b.Disabled == "" {
			b.Selected = !b.Selected
			p.List.Select(0)
			p.search()
		}
	}
	row := p.List.Selected()
	if widget.PressedWith(gtx, p.Field.Tag(), key.NameDeleteForward, key.ModShift) && row >= 0 && row < len(p.found) {
		command := p.found[row].Command
		p.remove(func(e shellhistory.Entry) bool { return e.Command == command })
	}
	if p.clear.Clicked(gtx) {
		ConfirmClearing(p.env, p.Close)
	}
	if p.turnOn.Clicked(gtx) {
		p.env.Save("history.enabled", "true")
	}
}

func (p *picker) remove(match func(shellhistory.Entry) bool) {
	p.all = slices.DeleteFunc(p.all, match)
	p.search()
	remove := func(context.Context) (int, error) { return p.env.Core.Commands.Remove(match) }
	page.Go(p.env, remove, func(_ int, err error) { p.env.Report(err) })
}

// ConfirmClearing asks, and then deletes the whole history. done, if set, runs once it is deleted.
func ConfirmClearing(env *page.Env, done func()) {
	removeAll := func(context.Context) (int, error) { return env.Core.Commands.Remove(shellhistory.Filter{}.Matches) }
	clearAll := func(layout.Context) {
		page.Go(env, removeAll, func(count int, err error) {
			if err != nil {
				env.Report(err)
				return
			}
			env.UI.Toast(fmt.Sprintf("Deleted %s.", english.Plural(count, "command", "")))
			if done != nil {
				done()
			}
		})
	}
	dialog := &widget.Dialog{
		Title: "Clear the command history?", Text: "The commands of all panes and hosts are deleted. Each shell's own history stays.",
		Actions: []widget.Action{{Label: "Cancel"}, {Label: "Clear", Do: clearAll}}, Default: "Cancel",
	}
	dialog.Open(env.UI)
}

func (p *picker) layoutFilters(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	return widget.Flow(theme.Step, theme.Step, p.here.Widget(ui), p.onHost.Widget(ui), p.failed.Widget(ui))(gtx)
}

func (p *picker) layoutRow(gtx layout.Context, i int) layout.Dimensions {
	ui, e := p.env.UI, p.found[i]
	mark, facts := ui.Dot(ui.OK), []string{text.Line(e.Where()), humanize.Time(e.Time)}
	switch {
	case e.Exit > 0:
		mark, facts = ui.Dot(ui.Error), append(facts, fmt.Sprint("status ", e.Exit))
	case e.Exit < 0:
		mark = ui.Dot(ui.Faint())
	}
	if e.Seconds >= 1 {
		facts = append(facts, "took "+e.Took().String())
	}
	return widget.Row(2*theme.Step, layout.Rigid(mark), layout.Flexed(1, widget.Column(0,
		ui.Label(e.OneLine()).Mono().Lines(1).Layout,
		ui.Label(strings.Join(facts, " · ")).Sized(theme.TextCaption).In(ui.Dim).Lines(1).Layout,
	)))(gtx)
}

func (p *picker) layoutFooter(gtx layout.Context) layout.Dimensions {
	ui := p.env.UI
	note := ui.Label("Enter inserts it without running it · Shift+Delete forgets it").In(ui.Dim)
	buttons := []layout.FlexChild{layout.Rigid(p.clear.Widget(ui))}
	if !p.env.Config().History.Enabled {
		note = ui.Label("The history is off, so new commands are not kept.").In(ui.NeedsYou)
		buttons = slices.Insert(buttons, 0, layout.Rigid(p.turnOn.Widget(ui)))
	}
	return widget.Row(2*theme.Step, slices.Insert(buttons, 0, layout.Flexed(1, note.Sized(theme.TextSmall).Lines(1).Layout))...)(gtx)
}
