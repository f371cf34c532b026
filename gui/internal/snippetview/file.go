package snippetview

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"gioui.org/layout"

	"hearth/agentcore/snippet"
	"hearth/agentcore/textfile"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// askPath asks for a file on the last pane's machine, or on this computer.
func (s *Screen) askPath(title, suggestion, verb string, do func(Place, string)) {
	const here = "On this computer"
	ui := s.env.UI
	place, err := s.host.Place()
	field := &widget.Field{Label: "Path", Placeholder: "A path", Mono: true}
	machine := &widget.Select{Label: "Machine", Options: []string{here}, Value: here}
	if place.Host != nil {
		machine.Value = "On " + place.Host.Name
		machine.Options = []string{machine.Value, here}
	}
	chosen := func() Place {
		if place.Host != nil && machine.Value == here {
			return Place{}
		}
		return place
	}
	kind := widget.FilePath
	if verb != "Open" {
		kind = widget.NewFilePath
	}
	field.SetText(suggestion)
	field.SelectAll()
	confirm := func(layout.Context) { do(chosen(), strings.TrimSpace(field.Text())) }
	dialog := &widget.Dialog{
		Title: title, Focus: field.Tag(), Default: verb, Width: 560,
		Body: func(gtx layout.Context) layout.Dimensions {
			field.Path = s.env.PathOn(kind, chosen().Host, chosen().Dir)
			folder := cmp.Or(textfile.File{Path: chosen().Dir}.Name(), "the home folder")
			hint := "A path without / or ~/ at its start begins in " + folder + "."
			return widget.Column(2*theme.Step,
				widget.Row(2*theme.Step, layout.Rigid(machine.Widget(ui)), layout.Flexed(1, field.Widget(ui))),
				ui.Label(hint).Sized(theme.TextSmall).In(ui.Dim).Layout)(gtx)
		},
		Actions: []widget.Action{{Label: "Cancel"}, {Label: verb, Do: confirm}},
	}
	if err != nil {
		dialog.Text = widget.Sentence(err.Error()) + "."
	}
	dialog.Open(ui)
}

// AskFile asks for a file, and opens it.
func (s *Screen) AskFile() { s.askPath("Open a file", "", "Open", s.OpenFile) }

// OpenFile shows a file, or an empty sheet that creates it.
func (s *Screen) OpenFile(place Place, name string) { s.OpenFileAt(place, name, 0) }

// OpenFileAt also selects a line, counted from 1.
func (s *Screen) OpenFileAt(place Place, name string, line int) {
	s.read(place, name, func(d textfile.File) { s.ShowFile(d, line, 0) })
}

// ShowFile shows a file that has been read. It puts the caret at a column, or with 0 selects the line. Both count from 1.
func (s *Screen) ShowFile(d textfile.File, line, column int) {
	sh := s.fileSheet(d)
	if sh == nil {
		sh = s.newSheet(snippet.Snippet{Name: path.Base(d.Path), Text: d.Text})
		sh.editor.Placeholder = ""
	}
	if !sh.unsaved() {
		sh.load(d)
	}
	s.show(sh)
	switch {
	case column > 0:
		sh.editor.ShowPosition(line, column)
	case line > 0:
		sh.editor.ShowLine(line)
	}
	s.nextFocus, s.opened = sh.editor.Tag(), sh
}

func (s *Screen) fileSheet(d textfile.File) *sheet {
	for _, sh := range s.sheets {
		if sh.file != nil && sh.file.Name() == d.Name() {
			return sh
		}
	}
	return nil
}

func (s *Screen) read(place Place, name string, done func(textfile.File)) {
	if place.Host != nil {
		s.env.UI.Toast("Reading from " + place.Host.Name + "…")
	}
	page.Go(s.env, func(ctx context.Context) (textfile.File, error) {
		return textfile.Open(ctx, s.env.Core.Machines, place.Host, place.Dir, name)
	}, func(d textfile.File, err error) {
		s.env.Report(err)
		if err == nil {
			done(d)
		}
	})
}

// load replaces the text with the file's content, as one undo step.
func (sh *sheet) load(d textfile.File) {
	if d.Text != sh.editor.Text() {
		sh.editor.Rewrite(d.Text)
	}
	sh.file, sh.savedVersion, sh.problem = &d, sh.editor.Mark(), ""
}

func (sh *sheet) reread(done func(textfile.File)) {
	sh.screen.read(Place{Host: sh.file.Host}, sh.file.Path, done)
}

// write saves the text over d, and calls done with the new file and the editor's version.
func (sh *sheet) write(d textfile.File, done func(textfile.File, int, error)) {
	env, text, version := sh.screen.env, sh.editor.Text(), sh.editor.Mark()
	sh.saving, sh.problem = true, ""
	page.Go(env, func(ctx context.Context) (textfile.File, error) {
		return textfile.Save(ctx, env.Core.Machines, d, text)
	}, func(d textfile.File, err error) {
		sh.saving = false
		done(d, version, err)
	})
}

func (sh *sheet) saveFile(d textfile.File) {
	sh.write(d, func(d textfile.File, version int, err error) {
		switch {
		case errors.Is(err, textfile.ErrChanged):
			sh.reread(func(theirs textfile.File) {
				sh.conflict(theirs.Text, func() { sh.load(theirs) }, func() { sh.saveFile(theirs) })
			})
		case err != nil:
			sh.fail(err)
		default:
			sh.file, sh.savedVersion = &d, version
		}
	})
}

// export writes a copy of the text to another file.
func (sh *sheet) export() {
	s := sh.screen
	write := func(d textfile.File) {
		sh.write(d, func(d textfile.File, _ int, err error) {
			s.env.Report(err)
			if err == nil {
				s.env.UI.Toast("Wrote " + d.Name() + ".")
			}
		})
	}
	s.askPath("Write a copy to a file", sh.snippet().Name, "Write", func(place Place, name string) {
		s.read(place, name, func(d textfile.File) {
			if d.Missing {
				write(d)
			} else {
				replace := widget.Action{Label: "Replace", Do: plain(func() { write(d) })}
				sh.confirmChange("Replace "+d.Name()+"?", "It keeps its mode, its owner and its line ends.", d.Text, replace)
			}
		})
	})
}
