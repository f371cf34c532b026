package profilepage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// hasStoredKey reports whether the vault holds a key for this profile and service.
func (f *form) hasStoredKey() bool {
	return f.stored.KeyInVault && service.Of(f.stored).ID == f.service.ID
}

// request returns the draft for a connection test or a model list. It has the stored name, because its key is in the vault under that name.
func (f *form) request() (p profile.Profile, typedKey string, err error) {
	p, _ = f.draft()
	p.Name = cmp.Or(f.stored.Name, p.Name)
	if p.KeyInVault {
		typedKey = strings.TrimSpace(f.key.Text())
		if typedKey == "" && !f.hasStoredKey() {
			err = errors.New("enter the API key first")
		}
	}
	return p, typedKey, err
}

// check validates the form and shows any error. badRow is the name of the row to fix, if the error belongs to one.
func (f *form) check() (ok bool, badRow string) {
	p, bad := f.draft()
	_, _, noKeyYet := f.request()
	mark := func(field *widget.Field, err error) (bool, string) {
		field.Error = widget.Sentence(err.Error())
		return false, field.Label
	}
	switch http := f.service.HTTP(); {
	case profile.CheckName(p.Name) != nil:
		return mark(&f.name, profile.CheckName(p.Name))
	case p.Name != f.stored.Name && f.has(p.Name):
		return mark(&f.name, errors.New("another profile has this name"))
	case http && (profile.Profile{URL: p.URL}).CheckAccess() != nil:
		return mark(&f.url, profile.Profile{URL: p.URL}.CheckAccess())
	case http && f.keyPlace.Value == inVariable && (p.KeyEnv == "" || p.CheckAccess() != nil):
		return mark(&f.variable, errors.New("write the variable's name, not the key itself"))
	case noKeyYet != nil:
		return mark(&f.key, noKeyYet)
	case p.Model == "" && f.service.Kind != service.Tool:
		return mark(&f.model, errors.New("choose a model, or type its ID"))
	case bad != nil:
		return mark(&bad.text, bad.Set(bad.get()))
	}
	err := p.Check()
	if err == nil {
		return true, ""
	}
	// A value is the cause if clearing it changes the error.
	for i, v := range f.values {
		without := p
		if without.Fields()[i].Set("") == nil && v.Options == nil && fmt.Sprint(without.Check()) != err.Error() {
			return mark(&v.text, err)
		}
	}
	if f.service.ID == profile.ToolCustom {
		return mark(&f.command, err)
	}
	f.connectionTest.fail(err)
	return false, ""
}

func (f *form) test() {
	p, key, _ := f.request()
	f.connectionTest.start(f.env, p, key)
}

// save stores the draft and goes back to the list, or shows why not and calls failed.
func (f *form) save(failed func()) {
	if f.saving {
		return
	}
	p, _ := f.draft()
	_, key, _ := f.request()
	old, core := f.stored.Name, f.env.Core
	standard, firstEmbedder := f.isDefault.On && f.isDefault.Disabled == "" && !p.Embeds, p.Embeds && old == "" && f.roles.Embedding == ""
	f.saving = true
	f.connectionTest.clear()
	page.Go(f.env, func(ctx context.Context) (stored bool, err error) {
		err = core.Gateway.SaveProfile(ctx, old, p, key)
		switch {
		case err != nil:
			return false, err
		case standard:
			err = core.Profiles.SetDefault(p.Name)
		case firstEmbedder:
			err = core.Profiles.SetRole(inference.ForEmbedding, p.Name)
		}
		return true, err
	}, func(stored bool, err error) {
		f.saving = false
		f.env.Changed()
		if !stored {
			f.connectionTest.fail(err)
			failed()
			return
		}
		f.env.Report(err)
		if f.editor != nil && f.editor.form == f || f.wizard != nil && f.wizard.form == f {
			f.close()
		}
	})
}

func (f *form) stop() { f.connectionTest.clear() }
