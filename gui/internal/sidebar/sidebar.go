// Package sidebar lists the hosts beside the terminal, and has the dialogs that manage them and the vault.
//
// A [Sidebar] shows the saved hosts and those of the ssh config, and asks its [Host] to open them.
// After the first [Sidebar.Reload], a goroutine watches their files and reads them again on a change.
// Each listing is immutable, and reaches the frame loop through a queue that [Sidebar.Update] runs.
//
// Everything else belongs to the goroutine that draws.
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

// State is the combined state of a host's panes.
type State uint8

// The states.
const (
	Idle State = iota
	Connecting
	Connected
	Down
	NeedsYou
	// These mean Connected, and also give the agent's state.
	AgentWorking
	AgentPaused
	AgentDone
	AgentFailed
)

// Host is the window. After Connect and Show, the focus belongs to the pane.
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
	waiting []func() // calls that wait for the first listing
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
			s.watchHosts()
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

// Tag is the search field's. Esc gives the focus back to ui.Home.
func (s *Sidebar) Tag() event.Tag { return s.search.Tag() }

// Focused reports whether the sidebar has the focus.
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
		// The dialog may have been laid out already, and the disabled gtx below it cannot ask for a frame.
		s.host.Wake()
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
