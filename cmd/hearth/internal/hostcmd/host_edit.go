package hostcmd

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/sessions/hosts"
)

// hostFlags adds a flag for each field, and returns a function that copies
// those that were given into a host.
func hostFlags(flags *pflag.FlagSet) func(*hosts.Host) {
	var given hosts.Host
	setters := map[string]func(*hosts.Host){}
	text := func(name, help string, field func(*hosts.Host) *string) {
		flags.StringVar(field(&given), name, "", help)
		setters[name] = func(h *hosts.Host) { *field(h) = *field(&given) }
	}
	onOff := func(name, help string, field func(*hosts.Host) *bool) {
		flags.BoolVar(field(&given), name, false, help)
		setters[name] = func(h *hosts.Host) { *field(h) = *field(&given) }
	}
	list := func(name, short, help string, field func(*hosts.Host) *[]string) {
		flags.StringArrayVarP(field(&given), name, short, nil, help+"; repeat it for more, or give '' for none")
		setters[name] = func(h *hosts.Host) { *field(h) = *field(&given) }
	}
	text("group", "the `GROUP` in the sidebar", func(h *hosts.Host) *string { return &h.Group })
	text("address", "the host's `ADDRESS`, or an alias of the ssh config", func(h *hosts.Host) *string { return &h.Address })
	text("user", "the `USER` to log in as", func(h *hosts.Host) *string { return &h.User })
	text("identity", "the private key's `FILE`", func(h *hosts.Host) *string { return &h.IdentityFile })
	text("jump", "the `HOSTS` to go through, as for ssh -J", func(h *hosts.Host) *string { return &h.Jump })
	text("profile", "the agent's `PROFILE` on this host", func(h *hosts.Host) *string { return &h.Profile })
	text("start-command", "a `COMMAND` to enter at the first prompt of each new shell",
		func(h *hosts.Host) *string { return &h.StartCommand })
	text("color", colorHelp, func(h *hosts.Host) *string { return (*string)(&h.Color) })
	text("mode", modeHelp, func(h *hosts.Host) *string { return (*string)(&h.Mode) })
	flags.SetNormalizeFunc(colourAsColor)
	onOff("forward-agent", "let the host use your ssh-agent", func(h *hosts.Host) *bool { return &h.ForwardAgent })
	onOff("durable", "keep the programs of new panes running while the link is down", func(h *hosts.Host) *bool { return &h.Durable })
	onOff("disable-agent", "refuse every run of Hearth's agent on this host", func(h *hosts.Host) *bool { return &h.AgentDisabled })
	list("local-forward", "L", "a `FORWARD` as for ssh -L", func(h *hosts.Host) *[]string { return &h.LocalForwards })
	list("remote-forward", "R", "a `FORWARD` as for ssh -R", func(h *hosts.Host) *[]string { return &h.RemoteForwards })
	list("dynamic-forward", "D", "a `PORT` as for ssh -D", func(h *hosts.Host) *[]string { return &h.DynamicForwards })
	flags.IntVar(&given.Port, "port", 0, "the `PORT`; 0 leaves it to the ssh config")
	setters["port"] = func(h *hosts.Host) { h.Port = given.Port }
	return func(h *hosts.Host) {
		flags.Visit(func(flag *pflag.Flag) {
			if set := setters[flag.Name]; set != nil {
				set(h)
			}
		})
	}
}

func (a *app) hostAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME [[USER@]ADDRESS[:PORT]]",
		Short: "Save a host; without an address, NAME is that too",
		Example: "  hearth host add web-1 deploy@10.0.0.5 --group Production --color red --mode confirm-each\n" +
			"  hearth host add db-1 --disable-agent",
		Args: cobra.RangeArgs(1, 2),
	}
	apply := hostFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h := hosts.Host{Name: args[0], Address: args[len(args)-1]}
		apply(&h)
		return a.saveHost(cmd, h, "")
	}
	return cmd
}

func (a *app) hostEditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit NAME", Short: "Change what the flags name; a host of the ssh config becomes a saved one", Args: cobra.ExactArgs(1),
	}
	apply, name := hostFlags(cmd.Flags()), cmd.Flags().String("name", "", "a new `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, former, err := a.findHost(args[0])
		if err != nil {
			return err
		}
		apply(&h)
		if *name != "" {
			h.Name = *name
		}
		return a.saveHost(cmd, h, former)
	}
	return cmd
}

// findHost also takes an alias of the ssh config, which has no saved name.
func (a *app) findHost(name string) (h hosts.Host, savedAs string, err error) {
	h, err = a.Core().Hosts.Find(name)
	if !errors.Is(err, hosts.ErrNotSaved) {
		return h, name, err
	}
	listing, listErr := a.Core().Hosts.List()
	if i := slices.IndexFunc(listing.Entries, func(e hosts.Entry) bool { return e.Name == name }); i >= 0 {
		return listing.Entries[i].Host, "", nil
	}
	return h, "", cmp.Or(listErr, err)
}

func (a *app) saveHost(cmd *cobra.Command, h hosts.Host, former string) (err error) {
	// Save an absolute path, since the host is also used from other folders.
	if key := h.IdentityFile; cmd.Flags().Changed("identity") && key != "" && !strings.ContainsAny(key[:1], "~%$") {
		if h.IdentityFile, err = filepath.Abs(key); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("profile") && h.Profile != "" {
		if _, err := a.Core().Profiles.Find(h.Profile); err != nil {
			return err
		}
	}
	h, err = a.Core().Hosts.Save(h, former)
	return reportSaved(cmd, h, err)
}

func reportSaved(cmd *cobra.Command, h hosts.Host, err error) error {
	if _, ok := errors.AsType[*hosts.FieldError](err); ok {
		return cmdutil.UsageError(err)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Saved the host %s.\n", h.Name)
	return err
}
