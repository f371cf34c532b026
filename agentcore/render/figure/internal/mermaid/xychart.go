package mermaid

import (
	"errors"
	"image/color"
	"math"
	"slices"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
	"hearth/agentcore/render/typeset"
)

// An xyChart is bars and lines over categories. Bars of several series are side by side.
type xyChart struct {
	titles     [2]string    // of the x and the y axis
	ranges     [2][]float64 // if stated
	categories []string
	series     []series
}

type series struct {
	name   string
	isBar  bool
	values []float64
}

var (
	xyStatement = pattern(`^(x-axis|y-axis|bar|line)\s*("[^"]*"|[^"\[]*?)\s*(?:\[(.*)\]|(-?[\d.]+)\s*-->\s*(-?[\d.]+))?$`)
	listItem    = pattern(`\s*"[^"]*"|[^,]+`)
)

func (c *xyChart) read(statement string) error {
	m := xyStatement().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	items := listItem().FindAllString(m[3], -1)
	if len(items) > maxItems || len(c.series) > 20 {
		return errors.New("is past the limit of 200 values in each of 20 series")
	}
	axis := slices.Index([]string{"x-axis", "y-axis"}, m[1])
	if axis == 0 {
		for _, item := range items {
			c.categories = append(c.categories, clean(item))
		}
		items = nil
	}
	if m[4] != "" {
		items = m[4:6]
	}
	var values []float64
	for _, item := range items {
		v, ok := number(item)
		if !ok {
			return errUnread
		}
		values = append(values, v)
	}
	switch {
	case axis >= 0 && (len(values) == 0 || len(values) == 2 && values[0] < values[1]):
		c.titles[axis], c.ranges[axis] = clean(m[2]), values
	case axis < 0 && len(values) > 0 && m[4] == "":
		c.series = append(c.series, series{clean(m[2]), m[1] == "bar", values})
	default:
		return errUnread
	}
	return nil
}

const plotHeight = 220.0

// A plot maps a chart's values to places. Its origin is at the bottom left.
type plot struct{ low, high, step, column float64 }

func (p plot) at(i int, v float64) scene.Point {
	return scene.Pt((float64(i)+0.5)*p.column, -plotHeight*(v-p.low)/(p.high-p.low))
}

// scale returns a range that holds all values, and zero unless the chart states another.
func (c *xyChart) scale() (p plot) {
	all := slices.Clone(c.ranges[1])
	if all == nil {
		all = []float64{0}
	}
	for _, s := range c.series {
		all = append(all, s.values...)
	}
	p.low, p.high = slices.Min(all), slices.Max(all)
	p.high = max(p.high, p.low+1e-6*max(math.Abs(p.low), 1))
	p.step = math.Pow(10, math.Floor(math.Log10((p.high-p.low)/6)))
	for _, k := range []float64{2, 2.5, 2} {
		if (p.high-p.low)/p.step > 6 {
			p.step *= k
		}
	}
	p.low, p.high = math.Floor(p.low/p.step)*p.step, math.Ceil(p.high/p.step)*p.step
	return p
}

// names returns what is under each column.
func (c *xyChart) names(count int) []string {
	if c.categories != nil {
		return c.categories
	}
	names := make([]string, count)
	for i := range names {
		v := float64(i + 1)
		if r := c.ranges[0]; r != nil {
			v = r[0] + (r[1]-r[0])*float64(i)/float64(max(count-1, 1))
		}
		names[i] = formatNumber(math.Round(v*100) / 100)
	}
	return names
}

func (c *xyChart) draw(s *scene.Scene) error {
	if len(c.series) == 0 {
		return errEmpty
	}
	names, p := c.names(len(c.series[0].values)), c.scale()
	if slices.ContainsFunc(c.series, func(s series) bool { return len(s.values) != len(names) }) {
		return errors.New("its series do not all have one value for each place on the x axis")
	}
	p.column = 440 / float64(len(names))
	labels, below := make([]scene.Label, len(names)), 0.0
	for i, name := range names {
		labels[i] = s.Label(typeset.Span{Text: name, Size: smallSize}, 90)
		p.column, below = max(p.column, labels[i].Size.X+10), max(below, labels[i].Size.Y+8)
	}
	width := p.column * float64(len(names))
	for v := p.low; v < p.high+p.step/2; v += p.step {
		y, l := p.at(0, v).Y, text(s, formatNumber(math.Round(v/p.step)*p.step+0), smallSize-1)
		s.Stroke(scene.Lines(0, y, width, y), gridColour(s), 1)
		writeFrom(s, l, -8-l.Size.X, y, s.Dim)
	}
	for i, l := range labels {
		s.Write(l, scene.Pt(p.at(i, 0).X, 8+l.Size.Y/2), s.Text)
	}
	xTitle, yTitle := text(s, c.titles[0], smallSize), text(s, c.titles[1], smallSize)
	s.Write(xTitle, scene.Pt(width/2, below+4+xTitle.Size.Y/2), s.Dim)
	writeFrom(s, yTitle, -8, -plotHeight-10-yTitle.Size.Y/2, s.Dim)
	c.paintSeries(s, p)
	y := -plotHeight
	for i, series := range c.series {
		if l := text(s, series.name, smallSize); strings.TrimSpace(series.name) != "" {
			s.Paint(scene.Rect(scene.Pt(width+14, y+l.Size.Y/2-5), scene.Pt(10, 10), 2), seriesColour(i))
			writeFrom(s, l, width+30, y+l.Size.Y/2, s.Text)
			y += l.Size.Y + 4
		}
	}
	return nil
}

func (c *xyChart) paintSeries(s *scene.Scene, p plot) {
	var bars []int
	for i, series := range c.series {
		if series.isBar {
			bars = append(bars, i)
		}
	}
	for place, k := range bars {
		width := 0.7 * p.column / float64(len(bars))
		for i, v := range c.series[k].values {
			top, base := p.at(i, v), p.at(i, min(max(0, p.low), p.high))
			left := top.X - 0.35*p.column + float64(place)*width
			s.Paint(scene.Rect(scene.Pt(left, min(top.Y, base.Y)), scene.Pt(width, math.Abs(top.Y-base.Y)), 0), seriesColour(k))
		}
	}
	for k, series := range c.series {
		if !series.isBar {
			p.line(s, series.values, seriesColour(k))
		}
	}
}

func (p plot) line(s *scene.Scene, values []float64, c color.NRGBA) {
	path := scene.Path{}.Move(p.at(0, values[0]))
	for i, v := range values {
		path = path.Line(p.at(i, v))
		s.Paint(scene.Ellipse(p.at(i, v), 3, 3), c)
	}
	s.Stroke(path, c, 2)
}
