package filepanel

import (
	"cmp"
	"fmt"
	"image"
	"path"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"github.com/dustin/go-humanize"

	"hearth/gui/internal/drop"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/files"
)

// Layout draws the panel, filling the constraints.
func (p *Panel) Layout(gtx layout.Context, ui *widget.UI) layout.Dimensions {
	p.ui, p.drawn = ui, true
	p.input(gtx)
	size := gtx.Constraints.Max
	gtx.Constraints.Min = size
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	theme.Fill(gtx.Ops, image.Rectangle{Max: size}, ui.Panel)
	event.Op(gtx.Ops, p)
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(p.layoutHeader),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
			return layout.Inset{Left: 8, Right: 8, Bottom: 4}.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
				return p.browser.layout(gtx, ui)
			})
		}),
		layout.Rigid(p.layoutSelection),
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, size.Y*2/5)
			return p.layoutJobs(gtx)
		}))
	return layout.Dimensions{Size: size}
}

func (p *Panel) input(gtx layout.Context) {
	b := p.browser
	filters := []event.Filter{pointer.Filter{Target: p, Kinds: pointer.Press}, drop.Filter(p)}
	for _, tag := range p.tags() {
		filters = append(filters, key.Filter{Focus: tag, Name: key.NameEscape})
	}
	for e, ok := gtx.Event(filters...); ok; e, ok = gtx.Event(filters...) {
		dropped, isDrop := drop.Items(e)
		switch press, isKey := e.(key.Event); {
		case isDrop:
			p.takeDrop(dropped)
		case !isKey && !p.Focused(gtx):
			b.list.Focus(gtx)
		case !isKey || press.State != key.Press:
		case gtx.Focused(b.path.Tag()):
			b.list.Focus(gtx)
		case b.filtering:
			b.endFilter()
			b.show(b.listing, b.err, "")
			b.list.Focus(gtx)
		default:
			gtx.Execute(key.FocusCmd{Tag: p.ui.Home})
		}
	}
	b.update(gtx, func(e key.Event) { p.press(gtx, e) })
	if p.upload.Clicked(gtx) {
		p.pickUpload()
	}
	if p.receive.Clicked(gtx) {
		p.pickDownload()
	}
}

// takeDrop copies files of this computer into the folder that shows.
func (p *Panel) takeDrop(items []drop.Item) {
	var paths []string
	for _, item := range items {
		if item.Path != "" {
			paths = append(paths, path.Clean(item.Path))
		}
	}
	if len(paths) < len(items) {
		p.ui.ToastError("Only files of this computer can be dropped here.")
	}
	if whyNot := p.whyNoFolder(); whyNot != "" {
		p.ui.ToastError(whyNot + ".")
	} else if len(paths) > 0 {
		p.start(task{kind: uploading, source: p.browser.source, from: paths, into: p.browser.listing.Dir})
	}
}

func (p *Panel) layoutHeader(gtx layout.Context) layout.Dimensions {
	ui, host := p.ui, p.browser.source.Name
	row := []layout.FlexChild{layout.Flexed(1, ui.Label(cmp.Or(files.Shown(host), "This computer")).Bold().Lines(1).Layout)}
	if host != "" {
		iconButton(&p.upload, theme.IconUpload, "Upload", "Ctrl+U", p.whyNoUpload())
		iconButton(&p.receive, theme.IconDownload, "Download", "Ctrl+D", p.whyNoDownload())
		row = append(row, layout.Rigid(p.upload.Widget(ui)), layout.Rigid(p.receive.Widget(ui)))
	}
	iconButton(&p.more, theme.IconMore, "More", "Shift+F10", "")
	row = append(row, layout.Rigid(func(gtx layout.Context) layout.Dimensions {
		clicked := p.more.Clicked(gtx)
		dims := p.more.Layout(gtx, ui)
		if clicked {
			ui.OpenMenu(gtx, image.Rectangle{Max: dims.Size}, p.menu()...)
		}
		return dims
	}))
	return layout.Inset{Left: 16, Right: 8, Top: 6, Bottom: 4}.Layout(gtx, widget.Row(0, row...))
}

// layoutSelection shows the details of the selected file, which do not fit in its row.
func (p *Panel) layoutSelection(gtx layout.Context) layout.Dimensions {
	ui, row := p.ui, p.browser.selected()
	if row == nil {
		return layout.Dimensions{}
	}
	small := func(s string) widget.Label { return ui.Label(s).Sized(theme.TextCaption).In(ui.Dim).Lines(1) }
	place := fmt.Sprintf("%s of %s", humanize.Comma(int64(p.browser.list.Selected()+1)), humanize.Comma(int64(len(p.browser.rows))))
	if marked := len(p.browser.list.Marked); marked > 0 {
		place = humanize.Comma(int64(marked)) + " selected"
	}
	return widget.Column(0, ui.Rule, func(gtx layout.Context) layout.Dimensions {
		mode := small(row.Mode.Perm().String()[1:]).Mono()
		return widget.Pad(16, 6).Layout(gtx, widget.Column(2,
			widget.Row(8, layout.Flexed(1, small(shortName(row.Name)).In(ui.Text).Layout), layout.Rigid(small(place).Layout)),
			widget.Row(8, layout.Flexed(1, small(describe(row.Entry)).Layout), layout.Rigid(mode.Layout))))
	})(gtx)
}
