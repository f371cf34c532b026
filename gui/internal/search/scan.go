package search

import (
	"context"
	"regexp"
	"slices"

	"hearth/vt"
)

// rowsPerStep keeps each hold of the pane's lock to a millisecond or two.
const rowsPerStep = 500

// Terminal lends out a terminal under its lock.
type Terminal interface{ With(func(*vt.Terminal)) }

// walk hands over the matches of one stretch of rows after another, upwards
// (step -1) or downwards (step 1) from a row, until visit returns false.
func walk(ctx context.Context, pane Terminal, pattern *regexp.Regexp, row, step int, visit func([]vt.Range) bool) {
	var matches []vt.Range
	for more := true; more && ctx.Err() == nil; {
		pane.With(func(term *vt.Terminal) {
			first, end := term.Lines()
			row = max(first, min(row, end-1))
			from, to := term.SearchStart(row), row+rowsPerStep
			if step < 0 {
				from, to = row+1-rowsPerStep, row+1
			}
			matches = term.Find(matches[:0], pattern, from, to)
			if row, more = to, to < end; step < 0 {
				row, more = from-1, from > first
			}
			for more && step > 0 && term.SearchStart(row) < row { // that line has been searched
				row++
				more = row < end
			}
		})
		if step < 0 {
			slices.Reverse(matches)
		}
		more = visit(matches) && more
	}
}

const beyond = 1 << 60

// nearest is the first match that starts past from in a direction, going
// round at the end.
func nearest(ctx context.Context, pane Terminal, pattern *regexp.Regexp, from vt.Point, step int) (found vt.Range, ok bool) {
	for _, from := range []vt.Point{from, {Line: -step * beyond}} {
		walk(ctx, pane, pattern, from.Line, step, func(matches []vt.Range) bool {
			i := slices.IndexFunc(matches, func(m vt.Range) bool { return m.Start != from && m.Start.Before(from) == (step < 0) })
			if i >= 0 {
				found, ok = matches[i], true
			}
			return !ok
		})
		if ok {
			break
		}
	}
	return found, ok
}

// count returns a match's place, counted from the newest, and the total.
func count(ctx context.Context, pane Terminal, pattern *regexp.Regexp, current vt.Range) (place, total int) {
	walk(ctx, pane, pattern, beyond, -1, func(matches []vt.Range) bool {
		for _, m := range matches {
			if total++; !m.Start.Before(current.Start) {
				place = total
			}
		}
		return true
	})
	return place, total
}
