package pane

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"hearth/gui/internal/termview"
	"hearth/gui/internal/workspace"
)

// Tab is a tab of a window.
type Tab = workspace.Tab[*Pane]

// NewTab returns a tab that holds one pane.
func NewTab(p *Pane) *Tab {
	p.Tab = workspace.NewTab(p)
	return p.Tab
}

// TabTitle is the user's name for a tab, or else the title of what it shows.
func TabTitle(t *Tab) string {
	if t.Screen != nil {
		return cmp.Or(t.Name, t.Screen.Title())
	}
	return cmp.Or(t.Name, t.Active.title)
}

// loginPrefix matches the user@host that many prompts put in the title. That host name may differ from the user's name for the host.
var loginPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]+@[\w.-]+(: ?| |$)`) })

// TabLabel returns the machine of a tab's active pane, if that needs naming, and the title to show after it.
func TabLabel(t *Tab) (machine, title string) {
	title = TabTitle(t)
	if t.Active == nil || t.Name != "" || t.Active.Machine.Name == "" {
		return "", title
	}
	if title == t.Active.Session.Host() {
		title = ""
	}
	return t.Active.Machine.Name, title[len(loginPrefix().FindString(title)):]
}

// FullTabLabel is [TabLabel] in one piece.
func FullTabLabel(t *Tab) string {
	machine, title := TabLabel(t)
	if machine == "" || title == "" {
		return machine + title
	}
	return machine + " · " + title
}

// Name returns the pane's name for a dialog: its tab's title, and in a split its number.
func (p *Pane) Name() string {
	name := termview.Legible(cmp.Or(p.Tab.Name, p.Session.Host(), p.title))
	if p.Tab.IsSplit() {
		name += fmt.Sprint(", pane ", slices.Index(p.Tab.Panes(), p)+1)
	}
	return name
}
