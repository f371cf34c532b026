package svg

import (
	"image/color"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"hearth/agentcore/render/figure/internal/scene"
)

var numberPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`) })

type scanner struct{ rest string }

func (s *scanner) skip() { s.rest = strings.TrimLeft(s.rest, " \t\r\n,") }

func (s *scanner) number() (float64, bool) {
	s.skip()
	text := numberPattern().FindString(s.rest[:min(len(s.rest), 64)])
	v, err := strconv.ParseFloat(text, 64)
	s.rest = s.rest[len(text):]
	if err != nil {
		return 0, false
	}
	return v, true
}

// arguments reads those of one command of a path. An arc's two flags need nothing between them.
func (s *scanner) arguments(n int, isArc bool) (v [7]float64, ok bool) {
	for i := range n {
		s.skip()
		if isArc && (i == 3 || i == 4) && s.rest != "" {
			v[i], s.rest = float64(s.rest[0]-'0'), s.rest[1:]
		} else if v[i], ok = s.number(); !ok {
			return v, false
		}
	}
	return v, true
}

func numbers(text string) (all []float64) {
	s := scanner{text}
	for v, ok := s.number(); ok; v, ok = s.number() {
		all = append(all, v)
	}
	return all
}

// length parses a length. A percentage is relative to whole. It returns 0 if there is no length.
func length(text string, whole float64) float64 {
	s := scanner{text}
	v, _ := s.number()
	units := map[string]float64{"%": whole / 100, "pt": 4.0 / 3, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96, "em": 16, "rem": 16}
	if k, ok := units[s.rest]; ok {
		return v * k
	}
	return v
}

func fraction(text string) float64 { return min(max(length(text, 1), 0), 1) }

func transform(text string) scene.Matrix {
	m := scene.Scale(1, 1)
	for call := range strings.SplitSeq(text, ")") {
		name, list, _ := strings.Cut(call, "(")
		given := numbers(strings.NewReplacer("px", "", "deg", "").Replace(list))
		var v scene.Matrix
		copy(v[:], given)
		switch angle := v[0] * math.Pi / 180; strings.Trim(name, " \t\r\n,") {
		case "matrix":
			m = m.Mul(v)
		case "translate":
			m = m.Mul(scene.Move(scene.Pt(v[0], v[1])))
		case "scale":
			if len(given) == 1 {
				v[1] = v[0]
			}
			m = m.Mul(scene.Scale(v[0], v[1]))
		case "rotate":
			m = m.Mul(scene.Move(scene.Pt(v[1], v[2]))).Mul(scene.Rotate(angle)).Mul(scene.Move(scene.Pt(-v[1], -v[2])))
		case "skewX":
			m = m.Mul(scene.Matrix{1, 0, math.Tan(angle), 1, 0, 0})
		case "skewY":
			m = m.Mul(scene.Matrix{1, math.Tan(angle), 0, 1, 0, 0})
		}
	}
	return m
}

// parseColour returns a transparent colour for none, and for what it cannot read.
func parseColour(text string, opacity float64) color.NRGBA {
	c := scene.ParseColour(text)
	c.A = uint8(float64(c.A) * opacity)
	return c
}
