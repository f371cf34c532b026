package modelcmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/service"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
)

// profileWizard makes the first profile, at a terminal, from a server, tool or key that the user already has.
type profileWizard struct {
	*app
	cmd     *cobra.Command
	answers *bufio.Reader
	// ways are the choices, by the letter that picks each. The one without a service is an API key.
	ways map[string]gateway.Found
}

const (
	foundLetters = "abcdefghij"
	keyLetter    = "k"
)

// discover looks for the choices, and returns their description.
func (w *profileWizard) discover(ctx context.Context) string {
	w.ways = map[string]gateway.Found{}
	var text strings.Builder
	found := w.Core().Gateway.Discover(ctx)
	for i, f := range found[:min(len(found), len(foundLetters))] {
		letter, detail := foundLetters[i:i+1], english.Plural(len(f.ChatModels()), "model", "")
		if f.Service.Kind == service.Tool {
			detail = "with its own sign-in"
		} else if f.Problem != nil {
			detail = "needs a key"
		}
		w.ways[letter] = f
		fmt.Fprintf(&text, "  %s  %s (%s), %s\n", letter, f.Service.Name, sanitize.Strip(f.Where), detail)
	}
	if w.Core().Gateway.CheckOnline() == nil {
		w.ways[keyLetter] = gateway.Found{}
		fmt.Fprintf(&text, "  %s  an API key of a cloud service\n", keyLetter)
	}
	return text.String()
}

// run saves the profile only once it has answered.
func (w *profileWizard) run(ctx context.Context, found gateway.Found) (err error) {
	var p profile.Profile
	switch {
	case found.Service.ID == "":
		p, err = w.cloudProfile(ctx)
	case found.Service.Kind == service.Tool:
		p = found.Service.Apply(profile.Profile{}, profile.Memory{})
	default:
		p, err = w.serverProfile(ctx, found)
	}
	if err != nil {
		return err
	}
	p.Name = service.Of(p).ID
	var key ask.Answer
	if p.KeyInVault {
		key, err = ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Secret, Title: "API key for " + service.Of(p).Name})
		if err != nil {
			return err
		}
	}
	out, core := w.cmd.ErrOrStderr(), w.Core()
	if err := core.Profiles.CheckSave("", p); err != nil {
		return err
	}
	fmt.Fprintln(out, "Sending a test request…")
	trial, err := core.Gateway.Test(ctx, p, key.Text)
	if err == nil {
		err = core.Gateway.SaveProfile(ctx, "", p, key.Text)
	}
	if err == nil {
		fmt.Fprintf(out, "Added the profile %s: it %s. Secrets are %s.\n", p.Name, trial, secrecy(p))
	}
	return err
}

func (w *profileWizard) cloudProfile(ctx context.Context) (profile.Profile, error) {
	clouds := slices.DeleteFunc(service.All(), func(s service.Service) bool { return s.Kind != service.Cloud })
	var names []string
	for _, s := range clouds {
		names = append(names, s.Name)
	}
	name, err := w.pick(ctx, "Which service?", names)
	if err != nil {
		return profile.Profile{}, err
	}
	s := clouds[slices.Index(names, name)]
	p := s.Apply(profile.Profile{}, profile.Memory{})
	model, err := w.line(ctx, fmt.Sprintf("Which model? [%s]", p.Model))
	p.Model = cmp.Or(model, p.Model)
	if os.Getenv(s.KeyEnv) == "" {
		p.KeyInVault = true
		return p, err
	}
	p.KeyEnv = s.KeyEnv
	fmt.Fprintf(w.cmd.ErrOrStderr(), "The key is read from $%s.\n", s.KeyEnv)
	return p, err
}

func (w *profileWizard) serverProfile(ctx context.Context, found gateway.Found) (p profile.Profile, err error) {
	p = found.Service.Apply(profile.Profile{}, profile.Memory{URL: found.Where})
	p.KeyInVault = errors.Is(found.Problem, gateway.ErrNeedsKey)
	var ids []string
	for _, m := range found.ChatModels() {
		ids = append(ids, m.ID)
	}
	if len(ids) == 0 {
		p.Model, err = w.line(ctx, "The model's ID:")
	} else {
		p.Model, err = w.pick(ctx, "Which model?", ids)
	}
	if err != nil || !p.Trustable() {
		return p, err
	}
	answer, err := w.line(ctx, "Does this server run the model itself? Then nothing is masked, and it works offline. [y/N]")
	p.Trusted = console.IsYes(answer)
	return p, err
}

// pick takes an option's number or text. The first is the default.
func (w *profileWizard) pick(ctx context.Context, question string, options []string) (string, error) {
	out := w.cmd.ErrOrStderr()
	for i, option := range options {
		fmt.Fprintf(out, "  %d  %s\n", i+1, sanitize.Strip(option))
	}
	for {
		answer, err := w.line(ctx, question+" [1]")
		if err != nil {
			return "", err
		}
		if n, err := strconv.Atoi(cmp.Or(answer, "1")); err == nil && n >= 1 && n <= len(options) {
			return options[n-1], nil
		}
		if i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, answer) }); i >= 0 {
			return options[i], nil
		}
		fmt.Fprintf(out, "hearth: type a number from 1 to %d\n", len(options))
	}
}

func (w *profileWizard) line(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(w.cmd.ErrOrStderr(), prompt, " ")
	answer, err := console.ReadLine(ctx, w.answers)
	if errors.Is(err, io.EOF) {
		err = ask.ErrCancelled
	}
	return answer, err
}
