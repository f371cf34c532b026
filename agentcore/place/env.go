package place

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"hearth/inference/mask"
	"hearth/inference/mask/secretfile"
	"hearth/sessions/runner"
)

// listVariables prints the same as `env -0`, which not every system has. It starts no program.
const listVariables = `export -p | while IFS= read -r hearth_line; do
	hearth_name=${hearth_line%%=*}
	hearth_name=${hearth_name##* }
	case $hearth_name in '' | [0-9]* | *[!A-Za-z0-9_]*) continue ;; esac
	eval "[ -z \"\${$hearth_name+set}\" ] || printf '%s=%s\\000' $hearth_name \"\$$hearth_name\""
done 2>/dev/null
`

// ReadEnvironment sets Env to the given variables, or, if they are nil, to those that the machine gives a command. It adds
// their secrets to known, and does what ReadSecretFiles does.
func (p *Place) ReadEnvironment(ctx context.Context, given runner.Env, known *mask.Known) (err error) {
	p.Env = given
	if given != nil || p.Runner == nil {
		p.ReadSecretFiles(ctx, known)
	} else if p.Env, err = ReadEnvironment(ctx, p.Runner, p.Dir, known); err != nil {
		return err
	}
	known.LearnVariables(p.Env)
	if p.Host == nil && p.machines != nil {
		local, _ := p.machines.local() // Open has reported profiles that cannot be read
		for _, name := range local.HiddenEnv {
			known.Add(p.Env.Get(name))
		}
		p.Env = p.Env.Without(local.HiddenEnv...)
	}
	if !p.UsesPowerShell() {
		p.Env = anchorKubeconfig(p.Env, p.Dir)
	}
	return nil
}

// ReadEnvironment returns the variables that a machine gives a command. In the same round trip it does what
// [ReadSecretFiles] does.
func ReadEnvironment(ctx context.Context, machine runner.Commander, dir string, known *mask.Known) (runner.Env, error) {
	if _, local := machine.(runner.Local); local {
		ReadSecretFiles(ctx, machine, dir, known)
		return os.Environ(), nil
	}
	listing, mark := secretfile.NewListing(), rand.Text()
	line := listVariables + "echo " + mark + "\n" + runner.FindSystemPath + runner.UseSystemOnly + listing.Command()
	var output strings.Builder
	_, err := machine.Run(ctx, runner.Command{Line: line, Dir: dir, Limit: 30 * time.Second}, &output)
	variables, files, complete := strings.Cut(output.String(), mark)
	if err != nil && (!complete || !errors.Is(err, runner.ErrTimeLimit)) {
		return nil, fmt.Errorf("looking at the session: %w", err)
	}
	listing.Read(known, files)
	// A shell's start-up warnings, such as a missing locale, come before the first variable.
	first, _, _ := strings.Cut(variables, "=")
	return runner.ParseEnv(variables[strings.LastIndexByte(first, '\n')+1:]), nil
}

// anchorKubeconfig makes the files of KUBECONFIG absolute. A command that only reads gets no relative ones,
// and would look at another cluster than the user does.
func anchorKubeconfig(env runner.Env, dir string) runner.Env {
	value := env.Get("KUBECONFIG")
	files := strings.Split(value, ":")
	for i, file := range files {
		if file != "" && !path.IsAbs(file) {
			files[i] = path.Join(dir, file)
		}
	}
	if anchored := strings.Join(files, ":"); anchored != value {
		return env.With("KUBECONFIG", anchored)
	}
	return env
}
