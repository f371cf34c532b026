package hosts

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"hearth/sessions/sshconfig"
)

const maxField = 1000

// Host is a saved connection. It holds no secret, so it is also the form that
// is exported. What it leaves empty comes from the ssh config.
type Host struct {
	Name  string `json:"name"`
	Group string `json:"group,omitempty"`
	// Address is a host name, an IP address, or an alias of the ssh config.
	Address      string `json:"address"`
	User         string `json:"user,omitempty"`
	Port         int    `json:"port,omitempty"`
	IdentityFile string `json:"identity_file,omitempty"`
	// Jump is as ssh's ProxyJump, and may also name saved hosts.
	Jump         string `json:"jump,omitempty"`
	ForwardAgent bool   `json:"forward_agent,omitempty"`
	// The forwards are written as for ssh -L, -R and -D.
	LocalForwards   []string `json:"local_forwards,omitempty"`
	RemoteForwards  []string `json:"remote_forwards,omitempty"`
	DynamicForwards []string `json:"dynamic_forwards,omitempty"`
	// Durable makes the programs of new panes outlast the connection.
	Durable bool `json:"durable,omitempty"`
	// StartCommand is entered at the first prompt of each new shell.
	StartCommand string `json:"start_command,omitempty"`

	// Profile is the agent's model here; empty means the default.
	Profile       string `json:"profile,omitempty"`
	AgentDisabled bool   `json:"agent_disabled,omitempty"`
	// Color and Mode are empty for those of the group.
	Color Color `json:"color,omitempty"`
	Mode  Mode  `json:"mode,omitempty"`
}

// FieldError says which field of a Host is wrong, by its name in JSON.
type FieldError struct {
	Field string
	Err   error
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Err.Error() }

func (e *FieldError) Unwrap() error { return e.Err }

// Checked returns the host without stray blanks, and with a user, a port and the options
// of an ssh command moved out of its address. Its error is a *FieldError.
func (h Host) Checked() (Host, error) {
	for _, f := range []struct {
		name string
		text *string
	}{
		{"name", &h.Name}, {"group", &h.Group}, {"address", &h.Address}, {"user", &h.User},
		{"identity_file", &h.IdentityFile}, {"jump", &h.Jump}, {"profile", &h.Profile}, {"start_command", &h.StartCommand},
	} {
		*f.text = strings.TrimSpace(*f.text)
		if len(*f.text) > maxField || strings.ContainsFunc(*f.text, unprintable) {
			return h, &FieldError{f.name, fmt.Errorf("use up to %d printable characters", maxField)}
		}
	}
	if IsCommand(h.Address) {
		pasted, err := ParseCommand(h.Address)
		if err != nil {
			return h, &FieldError{"address", err}
		}
		h = h.withCommand(pasted)
		h.Address = pasted.Address
	}
	target, err := sshconfig.ParseTarget(h.Address)
	if h.Address == "" {
		err = errors.New("give a host name or an IP address")
	}
	if err != nil {
		return h, &FieldError{"address", err}
	}
	h.Address = target.Host
	if h.Name == "" {
		h.Name = target.Host
	}
	if target.User != "" {
		h.User = target.User
	}
	if target.Port != 0 {
		h.Port = target.Port
	}
	if _, err := sshconfig.ParseTarget(h.User + "@host"); h.User != "" && err != nil {
		return h, &FieldError{"user", errors.New("that cannot be a user's name")}
	}
	switch {
	case h.Name[0] == '-' || strings.Contains(h.Name, ","):
		return h, &FieldError{"name", errors.New("it cannot start with a dash or hold a comma")}
	case h.Port < 0 || h.Port > 65535:
		return h, &FieldError{"port", errors.New("use a number from 1 to 65535")}
	}
	if h.Color, err = checkedChoice("color", h.Color, Colors); err != nil {
		return h, err
	}
	if h.Mode, err = checkedChoice("mode", h.Mode, Modes); err != nil {
		return h, err
	}
	if h.Jump, err = checkedJump(h.Jump); err != nil {
		return h, &FieldError{"jump", err}
	}
	for _, list := range []*[]string{&h.LocalForwards, &h.RemoteForwards, &h.DynamicForwards} {
		var specs []string
		for _, spec := range *list {
			spec = strings.TrimSpace(spec)
			if spec != "" {
				specs = append(specs, spec)
			}
		}
		*list = specs
	}
	_, err = h.overrides()
	return h, err
}

// unprintable lets the joiners pass, which emoji and some scripts need.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

func checkedJump(jump string) (string, error) {
	if jump == "" {
		return "", nil
	}
	hops := strings.Split(jump, ",")
	for i, hop := range hops {
		if _, err := sshconfig.ParseTarget(hop); err != nil {
			return jump, err
		}
		hops[i] = strings.TrimSpace(hop)
	}
	return strings.Join(hops, ","), nil
}

func (h Host) overrides() (sshconfig.Overrides, error) {
	o := sshconfig.Overrides{User: h.User, Port: h.Port, ProxyJump: h.Jump}
	if h.IdentityFile != "" {
		o.IdentityFiles = []string{h.IdentityFile}
	}
	if h.ForwardAgent {
		o.ForwardAgent = &h.ForwardAgent
	}
	for _, group := range []struct {
		kind  sshconfig.ForwardKind
		specs []string
	}{{sshconfig.Local, h.LocalForwards}, {sshconfig.Remote, h.RemoteForwards}, {sshconfig.Dynamic, h.DynamicForwards}} {
		for _, spec := range group.specs {
			forward, err := sshconfig.ParseForward(group.kind, spec)
			if err != nil {
				return o, &FieldError{string(group.kind) + "_forwards", err}
			}
			o.Forwards = append(o.Forwards, forward)
		}
	}
	return o, nil
}

// describe is user@address:port, without what is not known.
func describe(user, address string, port int) string {
	if port != 0 && port != 22 {
		if strings.Contains(address, ":") {
			address = "[" + address + "]"
		}
		address = fmt.Sprintf("%s:%d", address, port)
	}
	return strings.TrimPrefix(user+"@"+address, "@")
}
