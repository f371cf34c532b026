package rules

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"hearth/agentcore/gate/internal/environment"
	"hearth/agentcore/gate/internal/folder"
	"hearth/sessions/runner"
)

// inHome matches a word that names a folder under the home folder, and that the shell does nothing else to.
var inHome = regexp.MustCompile(`^(~|\$HOME|\$\{HOME\}|"\$HOME(/[\w./ -]*)?")(/[\w./-]*)?$`)

// shellWord returns a word that gives the argument's value in another shell, if there is one.
func (a Arg) shellWord() (string, bool) {
	if a.Known {
		return runner.Quote(a.Text), true
	}
	return a.Text, strings.HasPrefix(a.Lead, "~/") && inHome.MatchString(a.Text)
}

// changeFolder follows cd and pushd. popd only returns to a folder that is already on the trail.
func changeFolder(c Call, _ string, p parsed) {
	if len(p.operands) == 0 && len(p.flags) == 0 {
		c.Trail.Enter("~")
		return
	}
	if len(p.operands) != 1 || len(p.flags) > 0 || p.operands[0].is("-") {
		c.Trail.Lose()
		return
	}
	if word, known := p.operands[0].shellWord(); known {
		c.Trail.Enter(word)
	} else {
		c.Trail.Lose()
	}
}

// visit records a program's start on the trail. name is the program's, followed by any sub-commands.
func (c Call) visit(name string, p parsed) {
	program, subcommand, _ := strings.Cut(name, " ")
	// A link to /dev/stdin leads to what the input was redirected from.
	call := folder.Call{Program: program, Unknown: c.Redirected || c.cleared}
	switch {
	case name == "git" && len(p.operands) > 0:
		call.Subcommand = p.operands[0].Text
		call.Options, call.Unknown = repositoryOptions(p, call.Unknown)
	case subcommand == "compose" || name == "docker-compose" && len(p.operands) > 0:
		call.Subcommand = "compose"
		c.started(environment.Program{Name: "docker-compose"})
		for _, f := range p.flags {
			switch f.name {
			case "--project-directory":
				call.Files = append(call.Files, path.Join(f.value.Text, ".env"))
			case "-f", "--file", "--env-file":
				call.Files = append(call.Files, f.value.Text)
			default:
				continue
			}
			call.Unknown = call.Unknown || !f.value.Known || c.Fed
		}
	case subcommand != "":
		return
	}
	c.Trail.Start(call)
}

// repositoryOptions returns git's options that choose the repository as shell words, each -C first.
// Their order does not matter to git, which reads the other paths from where -C leads.
func repositoryOptions(p parsed, unknown bool) ([]string, bool) {
	var words []string
	for _, name := range []string{"-C", "--git-dir", "--work-tree"} {
		for _, value := range p.values(name) {
			word, known := value.shellWord()
			words = slices.Concat(words, []string{name, word})
			unknown = unknown || !known
		}
	}
	return words, unknown
}
