package chatview

import (
	"context"
	"slices"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/inference/service"
	"hearth/knowledge"
	"hearth/store/policy"
)

// otherModels is the last entry among the profiles.
const otherModels = "Another model of this server…"

// answering returns the profile that the composer shows, with the chat's model. It is the zero value if there is none.
func (s *Screen) answering() profile.Profile {
	info := s.chat.Info()
	return s.composer.find(info.Profile).WithModel(info.Model)
}

// showProfile puts the chat's profile and model in the composer, and reports whether that profile exists.
func (s *Screen) showProfile() bool {
	c, info := &s.composer, s.chat.Info()
	if !c.offer(&c.profile, info.Profile) {
		return false
	}
	if p := s.answering(); info.Model != "" {
		c.profile.Value = p.Location() + " · " + p.Model + " · " + p.Name // a narrow panel cuts the end
	}
	if locked.Why(policy.NewProfiles) == "" {
		c.profile.Options = append(c.profile.Options, otherModels)
	}
	return true
}

func (s *Screen) profileChanged() {
	c := &s.composer
	if c.profile.Value == otherModels {
		s.ChooseModel()
	} else {
		s.chat.Choose(c.picked(&c.profile), "")
		c.gone = ""
	}
	s.showProfile()
}

// ChooseModel lists the models of the profile's server. The choice holds for this chat only.
func (s *Screen) ChooseModel() {
	own, current := s.composer.find(s.chat.Info().Profile), s.answering().Model
	if own.Name == "" {
		s.env.UI.Toast("Choose a profile first.")
		return
	}
	list := func(ctx context.Context) ([]service.Model, error) { return s.env.Core.Gateway.ListModels(ctx, own, "") }
	page.Go(s.env, list, func(models []service.Model, err error) {
		var items []widget.MenuItem
		for _, m := range models {
			if m.ID == current {
				items = slices.Insert(items, 0, s.modelItem(own, m, current))
			} else if !m.Embeds {
				items = append(items, s.modelItem(own, m, current))
			}
		}
		switch {
		case err != nil:
			s.env.Report(err)
		case items == nil:
			s.env.UI.Toast("The server of " + own.Name + " lists no models. Set one in the profile.")
		default:
			s.host.Choose(items)
		}
	})
}

func (s *Screen) modelItem(own profile.Profile, m service.Model, current string) widget.MenuItem {
	with := own.WithModel(m.ID)
	item := widget.MenuItem{Label: m.ID, Hint: with.Location(), Checked: m.ID == current}
	if item.Checked {
		item.Hint = "in use · " + item.Hint
	}
	if m.Cloud && !with.Masked() {
		item.Disabled = "The server passes this one on to a cloud, so it needs a profile that is not trusted"
	}
	item.Do = func(layout.Context) {
		if m.ID == own.Model {
			m.ID = ""
		}
		s.chat.Choose(own.Name, m.ID)
		s.showProfile()
	}
	return item
}

// storesInUse names the knowledge stores that the next question searches.
func (s *Screen) storesInUse() (names []string) {
	chosen, role := s.chat.Info().Stores, inference.ForText
	if s.composer.agent {
		role = inference.ForAgent
	}
	for _, store := range s.composer.stores {
		if store.Serves(role, chosen) {
			names = append(names, store.Name)
		}
	}
	return names
}

// StoreChoices lists the knowledge stores, each to be turned on or off for this chat.
func (s *Screen) StoreChoices() (items []widget.MenuItem) {
	used := s.storesInUse()
	for _, store := range s.composer.stores {
		on := slices.Contains(used, store.Name)
		items = append(items, widget.MenuItem{Label: store.Name, Checked: on, Do: func(layout.Context) { s.useStore(store, !on) }})
	}
	useRoleStores := func(layout.Context) { s.chat.UseStores(nil) }
	usual := widget.MenuItem{Label: "Those of the role", Checked: s.chat.Info().Stores == nil, Do: useRoleStores}
	return append(items, usual)
}

func (s *Screen) useStore(store knowledge.Store, on bool) {
	names := slices.DeleteFunc(append([]string{}, s.storesInUse()...), func(name string) bool { return name == store.Name })
	if on {
		names = append(names, store.Name)
	}
	s.chat.UseStores(names)
	if on && s.answering().Masked() {
		s.env.UI.Toast("Excerpts of " + store.Name + " now go to a cloud with your questions, masked.")
	}
}
