// Package sidebar lists the hosts beside the terminal, and has the dialogs that
// manage them and the vault.
package sidebar

import (
	"context"
	"sync"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore"
	"hearth/gui/internal/future"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// State is how the panes of a host fare.
type State uint8

// The states.
const (
	Idle State = iota
	Connecting
	Connected
	Down
	NeedsYou
	// These are Connected, with what the agent is at.
	AgentWorking
	AgentPaused
	AgentDone
	AgentFailed
)

// Host is the window. After Connect and Show, the keyboard belongs to the pane.
type Host interface {
	// Connect opens a tab on a saved host, an alias or user@host:port.
	Connect(name string)
	// Show goes to an open tab of that host, if there is one.
	Show(name string) bool
	// States are those of the hosts that have panes, by name.
	States() map[string]State
	// Wake asks for a frame. It is safe from any goroutine.
	Wake()
}

// Sidebar belongs to the goroutine that draws the window.
type Sidebar struct {
	// Current is the host of the active pane, if any. Its row is marked.
	Current string
	// OnChange, if set, is called in a frame when the hosts or their groups have changed.
	OnChange func()
	// MoreItems, if set, adds to a host's menu.
	MoreItems func(name string) []widget.MenuItem

	core *agentcore.Core
	host Host
	ctx  context.Context
	stop context.CancelFunc

	catalog catalog
	listed  bool
	waiting []func() // for the first list
	reloads chan struct{}

	search                widget.Field
	add, first, problems  widget.Button
	rows                  []row
	selected              int
	followed              string // the Current that the selection last went to
	collapsed             map[section]bool
	scroll                widget.Scroll
	controls              map[int]*widget.Control // of the rows in the last frame
	menu                  *menuRequest
	menuIsOpen, wasInView bool

	queue   *future.Queue
	listing sync.Mutex // keeps lists in order, and guards last
	last    *catalog
}

// New touches no disk; the first Reload does.
func New(core *agentcore.Core, host Host) *Sidebar {
	s := &Sidebar{core: core, host: host, queue: future.NewQueue(host.Wake), collapsed: map[section]bool{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.search = widget.Field{Placeholder: "Search hosts"}
	// The button needs no focus, because the palette has its actions too.
	s.add = widget.Button{Label: "Add or manage hosts", Icon: theme.IconPlus, Kind: widget.IconOnly, NoFocus: true}
	s.first = widget.Button{Label: "New host…"}
	s.problems = widget.Button{Icon: theme.IconInfo, Kind: widget.Ghost, Small: true}
	return s
}

// Reload lists the hosts in the background, and from then on follows their files.
func (s *Sidebar) Reload() {
	if s.reloads == nil {
		s.reloads = make(chan struct{}, 1)
		future.Do(s.ctx, s.queue, func(context.Context) error {
			s.keepListed()
			return nil
		}, func(error) {})
		return
	}
	select {
	case s.reloads <- struct{}{}:
	default:
	}
}

// HasHosts reports whether the last list had any.
func (s *Sidebar) HasHosts() bool { return len(s.catalog.Entries) > 0 }

// Tag is the search field's. Esc gives the keyboard back to ui.Home.
func (s *Sidebar) Tag() event.Tag { return s.search.Tag() }

// Focused reports whether the sidebar has the keyboard.
func (s *Sidebar) Focused(gtx layout.Context) bool {
	for _, tag := range s.tags() {
		if gtx.Focused(tag) {
			return true
		}
	}
	return false
}

func (s *Sidebar) tags() []event.Tag {
	return []event.Tag{s.Tag(), s.first.Tag(), s.problems.Tag()}
}

// Update takes the results of background work, and input. Call it in every
// frame, also while the sidebar is hidden.
func (s *Sidebar) Update(gtx layout.Context, ui *widget.UI) {
	beneath := ui.HasPopup()
	if s.queue.Run(gtx) && (beneath || ui.HasPopup()) {
		s.host.Wake() // the dialog may have been laid out already, and beneath it gtx cannot ask for a frame
	}
	if s.Current != s.followed && s.listed {
		s.followed = s.Current
		s.selectHost(s.Current)
	}
	if s.wasInView {
		s.wasInView = false
		s.takeInput(gtx, ui)
	}
}

// Close cancels the sidebar's questions, and waits for what it is writing.
func (s *Sidebar) Close() {
	s.stop()
	s.queue.Wait()
}
