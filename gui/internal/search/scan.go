package search

import (
	"context"
	"regexp"
	"slices"

	"hearth/vt"
)

// rowsPerStep keeps each hold of the pane's lock to a millisecond or two.
const rowsPerStep = 500

// Terminal gives access to a terminal under its lock.
type Terminal interface{ With(func(*vt.Terminal)) }

// query is a pattern, and where to look for it.
type query struct {
	pattern *regexp.Regexp
	// command is the ID of the one whose output is searched, or 0 for all text.
	command int
}

// Compile reads a query as the bar does. It returns nil for one that is empty or too long.
func Compile(text string) *regexp.Regexp {
	pattern, _ := compile(text, false)
	return pattern
}

// Nearest returns the first match past a point, upwards (step -1) or downwards (step 1). It wraps around, and may block.
func Nearest(ctx context.Context, pane Terminal, pattern *regexp.Regexp, from vt.Point, step int) (found vt.Range, ok bool) {
	return nearest(ctx, pane, query{pattern: pattern}, from, step)
}

// walk calls visit with the matches of each batch of rows, upwards (step -1) or downwards (step 1) from a row, until visit returns false.
func walk(ctx context.Context, pane Terminal, q query, row, step int, visit func([]vt.Range) bool) {
	var matches []vt.Range
	for more := true; more && ctx.Err() == nil; {
		pane.With(func(term *vt.Terminal) {
			first, end := term.Lines()
			row = max(first, min(row, end-1))
			from, to := term.SearchStart(row), row+rowsPerStep
			if step < 0 {
				from, to = row+1-rowsPerStep, row+1
			}
			matches = term.Find(matches[:0], q.pattern, from, to)
			if q.command != 0 {
				matches = term.KeepInOutput(matches, q.command)
			}
			row, more = to, to < end
			if step < 0 {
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

// nearest returns the first match that starts past from in a direction. It wraps around.
func nearest(ctx context.Context, pane Terminal, q query, from vt.Point, step int) (found vt.Range, ok bool) {
	for _, from := range []vt.Point{from, {Line: -step * beyond}} {
		walk(ctx, pane, q, from.Line, step, func(matches []vt.Range) bool {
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

// count returns a match's index, counted from the newest, and the total number of matches.
func count(ctx context.Context, pane Terminal, q query, current vt.Range) (place, total int) {
	walk(ctx, pane, q, beyond, -1, func(matches []vt.Range) bool {
		for _, m := range matches {
			total++
			if !m.Start.Before(current.Start) {
				place = total
			}
		}
		return true
	})
	return place, total
}
