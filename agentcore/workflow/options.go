package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/agentcore"
	"hearth/store"
)

// The limits of Options.
const (
	MaxSuggestions   = 3
	maxInstruction   = 8 << 10
	keptInstructions = 10
)

// Option is one way to harden a script.
type Option struct {
	Name, Label string
	// Instruction is the option's text in the prompt.
	Instruction string
	// Hosts marks an option that applies only to a script with a host list.
	Hosts bool
}

// Hardening lists the options that are on unless the user says otherwise.
func Hardening() []Option {
	return []Option{
		{
			Name:        "strict",
			Label:       "Strict mode",
			Instruction: "Use the language's strict mode, so that an error or an unset variable stops it.",
		},
		{Name: "trap", Label: "Error trap", Instruction: "Catch errors in one place, say which step failed, and clean up."},
		{
			Name:        "exit-codes",
			Label:       "Exit codes",
			Instruction: "End with 0 on success, and with a documented code for each kind of failure.",
		},
		{Name: "logging", Label: "Logging", Instruction: "Log each step to standard error, with the time and a level."},
		{Name: "config", Label: "Configuration block", Instruction: "Keep paths, names and limits in one block of settings near the top."},
		{Name: "summary", Label: "Summary", Instruction: "Print a short summary at the end."},
		{Name: "lint", Label: "Lint-clean", Instruction: "Write what the language's usual linter passes without a warning."},
		{
			Name:        "preconditions",
			Label:       "Preconditions",
			Instruction: "Before any change, check that the needed programs, files and rights are there.",
		},
		{Name: "idempotent", Label: "Idempotency", Instruction: "Make a second run harmless: skip a change that is made already."},
		{
			Name:        "dry-run",
			Label:       "Dry run",
			Instruction: "Offer a dry run (--dry-run, or the language's own way) that shows the changes and makes none.",
		},
		{
			Name:        "help",
			Label:       "Help",
			Instruction: "Explain the usage, the parameters and the environment variables (--help, or the language's own way).",
		},
		{
			Name:        "timeout",
			Label:       "Connection time limit",
			Instruction: "Give up on a host that does not connect in 10 seconds, and never wait for a login prompt.",
			Hosts:       true,
		},
		{
			Name:        "keep-going",
			Label:       "Go on after a failed host",
			Instruction: "When a host fails, go on with the others, list each host's result, and fail at the end.",
			Hosts:       true,
		},
	}
}

// Guards lists the options of input hardening, which are off unless the user asks.
func Guards() []Option {
	return []Option{
		{
			Name:        "allowlist",
			Label:       "Parameter allowlists",
			Instruction: "Check each parameter against a list or pattern of allowed values, and a length limit.",
		},
		{Name: "format", Label: "File format", Instruction: "Check that each input file is a regular file of the expected format."},
		{
			Name:  "size",
			Label: "File size",
			Instruction: "Before reading an input file, check its size against the variable MAX_FILE_SIZE, in " +
				"bytes, where 0 means no limit.",
		},
		{
			Name:        "log",
			Label:       "Security log lines",
			Instruction: "Log each refusal in a line that starts with SECURITY, without the refused value.",
		},
		{Name: "force", Label: "Force override", Instruction: "With FORCE=1 or --force, a failed input check only warns."},
	}
}

// Names returns the names of the options.
func Names(options []Option) (names []string) {
	for _, o := range options {
		names = append(names, o.Name)
	}
	return names
}

// Options holds the user's choices for a script.
type Options struct {
	Languages []Language `json:"languages"`
	// Suggestions is how many scripts to write in each language.
	Suggestions int `json:"suggestions"`
	// Without names the Hardening options that are off, and Guards names the Guards options that are on.
	Without   []string `json:"without"`
	Guards    []string `json:"guards"`
	MaxFileMB int      `json:"max_file_mb"`
	// Header names a snippet of the category snippet.Headers.
	Header    string `json:"header"`
	Flowchart bool   `json:"flowchart"`

	Instruction string `json:"-"`
	Profile     string `json:"-"`
}

// Defaults are the options of a user who has chosen nothing.
func Defaults() Options { return Options{Languages: []Language{Bash}, Suggestions: 1, MaxFileMB: 10} }

// Check says what is wrong with them.
func (o Options) Check() error {
	switch {
	case len(o.Languages) == 0 || slices.ContainsFunc(o.Languages, func(l Language) bool { return l.Title() == "" }):
		return errors.New("choose a language")
	case o.Suggestions < 1 || o.Suggestions > MaxSuggestions:
		return fmt.Errorf("ask for 1 to %d suggestions in a language", MaxSuggestions)
	case o.MaxFileMB < 0 || o.MaxFileMB > 1<<30:
		return errors.New("give the largest input file as a whole number of MB, or 0 for no limit")
	case len(o.Instruction) > maxInstruction:
		return fmt.Errorf("the instructions are longer than %d KiB; shorten them, or make them a skill", maxInstruction>>10)
	}
	return errors.Join(known(o.Without, Hardening()), known(o.Guards, Guards()))
}

func known(names []string, options []Option) error {
	for _, name := range names {
		if !slices.Contains(Names(options), name) {
			return fmt.Errorf("%q is no such option; use %s", name, strings.Join(Names(options), ", "))
		}
	}
	return nil
}

// Variant is one of the scripts that Options ask for. Number counts from 1 within its language.
type Variant struct {
	Language Language
	Number   int
}

// Variants lists them, each language once.
func (o Options) Variants() (all []Variant) {
	for i, l := range o.Languages {
		for n := 1; n <= o.Suggestions && slices.Index(o.Languages, l) == i; n++ {
			all = append(all, Variant{l, n})
		}
	}
	return all
}

// Preferences holds the initial values of the window's form: the last choices, and the latest instructions, newest first.
type Preferences struct {
	Options      Options  `json:"options"`
	Instructions []string `json:"instructions"`
}

var preferences = store.Table[Preferences]{Name: "workflow", Version: 1}

const preferencesID = "form"

// Recall returns the Preferences, or Defaults if there are none.
func Recall(core *agentcore.Core) (Preferences, error) {
	h, err := preferences.Get(core.Profiles.Records(), preferencesID)
	if errors.Is(err, store.ErrNotFound) || store.IsDamaged(err) {
		return Preferences{Options: Defaults()}, nil
	}
	return h, err
}

// Remember adds a choice to the Preferences, but no instruction that holds a secret.
func Remember(core *agentcore.Core, o Options) (Preferences, error) {
	h, err := Recall(core)
	if err != nil {
		return h, err
	}
	masker, err := core.Gateway.Masker()
	if err != nil {
		return h, err
	}
	said := strings.TrimSpace(o.Instruction)
	h.Options = o
	if said != "" && masker.Text(said) == said {
		others := slices.DeleteFunc(h.Instructions, func(s string) bool { return s == said })
		h.Instructions = append([]string{said}, others[:min(len(others), keptInstructions-1)]...)
	}
	return h, core.Profiles.Records().Batch(preferences.Put(preferencesID, h))
}
