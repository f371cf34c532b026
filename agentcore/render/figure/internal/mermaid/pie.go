package mermaid

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

type pie struct {
	labels   []string
	values   []float64
	showData bool
}

var pieSlice = pattern(`^("[^"]*"|'[^']*'|[^:]+?)\s*:\s*([\d.]+)%?$`)

func (p *pie) read(statement string) error {
	if statement == "showData" {
		p.showData = true
		return nil
	}
	m := pieSlice().FindStringSubmatch(statement)
	if m == nil {
		return errUnread
	}
	value, ok := number(m[2])
	if !ok {
		return errUnread
	}
	p.labels, p.values = append(p.labels, clean(strings.Trim(m[1], "'"))), append(p.values, value)
	if len(p.values) > maxItems {
		return errTooManyItems
	}
	return nil
}

func (p *pie) draw(s *scene.Scene) error {
	const radius, swatch = 100.0, 12.0
	total, height := 0.0, 0.0
	for _, v := range p.values {
		total += v
	}
	if total == 0 {
		return errors.New("the pie has no slice")
	}
	legend := make([]scene.Label, len(p.values))
	for i, v := range p.values {
		share := strings.TrimSuffix(fmt.Sprintf("%.1f", 100*v/total), ".0") + "%"
		if p.showData {
			share = formatNumber(v) + " (" + share + ")"
		}
		legend[i] = text(s, p.labels[i]+": "+share, textSize)
		height += legend[i].Size.Y + 5
	}
	angle, y := -math.Pi/2, -height/2
	for i, v := range p.values {
		sweep, c := 2*math.Pi*v/total, seriesColour(i)
		start := scene.Rotate(angle).Apply(scene.Pt(radius, 0))
		slice := scene.Lines(0, 0).Line(start).Arc(scene.Scale(radius, radius), angle, sweep).Close()
		s.Paint(slice, c)
		if v < total {
			s.Stroke(slice, s.Paper, 1.5)
		}
		if v/total >= 0.08 { // a thinner slice has no room for it
			share := text(s, fmt.Sprintf("%.0f%%", 100*v/total), smallSize)
			s.Write(share, scene.Rotate(angle+sweep/2).Apply(scene.Pt(0.72*radius, 0)), look{}.textColor(s, c))
		}
		middle := y + legend[i].Size.Y/2
		s.Paint(scene.Rect(scene.Pt(radius+28, middle-swatch/2), scene.Pt(swatch, swatch), 2), c)
		writeFrom(s, legend[i], radius+36+swatch, middle, s.Text)
		angle, y = angle+sweep, y+legend[i].Size.Y+5
	}
	return nil
}
