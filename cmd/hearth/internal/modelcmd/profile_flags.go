package modelcmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/inference/profile"
	"hearth/inference/service"
)

// profileFlags are the flags that `profile add` and `profile set` share.
type profileFlags struct {
	cmd   *cobra.Command
	given profile.Profile
	local string
}

func newProfileFlags(cmd *cobra.Command) *profileFlags {
	f := &profileFlags{cmd: cmd}
	flags, p := cmd.Flags(), &f.given
	flags.SortFlags = false
	flags.StringVar(&p.Service, "service", "", "the `ID` of a preset, as listed by hearth profile services")
	flags.StringVar(&p.URL, "url", "", "the server's `BASE_URL`, which usually ends in /v1")
	flags.StringVar(&p.Via, "via", "", "the SSH `HOST` from which the URL is reached; localhost is then that host")
	flags.StringVar(&p.Region, "region", "", "Bedrock's `REGION`")
	flags.StringVar(&p.Model, "model", "", "the server's `ID` for the model; for LM Studio also auto")
	flags.StringVar(&p.Prefer, "prefer", "", "the `ID` that auto takes when several models are loaded")
	flags.StringVar(&p.KeyEnv, "key-env", "", "the environment `VARIABLE` that holds the key")
	flags.BoolVar(&p.KeyInVault, "ask-key", false, "ask for the key, or read it from a pipe, and keep it in the vault")
	flags.BoolVar(&p.Trusted, "trusted", false,
		"the server is on this computer, or on the --via host, and runs the model itself, so mask nothing")
	flags.StringVar(&p.Tool, "cli", "", "a `TOOL`: claude, codex, lms, or a command that answers its standard input")
	flags.StringVar(&f.local, "local", "", "the name of an imported `MODEL`")
	flags.StringVar(&p.Fallback, "fallback", "", "the `PROFILE` that stands in when this local one fails")
	flags.BoolVar(&p.FallbackUnasked, "fallback-unasked", false, "fall back without asking first")
	for _, field := range p.Fields() {
		help := field.Label + ". " + field.Help
		if field.Options != nil {
			help += " One of " + strings.Join(field.Options, ", ") + "."
		}
		flags.String(field.Key, "", help+" Default: "+field.Default)
	}
	cmd.MarkFlagsMutuallyExclusive("key-env", "ask-key")
	cmd.MarkFlagsMutuallyExclusive("service", "cli", "local")
	cmd.MarkFlagsMutuallyExclusive("local", "model")
	return f
}

func (f *profileFlags) has(name string) bool { return f.cmd.Flags().Changed(name) }

// apply returns p with the flags that were given. p is empty for a new profile.
func (f *profileFlags) apply(p profile.Profile, profiles *profile.Registry) (profile.Profile, error) {
	given, old := f.given, p
	s, err := f.service(p)
	if err != nil {
		return p, err
	}
	moved := p.Provider == "" || s.ID != service.Of(p).ID
	if moved {
		var last profile.Memory
		if f.has("service") {
			if last, err = profiles.Memory(s.ID); err != nil {
				return p, err
			}
		}
		p = s.Apply(p, last)
		p.Embeds = old.Embeds || given.Embeds
	}
	if err := f.checkApplies(s); err != nil {
		return p, err
	}
	if f.has("region") {
		p.Region, p.URL = given.Region, s.Endpoint(given.Region)
	}
	for name, take := range map[string]func(){
		"url":      func() { p.URL = given.URL },
		"via":      func() { p.Via, p.ViaMachine = strings.TrimSpace(given.Via), "" },
		"model":    func() { p.Model = given.Model },
		"local":    func() { p.Model = f.local },
		"prefer":   func() { p.Prefer = given.Prefer },
		"key-env":  func() { p.KeyEnv, p.KeyInVault = given.KeyEnv, false },
		"ask-key":  func() { p.KeyEnv, p.KeyInVault = "", given.KeyInVault },
		"fallback": func() { p.Fallback = given.Fallback },
	} {
		if f.has(name) {
			take()
		}
	}
	// Trust applies to one address, so a new address loses it.
	p.Trusted = given.Trusted || !f.has("trusted") && p.Trusted && p.URL == old.URL
	p.FallbackUnasked = p.Fallback != "" && (given.FallbackUnasked || !f.has("fallback-unasked") && p.FallbackUnasked)
	switch {
	case s.ID == profile.ToolCustom && f.has("cli") && given.Tool != profile.ToolCustom:
		p.Command = given.Tool
	case s.Kind == service.BuiltIn && moved:
		model, _ := profiles.Model(p.Model) // a missing one is reported when the profile is stored
		p.Embeds = model.Embeds
	case moved && p.URL == s.Endpoint(p.Region) && !f.has("key-env") && !f.has("ask-key"):
		p.KeyEnv = s.KeyEnv
	case !f.has("service") && old.Provider == "":
		p.Service = "" // a bare URL, as it has always been stored
	}
	for _, field := range p.Fields() {
		if !f.has(field.Key) {
			continue
		}
		if !s.Takes(field.Key) {
			return p, fmt.Errorf("--%s does not apply to the service %s", field.Key, s.ID)
		}
		if err := field.Set(f.cmd.Flag(field.Key).Value.String()); err != nil {
			return p, fmt.Errorf("--%s: %w", field.Key, err)
		}
	}
	if p.Embeds && moved && !f.has("model") && !f.has("local") {
		return p, errors.New("name the embedding model with --model")
	}
	return p, nil
}

// service is the one that the flags name, or else p's own.
func (f *profileFlags) service(p profile.Profile) (service.Service, error) {
	switch {
	case f.has("service"):
		return service.Find(f.given.Service)
	case f.has("local"):
		p = profile.Profile{Provider: profile.Local}
	case f.has("cli"):
		if s, err := service.Find(strings.TrimSuffix(f.given.Tool, "-code")); err == nil && s.Kind == service.Tool {
			return s, nil
		}
		return service.Find(profile.ToolCustom)
	case p.Provider == "" && !f.has("model"):
		return service.Service{}, errors.New("--url needs --model, the server's ID for the model")
	case p.Provider == "" && strings.HasSuffix(strings.TrimRight(f.given.URL, "/"), "/v1/messages"):
		p.Provider = profile.Anthropic
	}
	p.Provider = cmp.Or(p.Provider, profile.OpenAI)
	return service.Of(p), nil
}

// checkApplies returns an error if a flag was given that does not apply to the service s.
func (f *profileFlags) checkApplies(s service.Service) error {
	for _, rule := range []struct {
		flag string
		fits bool
	}{
		{"url", s.HTTP()}, {"via", s.HTTP()}, {"key-env", s.HTTP()}, {"ask-key", s.HTTP()}, {"trusted", s.HTTP()},
		{"region", s.Regions != nil}, {"prefer", s.Provider == profile.LMStudio}, {"effort", s.Efforts != nil},
	} {
		if f.has(rule.flag) && !rule.fits {
			return fmt.Errorf("--%s does not apply to the service %s", rule.flag, s.ID)
		}
	}
	return nil
}
