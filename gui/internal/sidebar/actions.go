package sidebar

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/future"
	"hearth/gui/internal/hosteditor"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/sessions/hosts"
	"hearth/sessions/sshconfig"
)

func item(label string, do func()) widget.MenuItem {
	return widget.MenuItem{Label: label, Do: func(layout.Context) { do() }}
}

// Actions are the sidebar's lines in the palette, always the same ones in the same order.
func (s *Sidebar) Actions(ui *widget.UI) []widget.MenuItem {
	entry := cmp.Or(s.selection().entry, &hosts.Entry{})
	selected := s.hostActions(ui, *entry)
	for i, label := range []string{"Edit the selected host…", "Duplicate the selected host", "Delete the selected host…"} {
		selected[i].Label, selected[i].Hint = label, entry.Name
		if entry.Name == "" {
			selected[i].Disabled = "No host is selected in the sidebar"
		}
	}
	group := item("Edit the selected host's group…", func() { s.editGroup(ui, entry.Group) })
	group.Hint = entry.Group
	if entry.Group == "" {
		group.Disabled = "No host of a group is selected in the sidebar"
	}
	selected = append(selected, group)
	general := slices.DeleteFunc(s.generalActions(ui), func(m widget.MenuItem) bool { return m.Do == nil })
	return append(slices.Insert(general, 1, selected...),
		item("Lock the vault", func() { s.lockVault(ui) }),
		widget.MenuItem{Label: "Change the master password…", Do: func(layout.Context) { s.openVault(ui).changePassword() }})
}

func (s *Sidebar) generalActions(ui *widget.UI) []widget.MenuItem {
	export := item("Export hosts…", func() { s.openExport(ui) })
	if s.listed && (!s.HasHosts() || !s.catalog.Entries[0].Saved) {
		export.Disabled = "There are no saved hosts"
	}
	newHost := item("New host…", func() { s.newHost(ui, "") })
	newHost.Keywords = "add save ssh server connection jump bastion"
	vault := item("Manage the vault…", func() { s.openVault(ui) })
	vault.Keywords = "keychain keyring passwords secrets credentials"
	return []widget.MenuItem{
		newHost, {},
		item("Import hosts…", func() { s.openImport(ui) }), export, {},
		vault,
	}
}

func (s *Sidebar) hostActions(ui *widget.UI, e hosts.Entry) []widget.MenuItem {
	remove := item("Delete…", func() { s.confirmDelete(ui, e) })
	if !e.Saved {
		remove.Disabled = "This host is in the ssh config, which Hearth does not change"
	}
	return []widget.MenuItem{item("Edit…", func() { s.Edit(ui, e.Name) }), item("Duplicate", func() { s.duplicate(ui, e.Host) }), remove}
}

func (s *Sidebar) hostMenu(ui *widget.UI, e hosts.Entry) []widget.MenuItem {
	connect := item("Connect in a new tab", func() { s.connect(e.Name, true) })
	connect.Hint = "Shift+Enter"
	items := append([]widget.MenuItem{connect, {}}, s.hostActions(ui, e)...)
	if s.MoreItems != nil {
		items = append(items, s.MoreItems(e.Name)...)
	}
	return items
}

// rowMenu is empty for a row that has no menu.
func (s *Sidebar) rowMenu(ui *widget.UI, r row) []widget.MenuItem {
	switch {
	case r.entry != nil:
		return s.hostMenu(ui, *r.entry)
	case r.section.group != "":
		return []widget.MenuItem{item("Colour and approval mode…", func() { s.editGroup(ui, r.text) })}
	}
	return nil
}

func (s *Sidebar) editGroup(ui *widget.UI, name string) {
	hosteditor.OpenGroup(ui, s.catalog.Groups.Find(name), func(g hosts.Group, done func(error)) {
		s.change(func() (string, error) {
			_, err := s.core.Hosts.SaveGroup(g)
			return "", err
		}, done)
	})
}

// whenListed runs do now, or after the first list.
func (s *Sidebar) whenListed(do func()) {
	if s.listed {
		do()
		return
	}
	s.waiting = append(s.waiting, do)
	s.Reload()
}

