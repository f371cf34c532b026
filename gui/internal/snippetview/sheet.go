package snippetview

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/text"

	"hearth/agentcore/event"
	"hearth/agentcore/snippet"
	"hearth/agentcore/textfile"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/codeedit"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

const anySystem, anyLanguage = "Any system", "Detect language"

// sheet is a snippet or a file in the editor.
type sheet struct {
	screen *Screen
	stored snippet.Snippet // zero for a file and for a new snippet
	file   *textfile.File

	editor                            *codeedit.Editor
	name, category, tags, description widget.Field
	system, language                  widget.Select
	literal                           bool // see [snippet.Snippet]

	savedVersion int
	savedFields  fields
	saving       bool
	problem      string
	job          *job
}

type fields struct {
	name, category, tags, description, system, language string
	literal                                             bool
}

func (s *Screen) newSheet(from snippet.Snippet) *sheet {
	sh := &sheet{
		screen: s, editor: codeedit.New(s.env),
		name: widget.Field{Label: "Name", Placeholder: "Name, such as backup.sh"}, category: widget.Field{Placeholder: "Category"},
		tags: widget.Field{Label: "Tags", Placeholder: "Tags, with commas between"}, description: widget.Field{Placeholder: "Description"},
		system: widget.Select{Label: "System"}, language: widget.Select{Label: "Language"},
	}
	sh.editor.Placeholder = "A command or a script. {{name}} and {{name:default}} are asked for on use."
	sh.editor.SetText(from.Text)
	sh.fill(from)
	s.sheets = append(s.sheets, sh)
	return sh
}

// fill shows a snippet, as saved.
func (sh *sheet) fill(from snippet.Snippet) {
	if from.Text != sh.editor.Text() {
		sh.editor.Rewrite(from.Text)
	}
	for field, text := range map[*widget.Field]string{
		&sh.name:        from.Name,
		&sh.category:    from.Category,
		&sh.tags:        strings.Join(from.Tags, ", "),
		&sh.description: from.Description,
	} {
		if field.Text() != text {
			field.SetText(text)
		}
	}
	offer := func(to *widget.Select, value string, options ...string) {
		to.Value, to.Options = cmp.Or(value, options[0]), options
		if !slices.Contains(options, to.Value) {
			to.Options = append(to.Options, value)
		}
	}
	offer(&sh.system, from.System, append([]string{anySystem}, snippet.Systems()...)...)
	offer(&sh.language, from.Language, append([]string{anyLanguage}, snippet.Languages()...)...)
	sh.literal = from.Literal
	sh.savedVersion, sh.savedFields = sh.editor.Mark(), sh.fields()
}

func (sh *sheet) fields() fields {
	return fields{sh.name.Text(), sh.category.Text(), sh.tags.Text(), sh.description.Text(), sh.system.Value, sh.language.Value, sh.literal}
}

func (sh *sheet) unsaved() bool {
	return sh.editor.Version() != sh.savedVersion || sh.file == nil && sh.fields() != sh.savedFields
}

func (sh *sheet) title() string {
	if sh.file != nil {
		return path.Base(sh.file.Name())
	}
	return cmp.Or(sh.stored.Name, strings.TrimSpace(sh.name.Text()), "New snippet")
}

// syntax is the chosen language, or else the detected one. A snippet defaults to bash.
func (sh *sheet) syntax() string {
	if sh.language.Value != anyLanguage {
		return sh.language.Value
	}
	return cmp.Or(snippet.Detect(sh.name.Text(), sh.editor.FirstLine()), when(sh.file == nil, "bash"))
}

func (sh *sheet) snippet() snippet.Snippet {
	f := sh.fields()
	s := snippet.Snippet{
		Category:    f.category,
		Tags:        []string{f.tags},
		Description: f.description,
		System:      when(f.system != anySystem, f.system),
		Language:    sh.syntax(),
		Text:        sh.editor.Text(),
	}
	s.Literal = f.literal
	s.Name = cmp.Or(strings.TrimSpace(f.name), snippet.Name(s.Text, s.Language))
	return s
}

func (sh *sheet) fail(err error) {
	if secret, ok := errors.AsType[*snippet.SecretError](err); ok && secret.Line > 0 {
		sh.editor.ShowLine(secret.Line)
	}
	if !page.Cancelled(err) {
		sh.problem = "Not saved: " + err.Error() + "."
	}
}

func (sh *sheet) save() {
	if sh.file != nil {
		sh.saveFile(*sh.file)
	} else {
		sh.saveOver(sh.stored)
	}
}

