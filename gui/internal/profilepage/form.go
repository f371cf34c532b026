package profilepage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/service"
)

const (
	labelName     = "Name"
	labelKeyPlace = "Where the key is"
	labelTrusted  = "Trusted"
	labelFallback = "Fallback"

	inVault    = "In the vault"
	inVariable = "In a variable"
	noKey      = "No key is needed"
	noFallback = "None"
)

// form is a profile that is being edited, with the controls that the editor and the wizard share.
type form struct {
	*Page
	// stored is empty for a new profile.
	stored, opened profile.Profile
	service        service.Service
	// left is what each service held when the user switched away from it.
	left           map[string]profile.Memory
	connectionTest connectionTest
	// The is the model list that the server at liveURL returned.
	live    []service.Model
	liveURL string
	saving  bool
	// viaMachine is the stored profile's value, until the user enters the host again.
	viaMachine string

	name, url, via, key, variable, command, model, prefer widget.Field
	services, region, keyPlace, fallback                  widget.Select
	isDefault, trusted, embeds, unasked                   widget.Switch
	choose, choosePreferred                               widget.Button
	values                                                []*value
}

// value is the control of one of profile.Fields: a select if it has options.
type value struct {
	profile.Field
	text   widget.Field
	choice widget.Select
}

func (v *value) get() string {
	if v.Options != nil {
		return v.choice.Value
	}
	return v.text.Text()
}

func newForm(p *Page, stored profile.Profile) *form {
	f := &form{Page: p, stored: stored, left: map[string]profile.Memory{}}
	f.name.Label = labelName
	f.url.Label = "URL"
	f.variable.Label = "Variable"
	f.model.Label = "Model"
	f.prefer.Label = "Preferred model"
	f.via = widget.Field{Label: "Through SSH host", Placeholder: "None"}
	f.key = widget.Field{Label: "API key", Secret: true}
	f.command = widget.Field{Label: "Command", Placeholder: "llm -m {model}", Mono: true, Path: widget.Path{Kind: widget.CommandPath}}
	f.url.Placeholder, f.variable.Placeholder = "http://localhost:8080/v1", "EXAMPLE_API_KEY"
	f.services.Label = "Service"
	f.region.Label = "Region"
	f.fallback.Label = labelFallback
	f.keyPlace = widget.Select{Label: labelKeyPlace, Options: []string{inVault, inVariable, noKey}}
	f.isDefault.Label = "Use as the default"
	f.trusted.Label = labelTrusted
	f.embeds.Label = "Makes embeddings"
	f.unasked.Label = "Fall back without asking"
	f.choose.Label, f.choosePreferred.Label = "Choose…", "Choose…"
	for _, s := range service.All() {
		f.services.Options = append(f.services.Options, s.Name)
	}
	for _, field := range stored.Fields() {
		v := &value{Field: field, text: widget.Field{Label: field.Label, Placeholder: field.Default, Multiline: field.Multiline}}
		options := append([]string{field.Default}, field.Options...)
		v.choice = widget.Select{Label: field.Label, Options: options, Value: cmp.Or(field.Get(), field.Default)}
		v.text.SetText(field.Get())
		f.values = append(f.values, v)
	}
	f.name.SetText(stored.Name)
	f.embeds.On, f.unasked.On = stored.Embeds, stored.FallbackUnasked
	f.fallback.Value = cmp.Or(stored.Fallback, noFallback)
	if stored.Name == "" {
		f.switchTo(service.All()[0])
	} else {
		f.show(service.Of(stored), stored)
	}
	f.opened, _ = f.draft()
	return f
}

// show fills the controls that depend on the service.
func (f *form) show(s service.Service, p profile.Profile) {
	f.service = s
	f.services.Value = s.Name
	f.live = nil
	f.region.Options, f.region.Value = s.Regions, p.Region
	f.url.SetText(p.URL)
	f.via.SetText(p.Via)
	f.viaMachine = p.ViaMachine
	f.model.SetText(p.Model)
	f.prefer.SetText(p.Prefer)
	f.command.SetText(p.Command)
	f.key.SetText("")
	f.variable.SetText(cmp.Or(p.KeyEnv, s.KeyEnv))
	f.trusted.On = p.Trusted
	f.url.Error = ""
	f.key.Error = ""
	f.variable.Error = ""
	f.model.Error = ""
	switch {
	case p.KeyEnv != "":
		f.keyPlace.Value = inVariable
	case p.KeyInVault:
		f.keyPlace.Value = inVault
	default:
		f.keyPlace.Value = noKey
	}
}

// switchTo changes the service to s, and restores the model, endpoint and region that s last had.
func (f *form) switchTo(s service.Service) {
	if s.ID == f.service.ID {
		return
	}
	now, _ := f.draft()
	f.left[f.service.ID] = profile.Memory{}.With(now)
	last, ok := f.left[s.ID]
	if !ok {
		last = f.memories[s.ID]
	}
	p := s.Apply(profile.Profile{}, last)
	switch {
	case f.stored.Name != "" && s.ID == service.Of(f.stored).ID:
		p.Via, p.ViaMachine = f.stored.Via, f.stored.ViaMachine
		if p.Via != "" {
			p.URL, p.Model = f.stored.URL, f.stored.Model
		}
		p.KeyEnv = f.stored.KeyEnv
		p.KeyInVault = f.stored.KeyInVault
		p.Prefer = f.stored.Prefer
		p.Trusted = f.stored.Trusted && p.URL == f.stored.URL
	case s.KeyEnv != "" && os.Getenv(s.KeyEnv) != "" && p.URL == s.Endpoint(p.Region):
		p.KeyEnv = s.KeyEnv
	default:
		p.KeyInVault = s.Kind == service.Cloud
	}
	f.show(s, p)
	// A cloud model's context size would make Ollama take far too much memory.
	f.value("context").text.SetText("")
	if f.stored.ContextSize > 0 && s.ID == service.Of(f.stored).ID {
		f.value("context").text.SetText(fmt.Sprint(f.stored.ContextSize))
	}
	if effort := f.value("effort"); !slices.Contains(s.Efforts, effort.choice.Value) {
		effort.choice.Value = effort.Default
	}
	f.connectionTest.clear()
}

