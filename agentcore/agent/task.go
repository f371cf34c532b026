package agent

import (
	"context"
	"regexp"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/place"
	"hearth/agentcore/tool"
	"hearth/agentcore/web"
	"hearth/sessions/hosts"
	"hearth/sessions/route"
	"hearth/sessions/runner"
	"hearth/store/config"
)

// Task is one run's goal, and all that it needs.
type Task struct {
	Goal string
	Kind event.Kind
	// Host, if set, is where the run works; otherwise that is this computer.
	Host *hosts.Target
	// Route continues from Host through the user's sudo, ssh or docker exec hops.
	Route route.Route
	// Dir is where every command starts: absolute, or on a host relative to the home folder.
	Dir string
	// Env, if set, is the variables of the user's shell there. Otherwise they are this process's, or the login's on a host.
	Env runner.Env
	// Profile is empty for the host's, or else that of the agent's role.
	Profile string
	// Model, if set, is another model of that profile's server.
	Model string
	// PreferLocal means that Profile was not chosen for this task. If it is a cloud profile and the usual one is local, the
	// local one is used.
	PreferLocal bool
	// Mode is overridden by the host's mode if that is stricter. DefaultMode means that the user did not choose Mode for this
	// run; the host's mode then always overrides it.
	Mode        Mode
	DefaultMode bool
	// MaxTurns is zero for a limit that suits the model, and CommandLimit for runner.DefaultLimit.
	MaxTurns     int
	CommandLimit time.Duration
	// JobWait, if set, is how long a command is waited for before it becomes a job.
	JobWait   time.Duration
	Offer     Offer
	SudoCache SudoCache
	Web       web.Choice
	// Stores, unless it is nil, names the knowledge stores to search in place of those of the agent's role.
	Stores []string

	// Notice, if set, is shown as the run starts.
	Notice string

	// Last and Selection, any text that the goal is about, reach the model as marked data.
	Last      *LastCommand
	Selection string
	// Program, if set, is running in the user's terminal. The model gets its screen in place of Last, unless PrivateScreen is set.
	Program       tool.Program
	PrivateScreen bool
	// Attach, if set, returns a file to send with the goal, or false. room is what the profile's input limit leaves, in characters.
	Attach func(ctx context.Context, room int) (File, bool)
	// File is the output of a Writing task.
	File File
	// Passwords are those that the caller knows. Neither a model nor the store gets them.
	Passwords []string
	// Swarm is the ID of the swarm that the run is part of. Swarm runs never evict other runs from the history.
	Swarm string

	// Runner, if set, stands in for this computer.
	Runner runner.Runner
	// Live, if set, runs the model's commands, as in the user's own shell. The probe, edits, and
	// commands that need a sudo password do not use it. It gets only a command's Line, Dir and Limit.
	Live runner.Commander

	// Emit gets every event, on the run's goroutine.
	Emit func(event.Event)
	// Approver is nil where nobody can be asked.
	Approver Approver
	// Control, if set, pauses the run.
	Control *Control
}

// NewTask returns a task with the defaults from the settings.
func NewTask(settings config.Agent) Task {
	mode, _ := ParseMode(settings.Mode) // the settings were validated, and the fallback mode asks
	return Task{
		Mode: mode, MaxTurns: settings.MaxTurns, CommandLimit: time.Duration(settings.CommandSeconds) * time.Second,
		Offer: Offer(settings.Options), SudoCache: SudoCache(settings.SudoCache),
	}
}

func (t Task) address() place.Address { return place.Address{Host: t.Host, Route: t.Route, Dir: t.Dir} }

// File is a file and its content. Path may be relative to the task's folder.
type File struct{ Path, Content string }

// LastCommand is the command that the user ran before they called the agent.
type LastCommand struct {
	Line   string
	Exit   int // negative if unknown
	Output string
}

// Offer says when a run offers solution options before it acts.
type Offer string

// The times to offer options.
const (
	OfferNever     Offer = "never"     // also meant by the empty Offer
	OfferIfComplex Offer = "automatic" // one more request decides
	OfferAlways    Offer = "always"
)

// MayBeComplex reports whether a goal is worth a request that estimates its
// complexity: it is long, or its verb names a project. On a CPU that request
// takes as long as a short run.
func MayBeComplex(goal string) bool {
	const manyWords = 20
	project := regexp.MustCompile(`(?i)\b(migrate|upgrade|install|set ?up|configure|deploy|` +
		`refactor|rewrite|restructure|harden|optimi[sz]e|automate)\b`)
	return len(strings.Fields(goal)) >= manyWords || project.MatchString(goal)
}

// SudoCache says for how long a sudo password is kept, in memory only.
type SudoCache string

// The lifetimes of a cached password.
const (
	CacheStep    SudoCache = "step"
	CacheRun     SudoCache = "run"     // also meant by the empty SudoCache
	CacheSession SudoCache = "session" // until Hearth ends
)
