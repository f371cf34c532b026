package hosts

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"

	"hearth/sessions/sshconfig"
)

// IsCommand reports whether text is a command line of ssh, as people paste it in place of an address.
func IsCommand(text string) bool {
	words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(text), "$ "))
	return len(words) > 1 && words[0] == "ssh"
}

// ParseCommand reads such a line as a host without a name. It refuses what it cannot carry over, since the
// connection would then differ from the one that the line makes.
func ParseCommand(line string) (h Host, _ error) {
	line = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(line), "$ "), "$HOME/", "~/")
	words, err := shell.Fields(line, func(string) string { return "" }) // without a home, ~ stays as it is
	if err != nil || strings.Contains(line, "$") {
		return h, errors.New("that ssh command needs a shell; type it in a terminal")
	}
	flags := pflag.NewFlagSet("ssh", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.FuncP("p", "p", "", func(port string) (err error) {
		h.Port, err = strconv.Atoi(port)
		return err
	})
	flags.StringVarP(&h.User, "l", "l", "", "")
	keys := flags.StringArrayP("i", "i", nil, "")
	flags.StringVarP(&h.Jump, "J", "J", "", "")
	flags.BoolVarP(&h.ForwardAgent, "A", "A", false, "")
	flags.StringArrayVarP(&h.LocalForwards, "L", "L", nil, "")
	flags.StringArrayVarP(&h.RemoteForwards, "R", "R", nil, "")
	flags.StringArrayVarP(&h.DynamicForwards, "D", "D", nil, "")
	for _, harmless := range []string{"t", "v", "q", "C", "N", "f"} {
		flags.BoolP(harmless, harmless, false, "")
	}
	if flags.Parse(words[1:]) != nil || flags.NArg() != 1 || len(*keys) > 1 {
		return h, errors.New("of an ssh command, Hearth reads a destination with -p, -l, one -i, -J, -A, -L, -R and -D; " +
			"type any other in a terminal")
	}
	target, err := sshconfig.ParseTarget(flags.Arg(0))
	if err != nil {
		return h, fmt.Errorf("ssh's destination: %w", err)
	}
	h.Address, h.IdentityFile = target.Host, strings.Join(*keys, "")
	if h.User == "" {
		h.User = target.User
	}
	if h.Port == 0 {
		h.Port = target.Port
	}
	return h, nil
}

// Label returns a host's title for a tab. That is its name, or for a command line user@address:port.
func Label(name string) string {
	if IsCommand(name) {
		if h, err := ParseCommand(name); err == nil {
			return describe(h.User, h.Address, h.Port)
		}
	}
	return name
}

// withCommand returns the host with the options of a command line, which override its own.
func (h Host) withCommand(pasted Host) Host {
	for field, value := range map[*string]string{&h.User: pasted.User, &h.IdentityFile: pasted.IdentityFile, &h.Jump: pasted.Jump} {
		if value != "" {
			*field = value
		}
	}
	if pasted.Port != 0 {
		h.Port = pasted.Port
	}
	h.ForwardAgent = h.ForwardAgent || pasted.ForwardAgent
	h.LocalForwards = append(pasted.LocalForwards, h.LocalForwards...)
	h.RemoteForwards = append(pasted.RemoteForwards, h.RemoteForwards...)
	h.DynamicForwards = append(pasted.DynamicForwards, h.DynamicForwards...)
	return h
}
