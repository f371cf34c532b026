package hints

import (
	"fmt"
	"testing"

	"hearth/vt"
)

func TestEachLabelPicksItsOwnLink(t *testing.T) {
	for _, count := range []int{1, 25, 26, 700} {
		links := make([]vt.Link, count)
		for i := range links {
			links[i].Target = fmt.Sprint(i)
		}
		for _, hint := range New(links).Shown() {
			p := New(links)
			for i, key := range hint.Label {
				picked, done := p.Press(vt.Key{Code: key, Text: string(key)})
				if last := i == len(hint.Label)-1; done != last || last && picked != hint.Link {
					t.Fatalf("of %d, key %d of %q picks %v", count, i, hint.Label, picked)
				}
			}
		}
	}
}

func TestKeys(t *testing.T) {
	p := New([]vt.Link{{Target: "new"}, {Target: "old"}, {Target: "new"}})
	if shown := p.Shown(); shown[0].Label != "a" || shown[1].Label != "s" || shown[2].Label != "a" {
		t.Errorf("the hints are %v", shown)
	}
	p.Press(vt.Key{Code: vt.KeyTab})
	p.Press(vt.Key{Code: vt.KeyTab})
	if _, done := p.Press(vt.Key{Code: 'k', Text: "k"}); done || p.Verb != Insert || len(p.Shown()) != 3 {
		t.Errorf("a key that is no label changed the picker: %+v", p)
	}
	if picked, _ := p.Press(vt.Key{Code: 's', Text: "S", Mods: vt.Shift}); picked.Target != "old" || p.Verb != Open {
		t.Errorf("Shift+S picks %v to %s", picked, p.Verb)
	}
}
