package swarm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hearth/inference/gateway"
	"hearth/internal/ask"
	"hearth/store"
	"hearth/store/config"
	"hearth/store/policy"
)

// Options says how a swarm interacts with its user.
type Options struct {
	Settings config.Config
	// Attended says that somebody will answer Status.Proposals and Status.Holding.
	Attended bool
	// Confirmed says that the user has just read the script, and agreed to run it.
	Confirmed bool
	// Job is the ID of the scheduled job that starts it. A read-only agent of a job stops at the first change that it wants.
	Job string
	// ID, if set, is from NewID.
	ID string
	// Changed is called from any goroutine when Status may have changed. It must not wait.
	Changed func()
}

// NewID returns an ID for a swarm that has not started yet.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

// Start starts a swarm, which runs until ctx ends or it is closed. Login and sudo prompts go, one at a time, to the
// ask.Asker of ctx. A host's failure is reported in its row, not as an error.
func (st Store) Start(ctx context.Context, spec Spec, o Options) (*Swarm, error) {
	err := cmp.Or(spec.Check(), st.permitted(spec, o))
	if o.Job == "" { // a job's host names must resolve the same in every process
		spec.SSHConfig = cmp.Or(spec.SSHConfig, st.Core.Hosts.ConfigFile)
	}
	if err == nil {
		spec.SSHConfig, err = AbsoluteConfig(spec.SSHConfig)
	}
	if err == nil {
		spec, err = spec.expanded(ctx, st.Core.Hosts, spec.SSHConfig)
	}
	if err != nil {
		return nil, err
	}
	renames, _ := st.Core.Hosts.Renames() // a swarm also runs without a store
	spec.LastRename = renames.Latest()
	st.Core.Gateway.ReadSecrets(ctx)
	masker, err := st.Core.Gateway.Masker()
	if err != nil {
		return nil, err
	}
	stored := spec
	stored.Goal, stored.Script, stored.ScriptName = masker.Text(spec.Goal), masker.Text(spec.Script), masker.Text(spec.ScriptName)
	saved := Saved{Spec: spec, Rows: spec.rows()}
	saved.Info = Info{
		ID: cmp.Or(o.ID, NewID()), Title: stored.Title(), Job: o.Job, Started: time.Now(), State: Working, Hosts: len(saved.Rows),
		Masked: stored.Goal != spec.Goal || stored.Script != spec.Script,
	}
	s, err := st.newSwarm(ctx, saved, o)
	if err != nil {
		return nil, err
	}
	// A full disk must not keep a swarm from running; it says that it is not saved.
	if s.lock, s.unsaved = st.hold(saved.ID); s.unsaved == nil {
		s.pending = []store.Op{specs.Put(saved.ID, stored)}
	}
	s.holdBack = spec.TryFirst && len(saved.Rows) > 1
	keep := kept
	if o.Job != "" {
		keep = keptForJob
	}
	_ = st.Prune(o.Job, keep-1) // List reports a damaged swarm
	go s.coordinate()
	return s, nil
}

// AbsoluteConfig makes the name of an ssh config mean the same from any folder.
func AbsoluteConfig(file string) (string, error) {
	if file == "" || strings.EqualFold(file, "none") {
		return file, nil
	}
	return filepath.Abs(file)
}

func (st Store) permitted(spec Spec, o Options) error {
	if o.Job == "" {
		if err := st.Core.Policy().Check(policy.Swarm); err != nil {
			return err
		}
	}
	return spec.Permitted(st.Core.Policy(), o.Confirmed)
}

// UnstartedHosts lists the hosts that Continue would work on.
func (s Saved) UnstartedHosts() (names []string) {
	for _, r := range s.Rows {
		if r.State == NotStarted {
			names = append(names, r.Host)
		}
	}
	return names
}

// Left returns the spec for the hosts of Rest, or says why the swarm cannot be continued.
func (s Saved) Left() (Spec, error) {
	spec := s.Spec
	spec.Hosts = s.UnstartedHosts()
	switch {
	case s.State == Working:
		return spec, fmt.Errorf("the swarm %s is still under way", s.ID)
	case spec.Hosts == nil:
		return spec, fmt.Errorf("the swarm %s has started on all its hosts; start a new one on those that should run again", s.ID)
	case s.Masked:
		return spec, errors.New("its goal or script held a secret, which was not saved; " +
			"start a new swarm on " + strings.Join(spec.Hosts, ","))
	}
	return spec, nil
}

// Continue resumes a saved swarm on the hosts that it never started, in the given mode. No other host runs anything again.
func (st Store) Continue(ctx context.Context, id, mode string, o Options) (_ *Swarm, err error) {
	info, err := st.find(id)
	if err != nil {
		return nil, err
	}
	lock, err := st.hold(info.ID)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			lock.Close()
		}
	}()
	info.State = Interrupted // we hold the lock, so no other process is running it
	saved, err := st.load(info)
	if err == nil {
		_, err = saved.Left()
	}
	if err != nil {
		return nil, err
	}
	saved.Spec.Mode, saved.State = mode, Working
	if err := cmp.Or(saved.Spec.Check(), st.permitted(saved.Spec, o)); err != nil {
		return nil, err
	}
	s, err := st.newSwarm(ctx, saved, o)
	if err != nil {
		return nil, err
	}
	s.lock, s.holdBack = lock, saved.Spec.TryFirst && len(saved.UnstartedHosts()) > 1 && !slices.ContainsFunc(saved.Rows, Row.OK)
	s.onDisk = Interrupted
	s.first = slices.IndexFunc(saved.Rows, func(r Row) bool { return r.State == NotStarted })
	for _, m := range s.members {
		m.dirty = true
		if m.State == NotStarted {
			m.Row = Row{Host: m.Host, State: Waiting}
		} else {
			m.transcript = transcript{extra: st.Transcript(m.Row)}
		}
	}
	go s.coordinate()
	return s, nil
}

func (st Store) hold(id string) (*flock.Flock, error) {
	lock := flock.New(st.lockPath(id))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	// A process that checks the lock holds it briefly, so retry for a moment.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("the swarm %s is under way, or open in a window", id)
	} else if err != nil {
		return nil, err
	}
	return lock, nil
}

func (st Store) newSwarm(ctx context.Context, saved Saved, o Options) (*Swarm, error) {
	s := &Swarm{
		id: saved.ID, store: st, spec: saved.Spec, options: o, info: saved.Info, wake: make(chan struct{}, 1), closed: make(chan struct{}),
		idle: make(chan struct{}), standing: map[string]map[int]bool{}, questions: newQuestions(ask.From(ctx)), salt: maphash.MakeSeed(),
	}
	if !s.spec.Here {
		var err error
		if s.resolver, err = st.Core.Hosts.Resolver(s.spec.SSHConfig); err != nil {
			return nil, err
		}
	}
	s.lifetime, s.end = context.WithCancel(gateway.Queue(ctx, o.Settings.Swarm.LocalRequests))
	s.parallel = max(1, cmp.Or(s.spec.Parallel, o.Settings.Swarm.Parallel))
	if o.Changed == nil {
		s.options.Changed = func() {}
	}
	for _, r := range saved.Rows {
		s.members = append(s.members, &member{Row: r})
	}
	return s, nil
}
