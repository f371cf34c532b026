package controller

import (
	"fmt"

	"hearth/gui/internal/action"
	"hearth/gui/internal/pane"
	"hearth/store/config"
)

// tabController opens, orders and closes tabs.
type tabController struct{ base }

func (c *tabController) register() {
	w, tabs, several := c.w, &c.w.Tabs, c.needsTabs(2)
	notLast := action.If(func() bool { return len(tabs.ToTheRight()) > 0 }, "This is the last tab")
	c.add("new_tab", "New tab", "ctrl+shift+t", nil, func() { w.OpenTerminal(pane.Start{Beside: c.localPane()}) })
	c.addForPane("duplicate_tab", "New tab on the same host", "ctrl+alt+shift+t", c.needsTerminal, func(p *pane.Pane) {
		w.OpenTerminal(pane.Start{Beside: p})
	})
	c.add("next_tab", "Next tab", "ctrl+tab ctrl+pagedown", several, func() { tabs.Step(1) })
	c.add("previous_tab", "Previous tab", "ctrl+shift+tab ctrl+pageup", several, func() { tabs.Step(-1) })
	c.add("move_tab_left", "Move tab left", "ctrl+shift+pageup", several, func() { c.move(-1) })
	c.add("move_tab_right", "Move tab right", "ctrl+shift+pagedown", several, func() { c.move(1) })
	c.add("rename_tab", "Rename tab…", "ctrl+shift+r", nil, func() { w.RenameTab(tabs.Current()) })
	c.add("close_tab", "Close tab", "", nil, func() { w.Closer.CloseTabs("tab", tabs.Current()) })
	c.add("close_other_tabs", "Close other tabs", "", several, func() { w.Closer.CloseTabs("other tabs", tabs.Others()...) })
	c.add("close_tabs_right", "Close tabs to the right", "", notLast, func() {
		w.Closer.CloseTabs("tabs to the right", tabs.ToTheRight()...)
	})
}

// registerNumbers adds the actions that go to a tab by its number.
func (c *tabController) registerNumbers() {
	for n := 1; n <= 9; n++ {
		key := config.Shortcuts(fmt.Sprint("ctrl+alt+", n))
		c.add(fmt.Sprint("tab_", n), fmt.Sprint("Go to tab ", n), key, c.needsTabs(n), func() { c.w.Tabs.SelectAt(n - 1) })
	}
}

func (c *tabController) needsTabs(count int) action.Condition {
	return action.If(func() bool { return c.w.Tabs.Len() >= count }, "Open more tabs first")
}

func (c *tabController) move(by int) {
	tabs := &c.w.Tabs
	tabs.Move(tabs.Current(), tabs.Index(tabs.Current())+by)
}

// localPane is the active pane, unless that is on a host.
func (c *tabController) localPane() *pane.Pane {
	if p := c.w.ActivePane(); p != nil && p.Session.Host() == "" {
		return p
	}
	return nil
}
