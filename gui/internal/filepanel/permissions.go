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

// permissions is the dialog that sets the mode of files. Its switches and its octal field are kept in sync.
type permissions struct {
	switches [9]widget.Switch // from the owner's read bit down
	octal    widget.Field
	// mixed says that the files' modes differ. Then the number is empty until one is typed, and only the switched bits change.
	mixed    bool
	switched fs.FileMode
}

// newPermissions returns the dialog, with the permissions that all rows share turned on.
func newPermissions(rows []*files.Row) *permissions {
	const placeholder = "They differ. Type a mode for all, or switch single rights"
	form := &permissions{octal: widget.Field{Label: "Mode", Mono: true, Placeholder: placeholder}}
	common := fs.ModePerm
	for _, row := range rows {
		form.mixed = form.mixed || row.IsLink() || row.Mode.Perm() != rows[0].Mode.Perm()
		if row.IsLink() { // a link's own mode has no meaning
			common = 0
		}
		common &= row.Mode
	}
	form.setSwitches(common)
	if !form.mixed {
		form.octal.SetText(fmt.Sprintf("%03o", common))
		form.octal.SelectAll()
	}
	return form
}

func (p *Panel) askPermissions() {
	b := p.browser
	source, dir, paths, rows := b.source, b.listing.Dir, b.chosenPaths(), b.chosen()
	form := newPermissions(rows)
	d := &widget.Dialog{Title: "Permissions of " + nameOfAll(paths), Default: "Apply", Focus: form.octal.Tag()}
	d.Body = func(gtx layout.Context) layout.Dimensions { return form.layout(gtx, p.ui) }
	apply := func(layout.Context) {
		mode, mask, err := form.change()
		if err != nil {
			form.octal.Error = widget.Sentence(err.Error())
			return
		}
		d.Close()
		work := func(ctx context.Context) error {
			return source.use(ctx, func(fsys files.FS) error { return chmodAll(fsys, paths, mode, mask) })
		}
		future.Do(p.ctx, p.queue, work, func(err error) {
			p.changed(source.Name, dir, "")
			if err != nil {
				p.ui.ToastError(widget.Sentence(err.Error()))
			}
		})
	}
	d.Actions = []widget.Action{{Label: "Cancel"}, {Label: "Apply", KeepOpen: true, Do: apply}}
	d.Open(p.ui)
}

// chmodAll changes only the bits of mask. It goes on past a failure, and returns the first.
func chmodAll(fsys files.FS, paths []string, mode, mask fs.FileMode) (first error) {
	for _, name := range paths {
		old, err := fsys.Stat(name)
		if err == nil {
			err = fsys.Chmod(name, old.Mode&(specialBits|fs.ModePerm)&^mask|mode&mask)
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// change returns the new mode, and the mask of the bits to change.
func (f *permissions) change() (mode, mask fs.FileMode, err error) {
	if f.switchesOnly() {
		return f.switchedOn(), f.switched, nil
	}
	mode, err = f.mode()
	return mode, fs.ModePerm, err
}

func (f *permissions) switchesOnly() bool { return f.mixed && strings.TrimSpace(f.octal.Text()) == "" }

func (f *permissions) switchedOn() (mode fs.FileMode) {
	for i := range f.switches {
		if f.switches[i].On {
			mode |= 0o400 >> i
		}
	}
	return mode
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
	for i := range f.switches {
		if !f.switches[i].Changed(gtx) {
			continue
		}
		f.switched |= 0o400 >> i
		if !f.switchesOnly() {
			f.octal.Error = ""
			f.octal.SetText(fmt.Sprintf("%03o", f.switchedOn()))
		}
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
