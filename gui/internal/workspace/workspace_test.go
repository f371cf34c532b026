package workspace

import (
	"go/build"
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type namedScreen string

func (s namedScreen) Title() string { return string(s) }

// withTabs returns a workspace with one tab a pane. The last is current.
func withTabs(panes ...int) *Workspace[int] {
	w := new(Workspace[int])
	for _, pane := range panes {
		w.Add(NewTab(pane))
	}
	return w
}

func TestThePackageNeedsNoWindow(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, imported := range pkg.Imports {
		if strings.HasPrefix(imported, "gioui.org") || strings.HasPrefix(imported, "hearth/") {
			t.Errorf("it imports %s", imported)
		}
	}
}

func TestTheTabOnTheRightFollowsAClosedOne(t *testing.T) {
	w := withTabs(1, 2, 3)
	w.SelectAt(1)
	for _, want := range []int{3, 1, 0} {
		w.Remove(w.Current())
		if got := w.ActivePane(); got != want {
			t.Fatalf("pane %d has the keyboard, want %d", got, want)
		}
	}
	if w.Current() != nil {
		t.Error("an empty workspace has a current tab")
	}
}

func TestSteppingGoesRoundAndMovingStopsAtTheEnds(t *testing.T) {
	w := withTabs(1, 2, 3)
	w.Step(1)
	w.Move(w.Current(), 9)
	w.Move(w.Tabs()[1], -4)
	if got := w.Panes(); !slices.Equal(got, []int{3, 2, 1}) || w.ActivePane() != 1 {
		t.Errorf("the panes are %v, and %d is active", got, w.ActivePane())
	}
}

func TestAScreenRemembersThePaneBeforeIt(t *testing.T) {
	w := withTabs(1, 2, 3)
	w.SelectAt(1)
	w.Add(&Tab[int]{Screen: namedScreen("Settings")})
	if w.ActivePane() != 0 || w.LastPane() != 2 {
		t.Errorf("pane %d is active, and %d was", w.ActivePane(), w.LastPane())
	}
	w.Remove(w.Tabs()[1])
	if w.LastPane() != 3 {
		t.Errorf("after that has closed, pane %d was last", w.LastPane())
	}
}

func TestZoomAndBroadcastEndWithTheSplit(t *testing.T) {
	tab := NewTab(1)
	tab.Split(2, SideBySide)
	tab.Zoomed, tab.Broadcast = true, true
	if !tab.Remove(1) || tab.Zoomed || tab.Broadcast || tab.Remove(2) {
		t.Errorf("the tab is %+v", tab)
	}
}

func TestOnlyPanesWithoutInputAreDimmed(t *testing.T) {
	tab := NewTab(1)
	tab.Split(2, SideBySide)
	tab.Root.Arrange(image.Rect(0, 0, 100, 100), 1)
	tab.FocusToward(image.Pt(-1, 0))
	if tab.Dims(1) || !tab.Dims(2) {
		t.Error("the active pane is dimmed, or the other is not")
	}
	tab.Broadcast = true
	if tab.Dims(2) {
		t.Error("a pane that hears the broadcast is dimmed")
	}
}

func TestNoPaneIsLostAndTheKeyboardIsAlwaysInView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		windows := []*Workspace[int]{withTabs(1), withTabs(2)}
		want := []int{1, 2}
		for id := 3; id < 40; id++ {
			slices.Reverse(windows)
			w, tab := windows[0], windows[0].Current()
			switch step := rapid.IntRange(0, 6).Draw(t, "step"); {
			case step == 0 || tab == nil:
				w.Add(NewTab(id))
				want = append(want, id)
			case step == 1:
				tab.Split(id, Axis(id%2))
				want = append(want, id)
			case step == 2:
				closed := rapid.SampledFrom(tab.Panes()).Draw(t, "pane")
				if !tab.Remove(closed) {
					w.Remove(tab)
				}
				want = without(want, closed)
			case step == 3:
				w.Remove(tab)
				windows[1].Add(tab)
			case step == 4:
				tab.Zoomed = tab.IsSplit()
			case step == 5:
				w.Move(tab, rapid.IntRange(-1, 5).Draw(t, "position"))
			default:
				w.Step(-1)
			}
			got := slices.Sorted(slices.Values(slices.Concat(windows[0].Panes(), windows[1].Panes())))
			if !slices.Equal(got, want) {
				t.Fatalf("the panes are %v, want %v", got, want)
			}
			if w.Len() > 0 && !w.Shows(w.ActivePane()) {
				t.Fatalf("pane %d has the keyboard, and is not in view", w.ActivePane())
			}
		}
	})
}
