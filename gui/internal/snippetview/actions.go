package snippetview

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/snippet"
	"hearth/agentcore/snippet/assist"
	"hearth/gui/internal/clip"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/store/policy"
)

// recheckInterval is how long the state of Insert and Run is cached, because it depends on the pane and the whole text.
// A click checks again.
const recheckInterval = 300 * time.Millisecond

// bar is the buttons above a sheet.
type bar struct {
	save, insert, run, ai, more widget.Button
	offered                     []markdown.CodeButton
	checked                     time.Time
}

func newBar() bar {
	return bar{
		save: widget.Button{Label: "Save", Tooltip: "Ctrl+S"}, ai: widget.Button{Label: "AI", Icon: theme.IconBolt},
		more: widget.Button{Label: "More", Icon: theme.IconMore, Kind: widget.IconOnly},
	}
}

// codeButtons returns Insert and Run for the selection, or else for the whole text.
func (s *Screen) codeButtons() []markdown.CodeButton {
	sh := s.shown
	text := sh.editor.Text()
	if from, to := sh.editor.Selection(); from < to {
		text = text[from:to]
	}
	literal := sh.literal || sh.file != nil
	buttons := s.host.SendButtons(snippet.Snippet{Name: sh.title(), Language: cmp.Or(sh.syntax(), "text"), Text: text, Literal: literal})
	for i := range buttons {
		buttons[i].Disabled = cmp.Or(when(strings.TrimSpace(text) == "", "Write something first"), buttons[i].Disabled)
	}
	return buttons
}

// send presses Insert (i is 0) or Run (i is 1).
func (s *Screen) send(gtx layout.Context, i int) {
	if buttons := s.codeButtons(); i >= len(buttons) {
		s.env.UI.Toast("Only a shell command can be run.")
	} else if buttons[i].Disabled != "" {
		s.env.UI.Toast(buttons[i].Disabled + ".")
	} else {
		buttons[i].Do(gtx)
	}
}

func (sh *sheet) whyNoSave() string {
	return cmp.Or(when(sh.saving, "It is being saved"), when(!sh.unsaved() && (sh.file == nil || !sh.file.Missing), "Nothing has changed"))
}

func (s *Screen) barWidgets(gtx layout.Context) (all []layout.Widget) {
	b, sh, ui := &s.bar, s.shown, s.env.UI
	if gtx.Now.Sub(b.checked) >= recheckInterval {
		b.offered, b.checked = s.codeButtons(), gtx.Now
	} else {
		gtx.Execute(op.InvalidateCmd{At: b.checked.Add(recheckInterval)})
	}
	for i, button := range []*widget.Button{&b.insert, &b.run}[:len(b.offered)] {
		button.Label, button.Tooltip, button.Disabled = b.offered[i].Label, b.offered[i].Tooltip, b.offered[i].Disabled
		all = append(all, button.Widget(ui))
		if button.Clicked(gtx) {
			s.send(gtx, i)
		}
	}
	b.save.Disabled, b.save.Kind, b.save.Label = sh.whyNoSave(), widget.Accent, cmp.Or(when(sh.saving, "Saving…"), "Save")
	if sh.job != nil {
		b.save.Kind = widget.Plain
	}
	b.ai.Label, b.ai.Tooltip = "AI", ""
	if s.skills.count() != "" {
		b.ai.Label, b.ai.Tooltip = "AI · "+s.skills.count(), "Sent along: "+strings.Join(s.skills.ticked, ", ")
	}
	b.ai.Disabled = locked.Why(policy.AI)
	if b.save.Clicked(gtx) {
		sh.save()
	}
	menu := func(button *widget.Button, items func() []widget.MenuItem) layout.Widget {
		return func(gtx layout.Context) layout.Dimensions {
			clicked := button.Clicked(gtx)
			dims := button.Layout(gtx, ui)
			if clicked {
				ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, items()...)
			}
			return dims
		}
	}
	return append(all, menu(&b.ai, sh.aiMenu), b.save.Widget(ui), menu(&b.more, sh.moreMenu))
}

func (sh *sheet) aiMenu() (items []widget.MenuItem) {
	for _, a := range assist.Actions() {
		hint := when(a == assist.Complete, "Ctrl+Space")
		item := widget.MenuItem{Label: a.Label() + when(asksFirst(a), "…"), Hint: hint, Do: plain(func() { sh.assist(a) })}
		empty := when(sh.editor.Empty() && a != assist.Art && a != assist.Complete, "Write something first")
		item.Disabled = cmp.Or(locked.Why(policy.AI), empty)
		items = append(items, item)
	}
	return append(items, widget.MenuItem{}, sh.screen.skills.menuItem())
}