func (f *form) value(key string) *value {
	return f.values[slices.IndexFunc(f.values, func(v *value) bool { return v.Key == key })]
}

// draft returns the profile that the controls describe, and the first value that cannot be read.
func (f *form) draft() (p profile.Profile, bad *value) {
	text := func(field *widget.Field) string { return strings.TrimSpace(field.Text()) }
	s := f.service
	p = s.Apply(profile.Profile{Name: cmp.Or(text(&f.name), f.freeName()), Added: f.stored.Added}, profile.Memory{})
	p.Model, p.Embeds = text(&f.model), f.embeds.On && (f.stored.Name != "" || f.canEmbed())
	if s.ID == profile.ToolCustom {
		p.Command = text(&f.command)
	}
	if s.Provider == profile.LMStudio && p.Model == profile.AutoModel {
		p.Prefer = text(&f.prefer)
	}
	if s.HTTP() {
		p.URL = text(&f.url)
		p.Region = f.region.Value
		p.KeyInVault = f.keyPlace.Value == inVault
		if f.keyPlace.Value == inVariable {
			p.KeyEnv = strings.TrimPrefix(text(&f.variable), "$")
		}
		p.Via, p.ViaMachine = text(&f.via), f.viaMachine
		p.Trusted = f.trusted.On && p.Trustable()
	}
	for i, field := range p.Fields() {
		if !s.Takes(field.Key) {
			continue
		}
		hidden := p.Embeds && (field.Key == "context" || field.Key == "input-limit")
		if field.Set(f.values[i].get()) != nil && bad == nil && !hidden {
			bad = f.values[i]
		}
	}
	if !p.Masked() && !p.Embeds && f.fallback.Value != noFallback {
		p.Fallback, p.FallbackUnasked = f.fallback.Value, f.unasked.On
	}
	return p, bad
}

func (f *form) canEmbed() bool {
	return f.service.Kind != service.Tool && f.service.Provider != profile.Anthropic
}

// freeName is the name that a profile gets if the user leaves it unnamed.
func (f *form) freeName() string {
	name := cmp.Or(f.stored.Name, f.service.ID)
	for n := 2; f.stored.Name == "" && f.has(name); n++ {
		name = fmt.Sprintf("%s-%d", f.service.ID, n)
	}
	return name
}

func (f *form) changed() bool {
	p, bad := f.draft()
	return p != f.opened || bad != nil || f.key.Text() != ""
}

// update takes the controls' input, and reports Enter in a field.
func (f *form) update(gtx layout.Context) (submitted bool) {
	before, _ := f.draft()
	fields := []*widget.Field{&f.name, &f.url, &f.via, &f.key, &f.variable, &f.command, &f.model, &f.prefer}
	for _, v := range f.values {
		fields = append(fields, &v.text)
		v.choice.Changed(gtx)
	}
	for _, field := range fields {
		if field.Changed(gtx) {
			field.Error = ""
			f.connectionTest.clear()
			// Trust applies to one address on one machine, so a change of either revokes it.
			switch field {
			case &f.url:
				f.trusted.On = false
			case &f.via:
				f.trusted.On = false
				f.viaMachine = ""
				f.live = nil
			}
		}
		submitted = field.Submitted(gtx) || submitted
	}
	for _, s := range []*widget.Switch{&f.isDefault, &f.trusted, &f.embeds, &f.unasked} {
		s.Changed(gtx)
	}
	f.keyPlace.Changed(gtx)
	f.fallback.Changed(gtx)
	switch {
	case f.services.Changed(gtx):
		f.switchTo(service.All()[slices.Index(f.services.Options, f.services.Value)])
	case f.region.Changed(gtx):
		f.url.SetText(f.service.Endpoint(f.region.Value))
	case f.choose.Clicked(gtx):
		openPicker(f, &f.model)
	case f.choosePreferred.Clicked(gtx):
		openPicker(f, &f.prefer)
	}
	if after, _ := f.draft(); after.URL != f.liveURL {
		f.live = nil
	} else if after.Effort != before.Effort {
		f.connectionTest.clear()
	}
	return submitted
}

// loadModels fetches the live list, and then calls done.
func (f *form) loadModels(done func(error)) context.CancelFunc {
	p, key, err := f.request()
	id := f.service.ID
	return page.Go(f.env, func(ctx context.Context) ([]service.Model, error) {
		if err != nil && !service.Of(p).Unlisted {
			return nil, err
		}
		return f.env.Core.Gateway.ListModels(ctx, p, key)
	}, func(models []service.Model, err error) {
		if err == nil && id == f.service.ID {
			f.live, f.liveURL = models, p.URL
		}
		done(err)
	})
}

// take sets the model, and the values that its service reports for it.
func (f *form) take(m service.Model) {
	f.model.SetText(m.ID)
	f.model.Error = ""
	f.connectionTest.clear()
	if f.stored.Name == "" && !m.Custom {
		f.embeds.On = m.Embeds
	}
	// For a local model the user chooses the context size, because it decides the memory use.
	if size := &f.value("context").text; f.service.Kind == service.Cloud {
		size.SetText("")
		if m.ContextSize > 0 {
			size.SetText(fmt.Sprint(m.ContextSize))
		}
	}
}
