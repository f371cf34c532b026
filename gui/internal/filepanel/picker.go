package filepanel

import (
	"path"

	"gioui.org/io/key"
	"gioui.org/layout"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// picker is a dialog that browses this computer: for a file or folder to
// upload, or with foldersOnly for the folder to download into.
type picker struct {
	*browser
	title, text    string
	take           func(names []string)
	modal          widget.Modal
	cancel, accept widget.Button
	pending        bool // the user accepted while a folder was being read
}

func (p *Panel) pickUpload() {
	source, dir := p.browser.source, p.browser.listing.Dir
	k := &picker{title: "Upload to " + machineName(source), text: "Choose files or folders to put in " + files.Shown(dir) + ".",
		take: func(names []string) {
			p.uploadDir = path.Dir(names[0])
			p.start(task{kind: uploading, source: source, from: names, into: dir})
		}}
	k.accept.Label = "Upload"
	k.open(p, false)
	k.goTo(p.uploadDir, "")
}

func (p *Panel) pickDownload() {
	source, names := p.browser.source, p.browser.chosenPaths()
	k := &picker{title: "Download " + nameOfAll(names), text: "Open the folder of this computer to put it in.",
		take: func(dirs []string) {
			p.downloadDir = dirs[0]
			p.start(task{kind: downloading, source: source, from: names, into: dirs[0]})
		}}
	k.accept.Label = "Download here"
	k.open(p, true)
	if p.downloadDir == "" {
		k.fallback = "~"
		k.goTo("~/Downloads", "")
		return
	}
	k.goTo(p.downloadDir, "")
}

func (k *picker) open(p *Panel, foldersOnly bool) {
	k.browser = newBrowser(p.ctx, p.queue, "This computer")
	k.list.Multiple = !foldersOnly
	k.source = thisComputer
	k.foldersOnly = foldersOnly
	k.hidden = p.browser.hidden
	k.list.Keys = append(k.list.Keys, key.Filter{Name: key.NameReturn, Required: key.ModShortcut},
		key.Filter{Name: key.NameEnter, Required: key.ModShortcut})
	k.cancel.Label = "Cancel"
	k.accept.Kind = widget.Accent
	k.accept.Hint = "Ctrl+Enter"
	content := func(gtx layout.Context) layout.Dimensions { return k.layout(gtx, p.ui) }
	k.modal = widget.Modal{Width: 520, Focus: k.list.Tag(), Content: content}
	k.modal.Open(p.ui)
}

// choice returns the paths that accepting would choose, or the reason why there are none.
func (k *picker) choice() (names []string, whyNot string) {
	switch {
	case k.err != nil || k.listing.Dir == "":
		return nil, "No folder is shown"
	case k.foldersOnly:
		return []string{k.listing.Dir}, ""
	case k.selected() == nil:
		return nil, "No file is selected"
	}
	return k.chosenPaths(), ""
}

func (k *picker) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	k.pending = k.accept.Clicked(gtx) || k.pending
	k.update(gtx, func(key.Event) { k.pending = true })
	names, whyNot := k.choice()
	if k.cancel.Clicked(gtx) {
		k.modal.Close()
	} else if k.pending && !k.loading() {
		k.pending = false
		if whyNot == "" {
			k.modal.Close()
			k.take(names)
		}
	}
	k.accept.Disabled = whyNot
	gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(460))
	gtx.Constraints.Min = gtx.Constraints.Max
	return widget.Pad(20, 16).Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		title := ui.Label(k.title).Sized(theme.TextHeading).Bold().Lines(1)
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(12)}.Layout(gtx,
			layout.Rigid(widget.Column(4, title.Layout, ui.Label(k.text).In(ui.Dim).Lines(2).Layout)),
			layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return k.browser.layout(gtx, ui) }),
			layout.Rigid(widget.Row(8, widget.Spring(), layout.Rigid(k.cancel.Widget(ui)), layout.Rigid(k.accept.Widget(ui)))))
	})
}
