package filepanel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

const specialBits = fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// permissions is the dialog that sets the mode of files. Its switches and its number say the same.
type permissions struct {
	switches [9]widget.Switch // from the owner's read bit down
	octal    widget.Field
}

func (p *Panel) askPermissions() {
	b := p.browser
	source, dir, paths, rows := b.source, b.listing.Dir, b.chosenPaths(), b.chosen()
	form := &permissions{octal: widget.Field{Label: "Mode", Mono: true}}
	if !rows[0].IsLink() { // whose own mode says nothing
		form.octal.SetText(fmt.Sprintf("%03o", rows[0].Mode.Perm()))
		form.octal.SelectAll()
		form.setSwitches(rows[0].Mode)
	}
	d := &widget.Dialog{Title: "Permissions of " + nameOfAll(paths), Default: "Apply", Focus: form.octal.Tag()}
	d.Body = func(gtx layout.Context) layout.Dimensions { return form.layout(gtx, p.ui) }
	apply := func(layout.Context) {
		mode, err := form.mode()
		if err != nil {
			form.octal.Error = widget.Sentence(err.Error())
			return
		}
		d.Close()
		work := func(ctx context.Context) error {
			return source.use(ctx, func(fsys files.FS) error { return chmodAll(fsys, paths, mode) })
		}
		future.Do(p.ctx, p.queue, work, func(err error) {
			if p.changed(source.Name, dir, ""); err != nil {
				p.ui.ToastError(widget.Sentence(err.Error()))
			}
		})
	}
	d.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Apply", KeepOpen: true, Do: apply}}
	d.Open(p.ui)
}

// chmodAll leaves the setuid, setgid and sticky bits as they are. It goes on past a failure, and returns the first.
func chmodAll(fsys files.FS, paths []string, mode fs.FileMode) (first error) {
	for _, name := range paths {
		old, err := fsys.Stat(name)
		if err == nil {
			err = fsys.Chmod(name, old.Mode&specialBits|mode)
		}
		if first == nil {
			first = err
		}
	}
	return first
}

func (f *permissions) mode() (fs.FileMode, error) {
	text := strings.TrimSpace(f.octal.Text())
	number, err := strconv.ParseUint(text, 8, 9)
	if err != nil || len(text) < 3 {
		return 0, errors.New("use three digits from 0 to 7, such as 644")
	}
	return fs.FileMode(number), nil
}

func (f *permissions) setSwitches(mode fs.FileMode) {
	for i := range f.switches {
		f.switches[i].On = mode&(0o400>>i) != 0
	}
}

func (f *permissions) update(gtx layout.Context) {
	if f.octal.Changed(gtx) {
		f.octal.Error = ""
		if mode, err := f.mode(); err == nil {
			f.setSwitches(mode)
		}
	}
	mode, switched := 0, false
	for i := range f.switches {
		switched = f.switches[i].Changed(gtx) || switched
		if f.switches[i].On {
			mode |= 0o400 >> i
		}
	}
	if switched {
		f.octal.Error = ""
		f.octal.SetText(fmt.Sprintf("%03o", mode))
	}
}

func (f *permissions) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	f.update(gtx)
	cell := func(content layout.Widget) layout.FlexChild {
		return layout.Flexed(1, widget.Row(0, layout.Rigid(content)))
	}
	rights := []string{"Read", "Write", "Run or enter"}
	heading := []layout.FlexChild{widget.Spring()}
	for _, right := range rights {
		heading = append(heading, cell(ui.Label(right).In(ui.Dim).Lines(1).Layout))
	}
	rows := []layout.Widget{f.octal.Widget(ui), widget.Row(8, heading...)}
	for i, who := range []string{"Owner", "Group", "Others"} {
		row := []layout.FlexChild{cell(ui.Label(who).Layout)}
		for j, right := range rights {
			s := &f.switches[3*i+j]
			s.Label = who + ": " + right
			row = append(row, cell(s.Widget(ui)))
		}
		rows = append(rows, widget.Row(8, row...))
	}
	return widget.Column(8, rows...)(gtx)
}
