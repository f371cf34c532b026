package snippetview

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/knowledge/skills"
	"hearth/store/policy"
)

// skillPicker ticks the skills that go with every AI action of the screen.
type skillPicker struct {
	env     *page.Env
	enabled []skills.Skill
	ticked  []string

	modal      widget.Modal
	query      widget.Field
	list       widget.List
	none, done widget.Button
}

func (k *skillPicker) menuItem() widget.MenuItem {
	off := when(!k.env.Config().Skills.Enabled, "Skills are turned off in the AI Manager")
	return widget.MenuItem{Label: "Send skills along…", Hint: "Ctrl+K", Disabled: cmp.Or(locked.Why(policy.AI), off), Do: plain(k.open)}
}

// count is empty while none is ticked.
func (k *skillPicker) count() string {
	return when(len(k.ticked) > 0, english.Plural(len(k.ticked), "skill", ""))
}

func (k *skillPicker) open() {
	if k.modal.IsOpen() {
		return
	}
	if why := k.menuItem().Disabled; why != "" {
		k.env.UI.Toast(strings.TrimSuffix(why, ".") + ".")
		return
	}
	// Open at once, or what is typed next would go into the editor.
	k.query = widget.Field{Placeholder: "Search skills", Icon: theme.IconSearch}
	k.list = widget.List{Label: "Skills", Driver: &k.query, Empty: "Loading…"}
	k.none.Label, k.done = "Untick all", widget.Button{Label: "Done", Hint: "Esc", Kind: widget.Accent}
	k.modal = widget.Modal{Content: k.layout, Focus: k.query.Tag(), Width: 560, Palette: true}
	k.modal.Open(k.env.UI)
	k.load()
}

// refresh unticks what has been removed or disabled since.
func (k *skillPicker) refresh() {
	if len(k.ticked) > 0 {
		k.load()
	}
}

func (k *skillPicker) load() {
	page.Go(k.env, func(context.Context) ([]skills.Skill, error) { return k.env.Core.Skills.List() }, func(all []skills.Skill, err error) {
		k.env.Report(err)
		if err != nil {
			return
		}
		k.enabled = slices.DeleteFunc(all, func(s skills.Skill) bool { return !s.Enabled || !k.env.Config().Skills.Enabled })
		k.ticked = slices.DeleteFunc(k.ticked, func(name string) bool {
			return !slices.ContainsFunc(k.enabled, func(s skills.Skill) bool { return s.Name == name })
		})
		k.list.Empty = "No enabled skill matches. Add or enable one in the AI Manager."
	})
}

// matches returns the skills that match the search. Those that match by name come first.
func (k *skillPicker) matches() []skills.Skill {
	words := strings.Fields(strings.ToLower(k.query.Text()))
	holds := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(strings.ToLower(text), word) })
	}
	var named, others []skills.Skill
	for _, s := range k.enabled {
		if holds(s.Name) {
			named = append(named, s)
		} else if holds(s.Name + " " + s.Description + " " + strings.Join(s.Tags, " ")) {
			others = append(others, s)
		}
	}
	return append(named, others...)
}

func (k *skillPicker) update(gtx layout.Context) []skills.Skill {
	if k.query.Changed(gtx) {
		k.list.Select(0)
	}
	found := k.matches()
	if i, ok := k.list.Activated(gtx, len(found)); ok {
		if at := slices.Index(k.ticked, found[i].Name); at >= 0 {
			k.ticked = slices.Delete(k.ticked, at, at+1)
		} else {
			k.ticked = append(k.ticked, found[i].Name)
		}
		k.query.SelectAll() // so that typing the next name replaces it
	}
	if k.none.Clicked(gtx) {
		k.ticked = nil
		k.query.Focus(gtx)
	}
	k.none.Disabled = when(len(k.ticked) == 0, "None is ticked")
	if k.done.Clicked(gtx) {
		k.modal.Close()
	}
	return found
}

func (k *skillPicker) layout(gtx layout.Context) layout.Dimensions {
	const gap = 2 * theme.Step
	ui, found := k.env.UI, k.update(gtx)
	small := func(text string, lines int) layout.Widget {
		return ui.Label(text).Sized(theme.TextSmall).In(ui.Dim).Lines(lines).Layout
	}
	row := func(gtx layout.Context, i int) layout.Dimensions {
		mark := tickBox(ui, slices.Contains(k.ticked, found[i].Name))
		name := ui.Label(found[i].Name).Lines(1)
		return widget.Row(gap, layout.Rigid(mark), layout.Rigid(name.Layout), layout.Flexed(1, small(found[i].Description, 1)))(gtx)
	}
	about := "Enter ticks a skill. It then goes with each AI action in this tab, besides those that match."
	if len(k.ticked) > 0 {
		about = "Ticked: " + strings.Join(k.ticked, ", ")
	}
	return widget.Pad(3*theme.Step, 3*theme.Step).Layout(gtx, widget.Column(gap, k.query.Widget(ui),
		func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = max(0, min(gtx.Dp(320), gtx.Constraints.Max.Y-gtx.Dp(60)))
			return k.list.Layout(gtx, ui, len(found), row)
		},
		ui.Rule, widget.Row(gap, layout.Flexed(1, small(about, 2)), layout.Rigid(k.none.Widget(ui)), layout.Rigid(k.done.Widget(ui))),
	))
}

func tickBox(ui *widget.UI, ticked bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		side := gtx.Dp(theme.IconSize)
		box := image.Rect(0, 0, side, side)
		if ticked {
			ui.DrawBox(gtx.Ops, box, theme.Box{Fill: ui.Accent, Radius: gtx.Dp(3)})
			ui.DrawIcon(gtx.Ops, theme.IconCheck, image.Point{}, side, ui.OnAccent)
		} else {
			ui.DrawBox(gtx.Ops, box, theme.Box{Border: ui.Dim, Width: gtx.Dp(1), Radius: gtx.Dp(3)})
		}
		return layout.Dimensions{Size: box.Max}
	}
}