func (sh *sheet) saveOver(former snippet.Snippet) {
	s, mine, version, fields := sh.screen, sh.snippet(), sh.editor.Mark(), sh.fields()
	sh.saving, sh.problem = true, ""
	page.Go(s.env, func(context.Context) (saved snippet.Snippet, err error) {
		library := s.env.Core.Snippets
		if former.Name == "" {
			return library.Add(mine)
		}
		saved, err = library.Save(mine, former)
		if errors.Is(err, snippet.ErrChanged) {
			saved, _ = library.Find(former.Name) // if it has been deleted since, Replace saves the text as a new snippet
		}
		return saved, err
	}, func(saved snippet.Snippet, err error) {
		sh.saving = false
		switch {
		case errors.Is(err, snippet.ErrChanged):
			loadTheirs := func() {
				sh.fill(saved)
				sh.stored = saved
			}
			sh.conflict(saved.Text, loadTheirs, func() { sh.saveOver(saved) })
		case err != nil:
			sh.fail(err)
		case version == sh.editor.Version() && fields == sh.fields():
			sh.fill(saved)
			fallthrough
		default:
			sh.stored, sh.savedVersion = saved, version
		}
		s.Reload()
	})
}

// conflict asks what to do when another program has changed the text: load its version, or replace it.
func (sh *sheet) conflict(theirs string, take, replace func()) {
	const explanation = "Nothing was saved. Replacing it would change it as shown. If you load it instead, Undo brings your text back."
	sh.confirmChange(sh.title()+" was changed in the meantime", explanation,
		theirs, widget.Action{Label: "Load theirs", Do: plain(take)}, widget.Action{Label: "Replace", Do: plain(replace)})
}

// confirmChange shows what saving would do to another text.
func (sh *sheet) confirmChange(title, text, other string, actions ...widget.Action) {
	env, mine := sh.screen.env, sh.editor.Text()
	compare := func(context.Context) ([]event.DiffLine, error) { return textfile.Diff(other, mine), nil }
	page.Go(env, compare, func(diff []event.DiffLine, _ error) {
		rows, scroll := agentpanel.DiffRows(env.UI, diff), new(widget.Scroll)
		dialog := &widget.Dialog{
			Title: title, Text: text, Width: 720, Actions: append(actions, widget.Action{Label: "Cancel"}), Default: "Cancel",
			Body: func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Max.Y = gtx.Dp(320)
				return scroll.Layout(gtx, env.UI, len(rows), func(gtx layout.Context, i int) layout.Dimensions { return rows[i](gtx) })
			},
		}
		dialog.Open(env.UI)
	})
}

func plain(do func()) func(layout.Context) { return func(layout.Context) { do() } }

func (s *Screen) layoutSheet(gtx layout.Context) layout.Dimensions {
	ui, sh := s.env.UI, s.shown
	if s.nextFocus != nil && gtx.Enabled() && !ui.HasPopup() {
		gtx.Execute(key.FocusCmd{Tag: s.nextFocus})
		s.nextFocus = nil
	}
	gtx.Constraints.Min = gtx.Constraints.Max
	if sh == nil {
		const hint = "Keep commands and scripts here, and insert them into any terminal.\n" +
			"New starts one; Open file edits a file here or on a host."
		return layout.Center.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			return layout.UniformInset(4*theme.Step).Layout(gtx, ui.Label(hint).In(ui.Dim).Aligned(text.Middle).Layout)
		})
	}
	for _, f := range []*widget.Field{&sh.name, &sh.category, &sh.tags, &sh.description} {
		if f.Submitted(gtx) {
			sh.editor.Focus(gtx)
		}
	}
	if sh.editor.Changed(gtx) {
		sh.problem = ""
	}
	sh.editor.Language = sh.syntax()
	parts := []layout.FlexChild{layout.Rigid(sh.layoutHead), layout.Rigid(ui.Rule), layout.Flexed(1, sh.editor.Layout)}
	if j := sh.job; j != nil {
		height := gtx.Constraints.Max.Y * 2 / 3
		parts = append(parts, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, height)
			return j.layout(gtx)
		}))
	}
	return layout.Flex{Axis: layout.Vertical}.Layout(gtx, parts...)
}

func (sh *sheet) layoutHead(gtx layout.Context) layout.Dimensions {
	const gap = 2 * theme.Step
	s, ui := sh.screen, sh.screen.env.UI
	title, buttons := sh.name.Widget(ui), s.barWidgets(gtx)
	if sh.file != nil {
		fileName := sh.file.Name() + when(sh.file.Missing, " (new)") + when(sh.file.CRLF(), " (CRLF)")
		title = widget.Row(gap, layout.Flexed(1, ui.Label(fileName).Mono().Lines(1).Layout), layout.Rigid(sh.language.Widget(ui)))
	}
	rows := []layout.Widget{widget.Row(gap, layout.Flexed(1, title), layout.Rigid(widget.Flow(gap, gap, buttons...)))}
	if gtx.Metric.PxToDp(gtx.Constraints.Max.X) < 640 {
		rows = []layout.Widget{title, widget.Flow(gap, gap, buttons...)}
	}
	if sh.file == nil {
		rows = append(rows,
			widget.Row(gap, layout.Flexed(2, sh.category.Widget(ui)), layout.Flexed(3, sh.tags.Widget(ui)),
				layout.Rigid(sh.system.Widget(ui)), layout.Rigid(sh.language.Widget(ui))),
			sh.description.Widget(ui))
	}
	if sh.problem != "" {
		rows = append(rows, ui.Label(sh.problem).In(ui.Error).Lines(3).Layout)
	}
	return widget.Pad(3*theme.Step, gap).Layout(gtx, widget.Column(gap, rows...))
}
