package route

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"hearth/sessions/runner"
	"hearth/sessions/sshconfig"
)

// Verdict says whether a command line leads its terminal to another place.
type Verdict int

// The values of Verdict.
const (
	Stays   Verdict = iota // it works on this machine
	Follows                // it leads elsewhere, and a Hop leads there too
	Opaque                 // it leads elsewhere, and Hearth cannot follow
)

// opaquePrograms show a shell that may be anywhere.
var opaquePrograms = []string{
	"mosh", "mosh-client", "et", "telnet", "rlogin", "tsh", "session-manager-plugin", "zellij", "dtach", "abduco", "lxc", "incus",
	"lxc-attach", "machinectl", "run0", "systemd-nspawn", "multipass", "virsh", "adb", "wsl", "minicom", "picocom", "k9s", "crictl",
}

// Parse reads the command line of a program that has a terminal. It runs in dir, with env.
func Parse(argv []string, dir string, env runner.Env) (Hop, Verdict) {
	argv = withoutInterpreter(argv)
	if len(argv) == 0 {
		return Hop{}, Stays
	}
	hop, verdict := Hop{}, Stays
	switch program := strings.TrimSuffix(path.Base(argv[0]), ".exe"); {
	case program == "ssh":
		hop, verdict = parseSSH(argv)
	case program == "docker", program == "podman", program == "nerdctl":
		hop, verdict = parseDocker(argv, false)
	case program == "docker-compose", program == "podman-compose":
		hop, verdict = parseDocker(argv, true)
	case program == "kubectl", program == "oc":
		hop, verdict = parseKubectl(argv)
	case slices.Contains(opaquePrograms, program):
		verdict = Opaque
	}
	if verdict != Follows {
		return Hop{}, verdict
	}
	hop.Dir, hop.Selectors, hop.secrets = dir, selectors(env), &secrets{env: env}
	return hop, Follows
}

// withoutInterpreter turns `/bin/sh /usr/bin/docker …`, which is how a script shows, into the command that was typed.
func withoutInterpreter(argv []string) []string {
	if len(argv) < 2 || strings.HasPrefix(argv[1], "-") {
		return argv
	}
	name := path.Base(argv[0])
	if slices.Contains([]string{"sh", "bash", "dash", "zsh"}, name) || strings.HasPrefix(name, "python") {
		return argv[1:]
	}
	return argv
}

// IntoNamespace returns the hop to the namespaces and the root folder of a process.
func IntoNamespace(pid int, name string) Hop {
	argv := []string{"nsenter", "--target", strconv.Itoa(pid), "--all", "--root", "--preserve-credentials", "--"}
	return Hop{Kind: Namespace, Name: name, Argv: argv, secrets: &secrets{}}
}

func parseSSH(argv []string) (Hop, Verdict) {
	line, err := sshconfig.ParseCommandLine(argv[1:])
	switch {
	case err != nil:
		return Hop{}, Opaque
	case !line.Interactive:
		return Hop{}, Stays
	}
	return Hop{Kind: SSH, Name: line.Host, Argv: append([]string{argv[0]}, line.Login...)}, Follows
}

// options reads the options at the start of words. Those named in valued take a value.
// Each result is an option, and its value if that is a word of its own.
func options(words, valued []string) (found [][]string, rest []string) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") && words[0] != "--" {
		word := words[0]
		if isCluster(word) { // -itu root
			last := "-" + word[len(word)-1:]
			found, word = append(found, []string{"-it"}), last
		}
		if slices.Contains(valued, word) && len(words) > 1 {
			found, words = append(found, []string{word, words[1]}), words[2:]
		} else {
			found, words = append(found, []string{word}), words[1:]
		}
	}
	return found, words
}

// isCluster reports whether a word is -i or -t, followed by one more letter.
func isCluster(word string) bool {
	return len(word) > 2 && word[1] != '-' && strings.Trim(word[1:len(word)-1], "it") == ""
}