func (sh *sheet) moreMenu() []widget.MenuItem {
	s := sh.screen
	items := []widget.MenuItem{
		{Label: "Copy all", Do: func(gtx layout.Context) { clip.Write(gtx, clip.Clipboard, sh.editor.Text()) }},
		{Label: "Write a copy to a file…", Disabled: when(sh.saving, "It is being saved"), Do: plain(sh.export)},
		{Label: cmp.Or(when(sh.file != nil, "Copy to a new snippet"), "Duplicate"), Do: plain(func() { s.Draft(sh.snippet()) })},
		{},
	}
	if sh.file != nil {
		reread := widget.MenuItem{Label: "Read the file again", Do: plain(func() { sh.reread(sh.load) })}
		return append(items, reread, widget.MenuItem{Label: "Close the file", Do: plain(sh.discard)})
	}
	category := sh.stored.Category
	fixed := cmp.Or(when(category == "", "It is saved in no category"), when(category == snippet.Headers, snippet.Headers+" is fixed"))
	return append(items,
		widget.MenuItem{Label: "Ask for {{parameters}}", Checked: !sh.literal, Do: plain(func() { sh.literal = !sh.literal })},
		widget.MenuItem{Label: "Rename or remove its category…", Disabled: fixed, Do: plain(func() {
			s.env.UI.AskText("Rename the category "+category, "Empty removes it; its snippets stay", category, "Rename", func(name string) {
				s.change(func(l *snippet.Library) error { return l.RenameCategory(category, name) }, func() {})
			})
		})},
		widget.MenuItem{Label: "Discard the changes…", Disabled: when(!sh.unsaved(), "Nothing has changed"), Do: plain(sh.discard)},
		widget.MenuItem{Label: "Delete…", Disabled: when(sh.stored.Name == "", "It is not saved yet"), Do: plain(func() {
			name := sh.stored.Name
			s.env.UI.Confirm("Delete "+name+"?", "This cannot be undone.", "Delete", func() {
				s.change(func(l *snippet.Library) error { return l.Remove(name) }, func() { s.drop(sh) })
			})
		})},
	)
}

func (s *Screen) change(work func(*snippet.Library) error, done func()) {
	page.Go(s.env, func(context.Context) (struct{}, error) { return struct{}{}, work(s.env.Core.Snippets) }, func(_ struct{}, err error) {
		s.env.Report(err)
		if err == nil {
			done()
		}
		s.Reload()
	})
}

func (sh *sheet) discard() {
	s := sh.screen
	drop := func() {
		s.drop(sh)
		if i := slices.IndexFunc(s.all, func(one snippet.Snippet) bool { return one.Name == sh.stored.Name }); i >= 0 {
			s.shown = s.sheetFor(row{snippet: s.all[i]})
		}
		s.filter()
	}
	if sh.unsaved() {
		s.env.UI.Confirm("Discard the changes to "+sh.title()+"?", "They are not saved.", "Discard", drop)
	} else {
		drop()
	}
}

// Actions lists what the screen can do now, for the command palette.
func (s *Screen) Actions() []widget.MenuItem {
	items := []widget.MenuItem{{Label: "New snippet", Hint: "Ctrl+N", Do: plain(s.addSnippet)}}
	if sh := s.shown; sh != nil {
		if sh.job != nil {
			items = append(sh.job.actions(), items...)
		}
		items = append(items, widget.MenuItem{Label: "Save", Hint: "Ctrl+S", Disabled: sh.whyNoSave(), Do: plain(sh.save)})
		for _, b := range s.codeButtons() {
			items = append(items, widget.MenuItem{Label: b.Label, Disabled: b.Disabled, Do: b.Do})
		}
		inactive := func(item widget.MenuItem) bool { return item.Do == nil }
		items = append(items, slices.DeleteFunc(slices.Concat(sh.aiMenu(), sh.moreMenu()), inactive)...)
	}
	for i := range items {
		items[i].Label = "Editor: " + items[i].Label
	}
	return items
}

func (s *Screen) keys(gtx layout.Context) {
	filters := []event.Filter{key.Filter{Name: key.NameReturn, Required: key.ModShortcut}}
	for _, name := range []key.Name{"N", "O", "S", "L", "K", key.NameSpace} {
		filters = append(filters, key.Filter{Name: name, Required: key.ModShortcut})
	}
	if sh := s.shown; sh != nil {
		sh.editor.Update(gtx) // apply the text that was typed before this key
		filters = append(filters, key.Filter{Focus: sh.editor.Tag(), Name: key.NameEscape})
	}
	for {
		ev, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		switch e, sh := ev.(key.Event), s.shown; {
		case e.State != key.Press:
		case e.Name == "N":
			s.addSnippet()
		case e.Name == "O":
			s.AskFile()
		case e.Name == "L" || e.Name == key.NameEscape:
			s.opened = nil
			s.search.SelectAll()
			s.search.Focus(gtx)
		case sh == nil:
		case e.Name == "S" && sh.whyNoSave() == "":
			sh.save()
		case e.Name == key.NameReturn:
			s.send(gtx, 0)
		case e.Name == "K":
			s.skills.open()
		case e.Name == key.NameSpace:
			sh.assist(assist.Complete)
		}
	}
}
