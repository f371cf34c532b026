package hosts

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/sessions/sshconfig"
)

// ResolveCommandLine returns the host that OpenSSH's ssh reaches with these arguments, when it starts in dir with env.
// Saved hosts play no part, since ssh does not know them. Its forwards are left to that ssh.
func (s *Store) ResolveCommandLine(ctx context.Context, args []string, dir string, env runner.Env) (Target, error) {
	args = slices.Clone(args)
	for i := 1; i < len(args); i++ {
		namesFile := args[i-1] == "-F" && args[i] != "none" || args[i-1] == "-i"
		if namesFile && !filepath.IsAbs(args[i]) && !strings.HasPrefix(args[i], "~") {
			args[i] = filepath.Join(dir, args[i])
		}
	}
	line, err := sshconfig.ParseCommandLine(args)
	if err != nil {
		return Target{}, err
	}
	config, err := sshconfig.Load(line.ConfigFile)
	if err != nil {
		return Target{}, err
	}
	settings, err := config.Resolve(ctx, line.Destination, sshconfig.Overrides{Options: line.Options})
	settings.Forwards = nil
	// The shell may have started an agent of its own.
	if socket := env.Get("SSH_AUTH_SOCK"); socket != "" && settings.IdentityAgent == os.Getenv("SSH_AUTH_SOCK") {
		settings.IdentityAgent = socket
	}
	return Target{Name: line.Host, Settings: settings, ConfigFile: line.ConfigFile, CommandLine: line.Login}, err
}

// CheckHop returns a *DisabledError if a hop leads by ssh to a name on which the agent is disabled. A nil Store returns nil.
func (s *Store) CheckHop(ctx context.Context, hop route.Hop) error {
	if s == nil || hop.Kind != route.SSH {
		return nil
	}
	target, err := s.Resolve(ctx, hop.Argv[len(hop.Argv)-1])
	if err == nil {
		_, err = s.AgentProfile(ctx, target)
	}
	if disabled, ok := errors.AsType[*DisabledError](err); ok {
		return disabled
	}
	return nil
}
