package filepanel

import (
	"fmt"
	"image"
	"path"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/text"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// loadingDelay is how long a read may take before it is shown as loading, so that a normal refresh does not flicker.
const loadingDelay = 300 * time.Millisecond

// layout fills the constraints.
func (b *browser) layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	gtx.Constraints.Min = gtx.Constraints.Max
	slow := b.slow(gtx)
	iconButton(&b.up, theme.IconParent, "Folder above", "Backspace", b.whyNoParent())
	iconButton(&b.reload, theme.IconRefresh, "Refresh", "F5", "")
	reload := b.reload.Widget(ui)
	if slow {
		reload = func(gtx layout.Context) layout.Dimensions {
			return widget.Pad(6, 6).Layout(gtx, ui.Spinner("Reading the folder"))
		}
	}
	fields := []layout.Widget{widget.Row(4, layout.Rigid(b.up.Widget(ui)), layout.Flexed(1, b.path.Widget(ui)), layout.Rigid(reload))}
	if b.filtering {
		fields = append(fields, b.filter.Widget(ui))
	}
	return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(6)}.Layout(gtx,
		layout.Rigid(widget.Column(6, fields...)),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			b.list.Empty = b.emptyText(slow)
			dims := b.list.Layout(gtx, ui, len(b.rows), func(gtx layout.Context, i int) layout.Dimensions {
				return layoutRow(gtx, ui, b.rows[i])
			})
			if b.err != nil {
				b.layoutError(gtx, ui)
			}
			return dims
		}))
}

func (b *browser) slow(gtx layout.Context) bool {
	if !b.loading() {
		return false
	}
	if b.started.IsZero() {
		b.started = gtx.Now
	}
	due := b.started.Add(loadingDelay)
	if gtx.Now.Before(due) {
		gtx.Execute(op.InvalidateCmd{At: due})
		return false
	}
	return true
}

// iconButton sets up a button that Tab skips, because it has a shortcut.
func iconButton(b *widget.Button, icon theme.Icon, label, hint, disabled string) {
	b.Kind = widget.IconOnly
	b.NoFocus = true
	b.Icon = icon
	b.Label = label
	b.Hint = hint
	b.Disabled = disabled
}

func (b *browser) emptyText(slow bool) string {
	switch {
	case b.err != nil, b.listing.Dir == "" && !slow:
		return ""
	case b.listing.Dir == "":
		return "Reading the folder…"
	case b.filter.Text() != "":
		return "No name matches the filter."
	case b.foldersOnly:
		return "No folders in here. Download here, or go up with Backspace."
	case len(b.listing.Rows) > 0:
		return "Only hidden files are here. Ctrl+H shows them."
	case b.source.Name != "":
		return "This folder is empty. Drop files here, or press Ctrl+U, to upload them."
	}
	return "This folder is empty. Backspace goes up."
}

func (b *browser) layoutError(gtx layout.Context, ui *widget.UI) {
	b.again.Label = "Try again"
	b.again.Hint = "F5"
	b.again.NoFocus = true
	gtx.Constraints.Min = image.Point{}
	widget.Pad(8, 12).Layout(gtx, widget.Column(8,
		widget.Row(6, layout.Rigid(ui.Icon(theme.IconWarning, ui.Error)), layout.Rigid(ui.Label("Cannot show this folder").Bold().Layout)),
		ui.Label(widget.Sentence(b.err.Error())).In(ui.Dim).Lines(10).Layout,
		b.again.Widget(ui)))
}

func layoutRow(gtx layout.Context, ui *widget.UI, row *files.Row) layout.Dimensions {
	icon, fg, size := theme.IconFile, ui.Dim, ""
	if row.Folder {
		icon, fg = theme.IconFolder, ui.Link
	} else if !row.IsSpecial() {
		size = humanize.Bytes(uint64(row.Size))
	}
	if row.IsLink() {
		icon = theme.IconLink
	}
	detail := func(s string) widget.Label { return ui.Label(s).Sized(theme.TextCaption).In(ui.Dim).Lines(1) }
	return widget.Row(6,
		layout.Rigid(ui.Icon(icon, fg)),
		layout.Flexed(1, ui.Label(shortName(row.Name)).Lines(1).Layout),
		layout.Rigid(detail(size).Layout),
		layout.Rigid(widget.Width(40, detail(shortDate(row.Modified, gtx.Now)).Aligned(text.End).Layout)))(gtx)
}

// shortName bounds the text to shape, since a server can send a name of any length.
func shortName(name string) string { return files.Shown(name[:min(len(name), 255)]) }

// nameOfAll is the name of one file, or the number of several.
func nameOfAll(paths []string) string {
	if len(paths) == 1 {
		return shortName(path.Base(paths[0]))
	}
	return humanize.Comma(int64(len(paths))) + " items"
}

func shortDate(t, now time.Time) string {
	t = t.In(now.Location())
	switch {
	case t.Year() != now.Year():
		return t.Format("2006")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan")
	}
	return t.Format("15:04")
}

// describe gives the size and time of an entry in full.
func describe(e files.Entry) string {
	what := humanize.Bytes(uint64(e.Size))
	switch {
	case e.Mode.IsDir():
		what = "Folder"
	case e.IsLink():
		what = "Link"
	case e.IsSpecial():
		what = "Special file"
	}
	return fmt.Sprintf("%s · %s", what, e.Modified.Local().Format("2 Jan 2006, 15:04"))
}
