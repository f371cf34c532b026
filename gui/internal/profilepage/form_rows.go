package profilepage

import (
	"os"
	"slices"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/inference/service"
)

func (f *form) nameRows(p profile.Profile) []row {
	ui := f.env.UI
	f.name.Placeholder = f.freeName()
	help := "For whatever has no profile of its own."
	if f.defaultAnyway() {
		f.isDefault.On, f.isDefault.Disabled = true, "To change the default, choose another profile for it"
	} else if f.isDefault.Disabled != "" { // another profile has become the default meanwhile
		f.isDefault.On, f.isDefault.Disabled = false, ""
	}
	if p.Masked() && f.defaultIsLocal() {
		help = "Chats and runs would then go to this cloud, and no longer to " + f.roles.Default + " on this computer."
	}
	rows := []row{textRow(ui, &f.name, "What --profile and the menus call it.")}
	if !p.Embeds {
		rows = append(rows, switchRow(ui, &f.isDefault, help))
	}
	return rows
}

// defaultAnyway reports whether the profile is the default already, or will be as the only one.
func (f *form) defaultAnyway() bool {
	return f.loaded && f.stored.Name == f.roles.Default
}

func (f *form) defaultIsLocal() bool {
	return slices.ContainsFunc(f.profiles, func(p profile.Profile) bool {
		return p.Name == f.roles.Default && p.Name != f.stored.Name && !p.Masked()
	})
}

// accessRows returns the rows that say how to reach the service.
func (f *form) accessRows(p profile.Profile) (rows []row) {
	ui, s := f.env.UI, f.service
	if s.ID == profile.ToolCustom {
		commandHelp := "It gets the prompt on its standard input, or in " + profile.PromptFile + ", and prints the answer."
		return []row{textRow(ui, &f.command, commandHelp)}
	}
	if !s.HTTP() {
		return nil
	}
	if s.Regions != nil {
		rows = append(rows, selectRow(ui, &f.region, ""))
	}
	rows = append(rows, textRow(ui, &f.url, ""))
	if s.Kind == service.Server || f.stored.Via != "" {
		rows = append(rows, textRow(ui, &f.via, "A saved host or an ssh alias. localhost in the URL is then that host."))
	}
	rows = append(rows, selectRow(ui, &f.keyPlace, ""))
	switch f.keyPlace.Value {
	case inVault:
		f.key.Placeholder = "Paste the key"
		if f.hasStoredKey() {
			f.key.Placeholder = "Saved; type to replace it"
		}
		rows = append(rows, textRow(ui, &f.key, "It is stored encrypted."))
	case inVariable:
		help := "It is set, and is never stored."
		if os.Getenv(p.KeyEnv) == "" {
			help = "It is not set; export it before starting Hearth."
		}
		rows = append(rows, textRow(ui, &f.variable, help))
	}
	if p.Trustable() && p.Via != "" {
		rows = append(rows, switchRow(ui, &f.trusted, "The host is yours and runs the model itself: mask nothing, and keep no ledger."))
	} else if p.Trustable() {
		const trustHelp = "The model runs on this computer: mask nothing, and allow it offline. " +
			"Untrusted, the server counts as a cloud, as a proxy or a forwarded port should."
		rows = append(rows, switchRow(ui, &f.trusted, trustHelp))
	}
	return rows
}

func (f *form) modelRows(p profile.Profile) []row {
	ui, help := f.env.UI, ""
	f.model.Placeholder = "The model's ID"
	switch {
	case f.service.Kind == service.Tool:
		f.model.Placeholder = "The tool's default"
	case f.service.Provider == profile.LMStudio:
		help = "auto takes the one that is loaded."
	case p.SelfHosted() && !p.Trustable():
		help = "It runs in Ollama's cloud, so secrets are masked."
	}
	pick := func(field *widget.Field, b *widget.Button, help string) row {
		control := column(func(gtx layout.Context) layout.Dimensions {
			return layout.Flex{Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, layout.Flexed(1, field.Widget(ui)), layout.Rigid(b.Widget(ui)))
		})
		return row{field.Label, []event.Tag{field.Tag(), b.Tag()}, page.Labelled(ui, field.Label, help, control)}
	}
	rows := []row{pick(&f.model, &f.choose, help)}
	if f.service.Provider == profile.LMStudio && p.Model == profile.AutoModel {
		rows = append(rows, pick(&f.prefer, &f.choosePreferred, "Taken when several are loaded."))
	}
	if f.stored.Name == "" && f.canEmbed() {
		rows = append(rows, switchRow(ui, &f.embeds, "The model turns text into vectors, and does not chat."))
	}
	effort := f.value("effort")
	effort.choice.Options = append([]string{effort.Default}, f.service.EffortsOf(p.Model, f.live)...)
	if !p.Embeds && (len(effort.choice.Options) > 1 || p.Effort != "") {
		rows = append(rows, f.valueRows("effort")...)
	}
	return rows
}

func (f *form) valueRows(keys ...string) (rows []row) {
	for _, key := range keys {
		if !f.service.Takes(key) {
			continue
		}
		if v := f.value(key); v.Options != nil {
			rows = append(rows, selectRow(f.env.UI, &v.choice, v.Help))
		} else {
			rows = append(rows, textRow(f.env.UI, &v.text, v.Help))
		}
	}
	return rows
}

// fallbackRows are for a profile that chats on this computer.
func (f *form) fallbackRows(p profile.Profile) []row {
	if p.Masked() || p.Embeds {
		return nil
	}
	ui := f.env.UI
	others := slices.DeleteFunc(f.names(false), func(name string) bool { return name == f.stored.Name })
	f.fallback.Options = append([]string{noFallback}, others...)
	rows := []row{selectRow(ui, &f.fallback, "Stands in when this model fails or the input does not fit.")}
	if p.Fallback != "" {
		rows = append(rows, switchRow(ui, &f.unasked, "Secrets are masked either way, and the answer is marked."))
	}
	return rows
}
