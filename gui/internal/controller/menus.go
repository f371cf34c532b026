package controller

import (
	"slices"

	"hearth/gui/internal/pane"
	"hearth/gui/internal/widget"
)

// menuController decides what the palette and the menus hold. In a list of actions, "" is a separator.
type menuController struct{ base }

func (c *menuController) register() {
	c.add("palette", "Commands…", "ctrl+shift+p", nil, c.openPalette)
}

func (c *menuController) openPalette() {
	items := c.agent.cardItems()
	if screen := c.w.Screen(); screen != nil && screen.Actions != nil {
		items = append(items, screen.Actions()...)
	}
	for _, a := range c.w.Actions().All() {
		if a.ID != "palette" {
			items = append(items, c.w.Actions().MenuItems(a.ID)...)
		}
	}
	items = slices.Concat(items, c.hosts.sidebar.Actions(c.w.UI()), c.files.panel.Actions())
	c.w.Palette.OpenCommands(c.w.UI(), items, func(query string) { c.manual.open().Search(query) })
}

func (c *menuController) mainMenu() []widget.MenuItem {
	return c.w.Actions().MenuItems(
		"new_tab", "new_window", "split_right", "split_down", "",
		"hosts", "toggle_hosts", "toggle_files", "toggle_tunnels", "snippets", "",
		"agent_ask", "agent_plan", "chat", "saved_chats", "agent_history", "swarm", "jobs", "find", "",
		"palette", "history", "ai_manager", "settings", "manual", "",
		"quit", "quit_all",
	)
}

func (c *menuController) tabMenu() []widget.MenuItem {
	return c.w.Actions().MenuItems(
		"rename_tab", "move_tab_left", "move_tab_right", "move_tab_to_new_window", "move_tab_to_window", "",
		"close_tab", "close_other_tabs", "close_tabs_right",
	)
}

func (c *menuController) paneMenu(p *pane.Pane) []widget.MenuItem {
	paneActions := []string{c.journals.menuAction(p), "files", "split_right", "split_down", "zoom_pane", "close_pane", "", "palette"}
	if hasChosenCommand(p) && p.Selection() == "" {
		general := c.w.Actions().MenuItems(slices.Concat([]string{"", "paste", "find", "snippet_insert", ""}, paneActions)...)
		return append(c.commands.menuItems(), general...)
	}
	items := c.w.Actions().MenuItems(slices.Concat(
		[]string{"copy", "paste", "copy_last_output", "find"},
		c.snippets.menuActions(p),
		[]string{""},
		c.explain.menuActions(p),
		[]string{"agent_ask", "agent_question", ""},
		paneActions,
	)...)
	return append(items, c.sessions.menuItems(p)...)
}
