package raster

import (
	"image"

	"hearth/vt"
)

// sample says where one screen row or column samples the picture: between first and second, with a weight of share/256 for second.
type sample struct {
	first, second int
	share         uint64
}

// sampleAt maps position at, within a target of the given length, to the source from one pixel to another.
func sampleAt(at, length, from, to int) sample {
	position := max(0, (2*at+1)*(to-from)*128/length-128)
	first := from + position/256
	return sample{min(first, to-1), min(first+1, to-1), uint64(position % 256)}
}

// levelFor returns the smallest mipmap level of a picture that still has the span's detail, and the span's source rectangle in it.
func levelFor(span *vt.PictureSpan) (*image.RGBA, image.Rectangle) {
	levels, source := span.Picture.Levels, span.Source
	for len(levels) > 1 && source.Dx() >= 2*span.Target.Dx() && source.Dy() >= 2*span.Target.Dy() {
		levels = levels[1:]
		source = image.Rectangle{Min: source.Min.Div(2), Max: source.Max.Add(image.Pt(1, 1)).Div(2)}
	}
	return levels[0], source
}

// drawPicture blends a span into its row.
func (p *Painter) drawPicture(row surface, span *vt.PictureSpan) {
	target := span.Target
	area := target.Intersect(image.Rect(span.From*p.Cell.X, 0, min(span.To*p.Cell.X, row.width), p.Cell.Y))
	if area.Empty() {
		return
	}
	level, source := levelFor(span)
	pixels, stride := pixelsOf(level), level.Rect.Dx()
	if source.Size() == target.Size() {
		corner := area.Min.Sub(target.Min).Add(source.Min)
		for y := range area.Dy() {
			to := row.pixels[(area.Min.Y+y)*row.width:][area.Min.X:area.Max.X]
			for x, color := range pixels[(corner.Y+y)*stride+corner.X:][:len(to)] {
				to[x] = color.over(to[x])
			}
		}
		return
	}
	p.samples = p.samples[:0]
	for x := area.Min.X; x < area.Max.X; x++ {
		p.samples = append(p.samples, sampleAt(x-target.Min.X, target.Dx(), source.Min.X, source.Max.X))
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rows := sampleAt(y-target.Min.Y, target.Dy(), source.Min.Y, source.Max.Y)
		upper, lower := pixels[rows.first*stride:], pixels[rows.second*stride:]
		to := row.pixels[y*row.width:][area.Min.X:area.Max.X]
		for x, columns := range p.samples {
			above := upper[columns.first].blend(upper[columns.second].spread(), columns.share)
			below := lower[columns.first].blend(lower[columns.second].spread(), columns.share)
			to[x] = above.blend(below.spread(), rows.share).over(to[x])
		}
	}
}

// over puts p, whose colours are multiplied by its alpha, over an opaque pixel.
func (p pixel) over(under pixel) pixel {
	alpha := uint8(p >> 24)
	if alpha == 0xff {
		return p
	}
	return p + under.blend(0, uint64(exactCover(alpha))) | 0xff<<24
}