// Edit opens the editor for a saved host, an alias of the ssh config or user@host:port.
func (s *Sidebar) Edit(ui *widget.UI, name string) {
	s.whenListed(func() {
		e := s.entry(name)
		if target, err := sshconfig.ParseTarget(name); e == nil && err == nil {
			e = s.entry(target.Host)
		}
		switch {
		case e == nil:
			s.newHost(ui, name)
		case e.Saved:
			s.openEditor(ui, hosteditor.Options{Title: "Edit " + e.Name, Host: e.Host}, e.Name)
		default:
			s.openEditor(ui, hosteditor.Options{Title: "Edit " + e.Name, Host: e.Host,
				Note: "This host is in your ssh config, which stays as it is. " +
					"Saving adds a host of the same name that takes its place in the list. " +
					"What you leave empty still comes from the config."}, "")
		}
	})
}

// newHost opens the editor, filled in from an address if there is one.
func (s *Sidebar) newHost(ui *widget.UI, address string) {
	h, _ := hosts.Host{Address: address}.Checked() // the editor says what is wrong, on saving
	s.whenListed(func() { s.openEditor(ui, hosteditor.Options{Title: "New host", Host: h}, "") })
}

func (s *Sidebar) openEditor(ui *widget.UI, o hosteditor.Options, former string) {
	o.Profiles, o.Groups = s.catalog.profiles, s.catalog.Groups
	o.Save = func(h hosts.Host, done func(error)) {
		s.change(func() (string, error) {
			h, err := s.core.Hosts.Save(h, former)
			return h.Name, err
		}, done)
	}
	hosteditor.Open(ui, o)
}

// change runs work on the saved hosts in the background. The list is up to
// date, and the host that work names is selected, by the time that done runs.
func (s *Sidebar) change(work func() (name string, err error), done func(error)) {
	var name string
	future.Do(s.ctx, s.queue, func(context.Context) (err error) {
		if name, err = work(); err == nil {
			s.relist()
		}
		return err
	}, func(err error) {
		if e := s.entry(name); err == nil && e != nil {
			delete(s.collapsed, sectionOf(e))
			s.clearSearch()
			s.selectHost(name)
		}
		done(err)
	})
}

func (s *Sidebar) duplicate(ui *widget.UI, h hosts.Host) {
	s.change(func() (name string, err error) {
		h, err = s.core.Hosts.Duplicate(h, "")
		return h.Name, err
	}, func(err error) { report(ui, "Saved the copy as "+h.Name+".", err) })
}

func (s *Sidebar) confirmDelete(ui *widget.UI, e hosts.Entry) {
	remove := func(layout.Context) {
		s.change(func() (string, error) { return "", s.core.Hosts.Remove(e.Name) },
			func(err error) { report(ui, "Deleted "+e.Name+".", err) })
	}
	text := fmt.Sprintf("The settings saved for %s go. Its open tabs, and its secrets in the vault, stay.", e.Target)
	if e.AgentDisabled {
		text += " The agent is then no longer disabled there."
	} else if mode := s.catalog.Groups.TraitsOf(e.Host).Mode; mode != "" {
		text += fmt.Sprintf(" Runs there are then no longer %s.", mode)
	}
	dialog := &widget.Dialog{Title: "Delete " + e.Name + "?", Text: text, Default: "Cancel",
		Actions: []widget.Action{{Label: "Delete", Do: remove}, {Label: "Cancel"}}}
	dialog.Open(ui)
}

func (s *Sidebar) showProblems(ui *widget.UI) {
	const most = 50
	problems := s.catalog.Problems
	if len(problems) > most {
		problems = append(problems[:most:most], "`hearth host list` prints them all.")
	}
	dialog := &widget.Dialog{Title: "Problems in listing the hosts", Text: "Everything else is in use.", Width: 640, Default: "Close",
		Actions: []widget.Action{{Label: "Close"}},
		Body: func(gtx layout.Context) layout.Dimensions {
			return ui.Label(strings.Join(problems, "\n")).Mono().Sized(theme.TextSmall).Layout(gtx)
		}}
	dialog.Open(ui)
}

func report(ui *widget.UI, success string, err error) {
	if err != nil {
		ui.ToastError(err.Error())
	} else {
		ui.Toast(success)
	}
}
