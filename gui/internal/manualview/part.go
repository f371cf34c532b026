package manualview

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"regexp"

	"gioui.org/layout"
	"gioui.org/op/paint"
	giowidget "gioui.org/widget"

	"hearth/docs"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/knowledge/manual"
)

// part is a stretch of a page: either text or a screenshot.
type part struct {
	section int
	text    *markdown.View
	picture *giowidget.Image
}

// partsOf splits a page at its headings and screenshots. The screenshots are decoded in the background.
func partsOf(env *page.Env, from manual.Page) (parts []part) {
	pictureLine := regexp.MustCompile(`(?m)^!\[.*\]\((.*)\)$`)
	for i, section := range from.Sections {
		pictures := pictureLine.FindAllStringSubmatch(section.Text, -1)
		for n, text := range pictureLine.Split(section.Text, -1) {
			view := markdown.NewView(func() { env.Post(func(layout.Context) {}) })
			view.Append(text)
			view.Finish()
			parts = append(parts, part{section: i, text: view})
			if n < len(pictures) {
				parts = append(parts, part{section: i, picture: loadPicture(env, pictures[n][1])})
			}
		}
	}
	return parts
}

func loadPicture(env *page.Env, file string) *giowidget.Image {
	picture := &giowidget.Image{Fit: giowidget.ScaleDown}
	decode := func(context.Context) (image.Image, error) {
		data, err := docs.Pages.ReadFile(file)
		if err != nil {
			return nil, err
		}
		return png.Decode(bytes.NewReader(data))
	}
	page.Go(env, decode, func(decoded image.Image, err error) {
		env.Report(err)
		if err == nil {
			picture.Src = paint.NewImageOp(decoded)
		}
	})
	return picture
}

func (p part) rows() int {
	if p.picture != nil {
		return 1
	}
	return p.text.Len()
}

func (p part) layout(gtx layout.Context, ui *widget.UI, row int, style *markdown.Style) layout.Dimensions {
	if p.picture == nil {
		return p.text.Layout(gtx, ui, row, style)
	}
	if p.picture.Src.Size() == (image.Point{}) {
		return layout.Dimensions{}
	}
	gtx.Constraints.Min = image.Point{}
	return p.picture.Layout(gtx)
}
