package sshconfig

import (
	"errors"
	"fmt"
	"strings"
)

// CommandLine holds the parsed arguments of OpenSSH's ssh.
type CommandLine struct {
	// Destination is as it was typed, and Host is its host's name.
	Destination, Host string
	// ConfigFile is that of -F.
	ConfigFile string
	// Options are those that choose the host and the login, as for -o.
	Options []string
	// Login is the arguments that log in the same way, without a terminal, a command or forwards. The destination is last.
	Login []string
	// Interactive says that the host gets the terminal.
	Interactive bool
	// Plain says that the host gets the terminal for a login shell, with no option that concerns a control master or
	// ssh's log.
	Plain bool
}

const flagsWithValue = "BbcDEeFIiJLlmOoPpQRSWw"

// optionOfFlag names the options that ssh's flags stand for.
var optionOfFlag = map[byte]string{'i': "IdentityFile", 'J': "ProxyJump", 'l': "User", 'p': "Port", 'c': "Ciphers", 'm': "MACs", 'P': "Tag"}

// ParseCommandLine reads the arguments of ssh, which takes options after the destination too.
func ParseCommandLine(args []string) (line CommandLine, _ error) {
	flags := "" // those that were given
	for len(args) > 0 {
		word := args[0]
		if word == "--" && line.Destination == "" && len(args) > 1 {
			line.Destination, args = args[1], args[2:]
			break
		}
		if word == "--" {
			args = args[1:]
			break
		}
		if !strings.HasPrefix(word, "-") {
			if line.Destination != "" {
				break
			}
			line.Destination, args = word, args[1:]
			continue
		}
		args = args[1:]
		at := strings.IndexAny(word, flagsWithValue)
		if at < 0 {
			flags += word
			continue
		}
		flags += word[:at+1]
		value := word[at+1:]
		if value == "" && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		line.take(word[at], value)
	}
	if line.Destination == "" {
		return line, errors.New("ssh's arguments name no host")
	}
	target, err := ParseTarget(line.Destination)
	if err != nil {
		return line, fmt.Errorf("ssh's destination: %w", err)
	}
	line.Host = target.Host
	line.Login = append(line.Login, "--", line.Destination)
	forced := strings.Contains(flags, "t") || strings.Contains(strings.ToLower(strings.Join(line.Options, "\n")), "requesttty")
	line.Interactive = !strings.ContainsAny(flags, "NWOGQVsfn") && (len(args) == 0 || forced)
	line.Plain = line.Interactive && len(args) == 0 && !strings.ContainsAny(flags, "MSTEvyw")
	return line, nil
}

func (l *CommandLine) take(flag byte, value string) {
	switch name, isOption := optionOfFlag[flag]; {
	case flag == 'F':
		l.ConfigFile = value
	case flag == 'o' && strings.HasPrefix(strings.ToLower(value), "setenv"): // it may hold a secret
		return
	case flag == 'o':
		l.Options = append(l.Options, value)
	case isOption:
		l.Options = append(l.Options, fmt.Sprintf(`%s "%s"`, name, value))
	case flag != 'S' && flag != 'I':
		return
	}
	l.Login = append(l.Login, "-"+string(flag), value)
}
