package mermaid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/agentcore/render/figure/internal/scene"
)

const ganttWidth = 440.0

// A timeAxis maps the times of a chart to its width.
type timeAxis struct{ from, to time.Time }

func (a timeAxis) x(at time.Time) float64 {
	return ganttWidth * float64(at.Sub(a.from)) / float64(a.to.Sub(a.from))
}

func (g *gantt) draw(s *scene.Scene) error {
	if len(g.tasks) == 0 {
		return errEmpty
	}
	if err := g.schedule(); err != nil {
		return err
	}
	axis := timeAxis{
		slices.MinFunc(g.tasks, func(a, b *task) int { return a.start.Compare(b.start) }).start,
		slices.MaxFunc(g.tasks, func(a, b *task) int { return a.shownEnd.Compare(b.shownEnd) }).shownEnd,
	}
	if !axis.to.After(axis.from) {
		axis.to = axis.from.Add(day)
	} else if axis.to.Sub(axis.from) > 250*365*day {
		return errors.New("it spans over 250 years")
	}
	y, section, sections := 0.0, "", 0
	for _, t := range g.tasks {
		if t.section != section {
			section = t.section
			l := heading(s, section)
			s.Stroke(scene.Lines(0, y, ganttWidth, y), gridColour(s), 1)
			writeFrom(s, l, -16-l.Size.X, y+5+l.Size.Y/2, scene.Legible(seriesColour(sections), s.Paper, textContrast))
			y += l.Size.Y + 7
			sections++
		}
		y += t.paint(s, axis, y, max(sections-1, 0))
	}
	bars := s.Shapes
	s.Shapes = nil
	g.paintAxis(s, axis, y+4)
	s.Shapes = append(s.Shapes, bars...)
	return nil
}

// paint draws a task's row from y down, and returns its height. What is done is hollow, and what is critical has a frame.
func (t *task) paint(s *scene.Scene, axis timeAxis, y float64, section int) float64 {
	l := text(s, t.label, textSize)
	height := max(l.Size.Y, 16) + 8
	middle, left, right := y+height/2, axis.x(t.start), axis.x(t.shownEnd)
	writeFrom(s, l, -16-l.Size.X, middle, s.Text)
	shape := scene.Rect(scene.Pt(left, middle-8), scene.Pt(max(right-left, 2), 16), 3)
	if x := (left + right) / 2; slices.Contains(t.tags, "milestone") {
		shape = scene.Lines(x, middle-8, x+8, middle, x, middle+8, x-8, middle).Close()
	}
	fill, line, width := seriesColour(section), seriesColour(section), 1.0
	if slices.Contains(t.tags, "done") {
		fill = scene.Mix(s.Paper, fill, 0.22)
	}
	if slices.Contains(t.tags, "active") {
		line, width = s.Text, 2
	}
	if slices.Contains(t.tags, "crit") {
		line, width = scene.ParseColour("#e02020"), 2.5
	}
	s.Paint(shape, fill)
	s.Stroke(shape, line, width)
	return height
}

func (g *gantt) paintAxis(s *scene.Scene, axis timeAxis, height float64) {
	if len(g.excludes) > 0 && axis.to.Sub(axis.from) <= 120*day {
		for at := axis.from.Truncate(day); at.Before(axis.to); at = at.Add(day) {
			if left := max(axis.x(at), 0); g.isOff(at) {
				size := scene.Pt(min(axis.x(at.Add(day)), ganttWidth)-left, height)
				s.Paint(scene.Rect(scene.Pt(left, 0), size, 0), s.Fill)
			}
		}
	}
	ticks, format := axis.ticks()
	free, last := -ganttWidth, ""
	for _, at := range ticks {
		x, label := axis.x(at), strftime(cmp.Or(g.axisFormat, format), at)
		if g.counts() && g.axisFormat == "" && at.Year() == 1970 {
			label = formatNumber(float64(at.UnixMilli()) / 1000)
		}
		s.Stroke(scene.Lines(x, 0, x, height), gridColour(s), 1)
		if l := text(s, label, smallSize-1); x-l.Size.X/2 >= free && label != last {
			s.Write(l, scene.Pt(x, height+4+l.Size.Y/2), s.Dim)
			free, last = x+l.Size.X/2+8, label
		}
	}
}

// ticks returns up to ten round times, and a format that tells them apart.
func (a timeAxis) ticks() (ticks []time.Time, format string) {
	const most = 9
	span := a.to.Sub(a.from)
	steps := []time.Duration{
		time.Millisecond, 10 * time.Millisecond, 50 * time.Millisecond, 200 * time.Millisecond,
		time.Second, 2 * time.Second, 5 * time.Second,
		10 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour,
		6 * time.Hour, day, 2 * day, 7 * day, 14 * day,
	}
	if i := slices.IndexFunc(steps, func(step time.Duration) bool { return span/step <= most }); i >= 0 {
		for at := a.from.Add(steps[i] - 1).Truncate(steps[i]); !at.After(a.to); at = at.Add(steps[i]) {
			ticks = append(ticks, at)
		}
		switch {
		case steps[i] < time.Second:
			return ticks, "%S.%L"
		case steps[i] < time.Minute:
			return ticks, "%H:%M:%S"
		case steps[i] >= day || a.from.Year() > 0 && a.from.Equal(a.from.Truncate(day)) && a.to.Equal(a.to.Truncate(day)):
			return ticks, "%Y-%m-%d"
		}
		return ticks, "%H:%M"
	}
	months := int(span/(30*day*most)) + 1
	format = "%b %Y"
	if months > 6 {
		months, format = (months+11)/12*12, "%Y"
	}
	for at := time.Date(a.from.Year(), 1, 1, 0, 0, 0, 0, time.UTC); !at.After(a.to); at = at.AddDate(0, months, 0) {
		if !at.Before(a.from) {
			ticks = append(ticks, at)
		}
	}
	return ticks, format
}

var (
	strftimeField   = pattern(`%-?[a-zA-Z%]`)
	strftimeLayouts = map[byte]string{
		'Y': "2006", 'y': "06", 'm': "01", 'd': "02", 'e': "2", 'b': "Jan", 'B': "January", 'a': "Mon", 'A': "Monday", 'H': "15", 'I': "03",
		'M': "04", 'S': "05", 'p': "PM", 'j': "002", 'x': "01/02/2006", 'X': "15:04:05", '%': "%",
	}
)

// strftime writes a time in the notation of axisFormat.
func strftime(format string, at time.Time) string {
	return strftimeField().ReplaceAllStringFunc(strings.Trim(format, `"`), func(field string) string {
		switch letter := field[len(field)-1]; letter {
		case 's':
			return strconv.FormatInt(at.Unix(), 10)
		case 'L':
			return fmt.Sprintf("%03d", at.Nanosecond()/1e6)
		case 'q':
			return strconv.Itoa((int(at.Month()) + 2) / 3)
		case 'V':
			_, week := at.ISOWeek()
			return strconv.Itoa(week)
		case 'U', 'W': // weeks that start on Sunday, and on Monday
			return strconv.Itoa((at.YearDay() + 6 - (int(at.Weekday())+6*btoi(letter == 'W'))%7) / 7)
		default:
			return cmp.Or(at.Format(strftimeLayouts[letter]), field)
		}
	})
}
