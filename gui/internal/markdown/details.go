package markdown

import (
	"image"

	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/theme"
)

// A fold is a <details> that the user has closed. All start open, so that an answer hides nothing.
type fold struct {
	end     int // the index after the fold's last row
	version int // of the text for which end was computed
}

func (v *View) toggleFold(summary int) {
	if v.folds[summary] != nil {
		delete(v.folds, summary)
		return
	}
	v.folds[summary] = &fold{version: -1}
}

// folded reports whether row i lies in a closed <details>.
func (v *View) folded(rows []richtext.Row, i int) bool {
	for summary, f := range v.folds {
		if summary >= i || !rows[summary].Summary {
			continue
		}
		if f.version != v.version {
			f.end, f.version = richtext.DetailsEnd(rows, summary), v.version
		}
		if i < f.end {
			return true
		}
	}
	return false
}

// chevron draws, before a summary, whether its details are open.
func (v *View) chevron(f frame, origin image.Point) {
	icon := theme.IconDown
	if v.folds[f.index] != nil {
		icon = theme.IconRight
	}
	f.ui.DrawIcon(f.Ops, icon, origin.Add(image.Pt(-f.em*9/8, f.em/4)), f.em, f.ui.Dim)
}
