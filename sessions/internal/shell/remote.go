package shell

import (
	"fmt"
	"regexp"
	"sync"

	"hearth/assets"
	"hearth/sessions/runner"
)

func script(name string) string {
	text, _ := assets.Shell.ReadFile("shell/" + name) // the names are ours
	return string(text)
}

// StagingScript is the input for a remote sh that prepares a pane's shell, in dir if that is set. It puts our scripts
// in a private temporary folder, which it names in a line for StagedCommand. The shell removes that folder as it
// starts; failing that, sh does when its input ends.
//
// The scripts are sent on stdin, so that the token is in no command line.
func StagingScript(channel *Channel, dir string, agent Command) string {
	return `umask 077
for base in "${XDG_RUNTIME_DIR:-/dev/shm}" "${TMPDIR:-/tmp}" /tmp; do stage=$(mktemp -d "$base/hearth.XXXXXXXX" 2>/dev/null) && break; done
[ -d "$stage" ] || exit
trap 'rm -rf "$stage"' EXIT; trap exit HUP INT TERM PIPE
` + StagedFiles(channel, dir, agent) + "echo; echo \"hearth-staged $stage\"\n"
}

const removeStage = `rm -rf "$HEARTH_STAGE"`

// startShell starts bash as a real login shell, which reads no rc file, but in POSIX mode reads $ENV. Apple's bash does not.
const startShell = `case ${SHELL##*/} in
bash)
	export HEARTH_STAGE HEARTH_STARTUP=login
	[ "$SHELL" != /bin/bash ] || [ ! -d /System/Library ] || exec "$SHELL" --rcfile "$HEARTH_STAGE/bash" -i
	export HEARTH_ENV="${ENV-}" ENV="$HEARTH_STAGE/bash" HEARTH_HISTFILE="${HISTFILE-}" HISTFILE="${HISTFILE:-$HOME/.bash_history}"
	exec "$SHELL" --posix -l -i ;;
zsh) export HEARTH_STAGE HEARTH_STARTUP="${ZDOTDIR-}" ZDOTDIR="$HEARTH_STAGE"; exec "$SHELL" -l ;;
fish) export HEARTH_STAGE; exec "$SHELL" -l --init-command 'source $HEARTH_STAGE/fish' ;;
esac
` + removeStage + `
exec "${SHELL:-sh}" -l
`

// leavePOSIX undoes what startShell did to get bash's file read.
const leavePOSIX = `if [[ ${HEARTH_ENV+set} ]]; then
	set +o posix; shopt -u inherit_errexit 2>/dev/null
	[[ $HEARTH_HISTFILE ]] || export -n HISTFILE
	if [[ $HEARTH_ENV ]]; then ENV=$HEARTH_ENV; else unset ENV; fi
	unset HEARTH_ENV HEARTH_HISTFILE
fi
`

// enterFolder shows the message of the day, or else goes to dir.
func enterFolder(dir string) string {
	return `HEARTH_STAGE=${0%/start}
dir=` + runner.Quote(dir) + `
if [ -z "$dir" ] && [ ! -e "$HOME/.hushlogin" ]; then cat /run/motd.dynamic /etc/motd 2>/dev/null; fi
if [ -n "$dir" ] && ! cd "$dir" 2>/dev/null; then printf '%s is gone, so this shell starts in the home folder.\n' "$dir"; fi
`
}

func writeStaged(name, content string) string {
	return fmt.Sprintf("printf %%s %s >\"$stage/%s\" || exit\n", runner.Quote(content), name)
}

// StagedFiles is the part of a StagingScript that fills the folder $stage. The file "start" there is for sh.
func StagedFiles(channel *Channel, dir string, agent Command) string {
	tellPID := fmt.Sprintf(`printf '\033]7770;%%s;0;%s;%%s\a' %s $$`, Process, channel.token) + "\n"
	name := runner.Quote(agent.encoded())
	posix := "command " + removeStage + "; unset HEARTH_STAGE; HEARTH_TOKEN=" + channel.token + " HEARTH_AGENT=" + name + "\n"
	fish := "command " + removeStage + "; set -e HEARTH_STAGE; set -g HEARTH_TOKEN " +
		channel.token + "; set -g HEARTH_AGENT " + name + "\n"
	return writeStaged("start", tellPID+enterFolder(dir)+startShell) + writeStaged("bash", leavePOSIX+posix+script("hearth.bash")) +
		writeStaged(".zshenv", posix+script(".zshenv")) + writeStaged("fish", fish+script("hearth.fish"))
}

// PlainFiles is StagedFiles for the login shell without our integration. arguments are quoted already.
func PlainFiles(dir, arguments string) string {
	return writeStaged("start", enterFolder(dir)+removeStage+"\n"+`exec "${SHELL:-sh}" `+arguments+"\n")
}

var staged = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^hearth-staged (/[A-Za-z0-9_./-]+)$`) })

// StagedCommand is the command that starts the prepared shell, if line is the
// last of a StagingScript's output. It reads the same in every login shell.
func StagedCommand(line string) (command string, ok bool) {
	if match := staged().FindStringSubmatch(line); match != nil {
		return "exec sh " + match[1] + "/start", true
	}
	return "", false
}
