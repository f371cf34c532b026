package search

import "testing"

func TestTheBarMovesOnlyOffAMatch(t *testing.T) {
	var b Bar
	for _, step := range []struct {
		row int
		low bool
	}{{12, false}, {1, true}, {12, true}, {23, false}} {
		b.avoid(step.row, 24)
		if b.low.Load() != step.low {
			t.Errorf("after a match in row %d, low is %v", step.row, !step.low)
		}
	}
}
