package foreground

import (
	"context"
	"crypto/rand"
	_ "embed" // the scripts
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/sessions/runner"
)

var (
	//go:embed table.sh
	tableScript string
	//go:embed details.sh
	detailsScript string
)

const (
	scriptLimit = 15 * time.Second
	maxOutput   = 8 << 20
)

// Process is a process on some machine.
type Process struct {
	PID, parent, group int
	terminal           string // "0" if it has none
	foreground         int    // the group that has its terminal
	name               string
	Started            time.Time

	// describe fills in the fields below. For another user's process, they may stay empty.
	uid, user  string
	Argv       []string
	Env        runner.Env // as it was when the process started
	Dir        string
	executable string
	// mounts and root tell mount namespaces and root folders apart.
	mounts, root string
	// Modes says how its terminal is set up, if Known.
	Modes Modes
}

// Modes is how a terminal treats input.
type Modes struct{ Known, ReadsLines, Echoes bool }

// HidesInput reports whether the terminal is set up as for a password.
func (m Modes) HidesInput() bool { return m.Known && m.ReadsLines && !m.Echoes }

// table is the processes of a machine.
type table struct {
	machine   runner.Commander
	processes []*Process
	byID      map[int]*Process
	// self is one of our own commands on that machine. Its details are read with the first batch of processes.
	self *Process
}

func capture(ctx context.Context, machine runner.Commander, c runner.Command) (string, error) {
	c.Dir = "/"
	c.Limit = scriptLimit
	c.SystemOnly = c.Env == nil // a multiplexer runs as the user started it
	output := &runner.Head{Room: maxOutput}
	_, err := machine.Run(ctx, c, output)
	return string(output.Data), err
}

func readTable(ctx context.Context, machine runner.Commander) (*table, error) {
	listing, err := capture(ctx, machine, runner.Command{Line: tableScript})
	t, now := &table{machine: machine, byID: map[int]*Process{}}, time.Now().Round(0)
	for line := range strings.Lines(listing) {
		p, age := &Process{}, 0
		const fields = 7
		words := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", fields)
		_, err := fmt.Sscan(line, &p.PID, &p.parent, &p.group, &p.terminal, &p.foreground, &age)
		if err == nil && len(words) == fields {
			p.name, p.Started = words[fields-1], now.Add(-time.Duration(age)*time.Second)
			t.processes, t.byID[p.PID] = append(t.processes, p), p
		}
	}
	slices.SortStableFunc(t.processes, func(a, b *Process) int { return a.Started.Compare(b.Started) })
	if err == nil && len(t.processes) == 0 {
		err = errors.New("its processes cannot be listed")
	}
	return t, err
}

// describe reads the details of processes.
func (t *table) describe(ctx context.Context, processes []*Process) error {
	mark := rand.Text()
	line := "set -- $$"
	for _, p := range processes {
		line += " " + strconv.Itoa(p.PID)
	}
	output, err := capture(ctx, t.machine, runner.Command{Line: line + "\n" + detailsScript, Input: mark + "\n"})
	if err != nil {
		return err
	}
	const each = 7
	t.self = &Process{}
	parts, all := strings.Split(output, mark), append([]*Process{t.self}, processes...)
	if len(parts) != each*len(all)+1 {
		return errors.New("its processes cannot be read")
	}
	for i, p := range all {
		p.fill(parts[i*each:])
	}
	return nil
}

func (p *Process) fill(parts []string) {
	_, _ = fmt.Sscan(parts[0], &p.uid, &p.user) // an account may have no name
	if p.user == "" {
		p.user = "#" + p.uid
	}
	if parts[1] != "" {
		p.Argv = strings.Split(strings.TrimRight(parts[1], "\x00"), "\x00")
	}
	if len(p.Argv) > 1 && path.Base(p.Argv[0]) == "busybox" {
		p.Argv = p.Argv[1:]
	}
	p.Env = runner.ParseEnv(parts[2])
	p.Dir, p.executable = strings.TrimSuffix(parts[3], "\n"), strings.TrimSuffix(parts[4], "\n")
	p.mounts, p.root, _ = strings.Cut(parts[5], "\n")
	modes := strings.Fields(parts[6])
	p.Modes = Modes{Known: len(modes) > 0, ReadsLines: slices.Contains(modes, "icanon"), Echoes: slices.Contains(modes, "echo")}
}

func (t *table) children(parent *Process) (found []*Process) {
	for _, p := range t.processes {
		if p.parent == parent.PID {
			found = append(found, p)
		}
	}
	return found
}

// maxDepth bounds every walk, since a table that is read while processes come and go may contain a cycle.
const maxDepth = 64

// chain returns the processes from start to the job that has its terminal, parents first. It goes on into the
// terminal that a program such as sudo has opened. front is the index of that job's first process.
func (t *table) chain(start *Process) (chain []*Process, front int) {
	for range maxDepth {
		leader := t.jobLeader(start)
		if leader == nil {
			break
		}
		var way []*Process
		for p := leader; p != nil && len(way) < maxDepth; p = t.byID[p.parent] {
			way = append(way, p)
			if p == start {
				break
			}
		}
		if way[len(way)-1] != start {
			way = []*Process{leader}
		}
		slices.Reverse(way)
		chain = append(chain, way...)
		front = len(chain) - 1
		members, inner := t.job(leader)
		chain = append(chain, members...)
		if start = inner; start == nil {
			break
		}
	}
	return chain, front
}

// jobLeader returns the oldest process of the group that has p's terminal.
func (t *table) jobLeader(p *Process) *Process {
	if leader := t.byID[p.foreground]; leader != nil {
		return leader
	}
	if i := slices.IndexFunc(t.processes, func(other *Process) bool { return other.group == p.foreground }); i >= 0 && p.foreground > 0 {
		return t.processes[i]
	}
	return nil
}

// job returns the descendants of leader in its group, and the first process of the terminal that one of them relays.
func (t *table) job(leader *Process) (members []*Process, inner *Process) {
	for queue := []*Process{leader}; len(queue) > 0 && len(members) < maxDepth; queue = queue[1:] {
		for _, child := range t.children(queue[0]) {
			switch {
			case child.group == leader.group:
				members, queue = append(members, child), append(queue, child)
			case inner == nil && child.terminal != "0" && child.terminal != leader.terminal && relaysTerminal(queue[0].name):
				inner = child
			}
		}
	}
	return members, inner
}

// relaysTerminal reports whether a program gives all of its terminal to a child on another one.
func relaysTerminal(name string) bool {
	return slices.Contains([]string{"sudo", "su", "runuser", "script", "asciinema", "poetry", "pipenv", "hatch", "sshpass", "rlwrap"}, name)
}