// named reports whether an option is one of names, also where its value is part of it.
func named(option []string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		short := len(name) == len("-u")
		return option[0] == name || strings.HasPrefix(option[0], name+"=") || short && strings.HasPrefix(option[0], name)
	})
}

var (
	dockerValued = []string{
		"-H", "--host", "-c", "--context", "--config", "-l", "--log-level", "--tlscacert", "--tlscert", "--tlskey", "--connection", "--url",
		"--identity", "--root", "--runroot", "-n", "--namespace",
	}
	composeValued = []string{"-f", "--file", "-p", "--project-name", "--project-directory", "--env-file", "--profile"}
	execValued    = []string{"-u", "--user", "-e", "--env", "--env-file", "-w", "--workdir", "--detach-keys", "--index", "--preserve-fds"}
)

func parseDocker(argv []string, compose bool) (Hop, Verdict) {
	rest := argv[1:]
	if !compose {
		_, rest = options(rest, dockerValued)
		if len(rest) > 0 && (rest[0] == "container" || rest[0] == "compose") {
			compose, rest = rest[0] == "compose", rest[1:]
		}
	}
	if compose {
		_, rest = options(rest, composeValued)
	}
	switch {
	case len(rest) == 0:
		return Hop{}, Stays
	case rest[0] == "run" && !compose && !slices.ContainsFunc(rest, takesInput):
		return Hop{}, Stays
	case slices.Contains([]string{"run", "attach", "start", "debug", "unshare", "machine"}, rest[0]):
		return Hop{}, Opaque
	case rest[0] != "exec":
		return Hop{}, Stays
	}
	line := slices.Clone(argv[:len(argv)-len(rest)+1])
	given, rest := options(rest[1:], execValued)
	if len(rest) == 0 {
		return Hop{}, Opaque
	}
	for _, option := range given {
		if named(option, "-l", "--latest") {
			return Hop{}, Opaque
		}
		if named(option, "-u", "--user", "--index", "--privileged") {
			line = append(line, option...)
		}
	}
	withInput := "-i"
	if compose {
		withInput = "-T"
	}
	return Hop{Kind: Container, Name: rest[0], Argv: append(line, withInput, rest[0])}, Follows
}

func takesInput(word string) bool {
	short := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
	return strings.HasPrefix(word, "--interactive") || short && strings.Contains(word, "i")
}

var kubectlValued = []string{
	"-n", "--namespace", "-c", "--container", "--context", "--kubeconfig", "--cluster", "--user", "-s", "--server", "--as", "--as-group",
	"--as-uid", "--request-timeout", "--pod-running-timeout", "--certificate-authority", "--client-certificate", "--client-key",
	"--tls-server-name", "--cache-dir", "-v", "--token", "--password", "--username", "-f", "--filename",
}

func parseKubectl(argv []string) (Hop, Verdict) {
	var kept, operands []string
	hasSecret := false
	for rest := argv[1:]; len(rest) > 0 && rest[0] != "--"; {
		var given [][]string
		given, rest = options(rest, kubectlValued)
		for _, option := range given {
			hasSecret = hasSecret || named(option, "--token", "--password")
			if !named(option, "-i", "-t", "-q", "--stdin", "--tty", "--quiet") {
				kept = append(kept, option...)
			}
		}
		if len(rest) > 0 && rest[0] != "--" {
			operands, rest = append(operands, rest[0]), rest[1:]
		}
	}
	switch {
	case len(operands) == 0 || !slices.Contains([]string{"exec", "run", "attach", "debug", "rsh"}, operands[0]):
		return Hop{}, Stays
	case operands[0] != "exec" || len(operands) < 2 || hasSecret:
		return Hop{}, Opaque
	}
	line := slices.Concat([]string{argv[0], "exec", "-i"}, kept, []string{operands[1], "--"})
	return Hop{Kind: Pod, Name: strings.TrimPrefix(operands[1], "pod/"), Argv: line}, Follows
}
