// Package svg draws the static part of SVG that models write. Scripts, animation and
// filters are left out. Anything else that it cannot draw is an error, and nothing is fetched.
package svg

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"hearth/agentcore/render/figure/internal/scene"
)

const (
	maxElements = 20_000 // counting each use of one
	maxDepth    = 64
)

var errTooMany = errors.New("it has over 20,000 elements, or nests them over 64 deep")

// An element with no name is text.
type element struct {
	name, text string
	attrs      map[string]string
	children   []*element
}

type document struct {
	*scene.Scene
	ids             map[string]*element
	all             []*element
	view            scene.Point // what percentages are of
	drawn, segments int
}

// Draw draws source on a white background, which is what its colours were chosen for.
func Draw(s *scene.Scene, source string) error {
	d := document{Scene: s, ids: map[string]*element{}}
	root, err := d.parse(source)
	if err != nil {
		return err
	}
	if err := d.applyStyles(); err != nil {
		return err
	}
	s.Paper = color.NRGBA{255, 255, 255, 255}
	s.Size = scene.Pt(length(root.attrs["width"], 0), length(root.attrs["height"], 0))
	box := numbers(root.attrs["viewBox"])
	if len(box) == 4 && box[2] > 0 && box[3] > 0 {
		d.view = scene.Pt(box[2], box[3])
		if s.Size.X <= 0 {
			s.Size.X = cmp.Or(max(s.Size.Y, 0)*box[2]/box[3], max(box[2], 200))
		}
		if s.Size.Y <= 0 {
			s.Size.Y = s.Size.X * box[3] / box[2]
		}
	} else {
		s.Size = scene.Pt(cmp.Or(max(s.Size.X, 0), 300), cmp.Or(max(s.Size.Y, 0), 150))
		d.view = s.Size
	}
	if !(s.Size.X >= 1 && s.Size.Y >= 1 && s.Size.X <= 1e5 && s.Size.Y <= 1e5) {
		return errors.New("its width and height are not between 1 and 100,000")
	}
	st := defaults().with(root, &d)
	st.matrix = viewport(root, s.Size)
	if err := d.children(root, st, 0); err != nil {
		return err
	}
	if len(s.Shapes) == 0 {
		return errors.New("it has no shapes, and scripts are not run")
	}
	return nil
}

// viewport returns the map that fits an element's viewBox into a size.
func viewport(e *element, size scene.Point) scene.Matrix {
	box := numbers(e.attrs["viewBox"])
	if len(box) != 4 || box[2] <= 0 || box[3] <= 0 {
		return scene.Scale(1, 1)
	}
	k := min(size.X/box[2], size.Y/box[3])
	return scene.Move(size.Mul(0.5)).Mul(scene.Scale(k, k)).Mul(scene.Move(scene.Pt(-box[0]-box[2]/2, -box[1]-box[3]/2)))
}

func (d *document) parse(source string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // an answer is UTF-8, whatever it says
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it has no svg element")
		} else if err != nil {
			return nil, fmt.Errorf("it has an %w", err)
		}
		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			e := &element{name: t.Name.Local, attrs: map[string]string{}}
			for _, a := range t.Attr {
				e.attrs[a.Name.Local] = strings.TrimSpace(a.Value)
			}
			if id := e.attrs["id"]; id != "" {
				d.ids[id] = e
			}
			parent.children = append(parent.children, e)
			open = append(open, e)
			d.all = append(d.all, e)
			if len(d.all) > maxElements || len(open) > maxDepth {
				return nil, errTooMany
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			if len(open) == 1 && parent.name == "svg" {
				return parent, nil
			}
		case xml.CharData:
			parent.children = append(parent.children, &element{text: string(t)})
		}
	}
}

// ref returns the element of this document that "#id" or "url(#id)" names, or nil.
func (d *document) ref(value string) *element {
	value, _, _ = strings.Cut(strings.TrimPrefix(value, "url("), ")")
	if id, ok := strings.CutPrefix(strings.Trim(value, `"' `), "#"); ok {
		return d.ids[id]
	}
	return nil
}

func (d *document) point(e *element, x, y string) scene.Point {
	return scene.Pt(length(e.attrs[x], d.view.X), length(e.attrs[y], d.view.Y))
}

func (d *document) children(e *element, st style, depth int) error {
	for _, child := range e.children {
		if err := d.draw(child, st, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) draw(e *element, st style, depth int) error {
	if e.name == "" || e.attrs["display"] == "none" || e.attrs["visibility"] == "hidden" {
		return nil
	}
	d.drawn++
	if d.drawn > maxElements || depth > maxDepth {
		return errTooMany
	} else if d.Late() {
		return scene.ErrTooSlow
	}
	if what := d.unsupported(e); what != "" {
		return fmt.Errorf("it uses %s, which Hearth does not draw", what)
	}
	st = st.with(e, d)
	switch e.name {
	case "g", "a", "switch":
		return d.children(e, st, depth)
	case "svg":
		return d.children(e, d.nested(e, e, st), depth)
	case "use":
		target := d.ref(e.attrs["href"])
		if target == nil {
			return nil
		}
		if target.name == "symbol" {
			return d.children(target, d.nested(e, target, st), depth)
		}
		st.matrix = st.matrix.Mul(scene.Move(d.point(e, "x", "y")))
		return d.draw(target, st, depth+1)
	case "text":
		d.text(e, st)
		return nil
	}
	path := d.outline(e)
	if err := d.paint(path, st); err != nil {
		return err
	}
	return d.markers(path, st, depth)
}

// nested returns the style inside content, which is fitted into the box of e.
func (d *document) nested(e, content *element, st style) style {
	size := d.point(e, "width", "height")
	box := scene.Pt(cmp.Or(size.X, d.view.X), cmp.Or(size.Y, d.view.Y))
	st.matrix = st.matrix.Mul(scene.Move(d.point(e, "x", "y"))).Mul(viewport(content, box))
	return st
}

// unsupported names what an element needs that is not drawn, and without which the picture would be wrong.
func (d *document) unsupported(e *element) string {
	fill := d.ref(e.attrs["fill"])
	switch {
	case e.name == "image", e.name == "use" && !strings.HasPrefix(e.attrs["href"], "#"):
		return "other images or outside files"
	case e.name == "foreignObject":
		return "HTML"
	case d.ref(e.attrs["mask"]) != nil:
		return "a mask"
	case fill != nil && fill.name == "pattern":
		return "a pattern"
	case d.ref(e.attrs["marker-mid"]) != nil:
		return "markers along a line"
	case slices.ContainsFunc(e.children, func(child *element) bool { return child.name == "textPath" }):
		return "text along a path"
	}
	return ""
}
