package swarm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/event"
	"hearth/agentcore/internal/lockfile"
	"hearth/agentcore/swarm/table"
	"hearth/inference/ledger"
	"hearth/store"
)

// The oldest swarms make room for new ones. Those of a job are counted apart, for each job.
const (
	kept       = 100
	keptForJob = 20
)

// Info describes a saved swarm.
type Info struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Job is the ID of the scheduled job that started it, if any.
	Job     string    `json:"job,omitempty"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// State is Working, Interrupted or Done; the last says nothing of its hosts.
	State     State `json:"state"`
	Hosts     int   `json:"hosts"`
	Succeeded int   `json:"succeeded"`
	// Masked says that a secret was taken out of the goal or the script, so that they cannot run again as stored.
	Masked bool `json:"masked,omitempty"`
}

// Result says in a few words how far the swarm got.
func (i Info) Result() string {
	result := fmt.Sprintf("%d of %d done", i.Succeeded, i.Hosts)
	if i.State != Done {
		result += ", " + string(i.State)
	}
	return result
}

// Saved is a stored swarm, finished or not, with recognised secrets masked. Its rows are in the order of Spec.Hosts.
type Saved struct {
	Info
	Spec Spec  `json:"spec"`
	Rows []Row `json:"rows"`
	// Table is nil until [Store.Tabulate] has made one of these answers.
	Table *table.Table `json:"table,omitempty"`
}

type rowRecord struct {
	Place int `json:"place"`
	Row
}

var (
	infos = store.Table[Info]{Name: "swarm", Version: 1}
	specs = store.Table[Spec]{Name: "swarm-spec", Version: 1}
	rows  = store.Table[rowRecord]{Name: "swarm-row", Version: 1}
)

func rowID(swarm string, index int) string { return fmt.Sprintf("%s/%04d", swarm, index) }

// Store starts swarms, and keeps those of all of the user's Hearth processes. It is safe for concurrent use,
// and its methods wait for the disk.
type Store struct{ Core *agentcore.Core }

func (st Store) records() *store.Store { return st.Core.Profiles.Records() }

// lockPath names the file that a swarm's process locks. A crash releases the lock.
func (st Store) lockPath(id string) string {
	return filepath.Join(st.records().Dir(), "run", "swarm-"+id+".lock")
}

// held reports whether some process has the swarm open.
func (st Store) held(id string) bool { return lockfile.Held(st.lockPath(id)) }

// markIfDead marks a swarm as interrupted if its process has died.
func (st Store) markIfDead(info Info) Info {
	if info.State != Working || st.held(info.ID) {
		return info
	}
	if now, err := infos.Get(st.records(), info.ID); err == nil && now.State != Working {
		return now // it has just ended
	}
	info.State = Interrupted
	return info
}

func (st Store) all() ([]Info, error) {
	all, err := infos.All(st.records())
	for i, info := range all {
		all[i] = st.markIfDead(info)
	}
	slices.SortFunc(all, func(a, b Info) int { return b.Started.Compare(a.Started) })
	return all, err
}

// List returns a job's swarms, or for "" those that the user started; the newest first.
func (st Store) List(job string) ([]Info, error) {
	all, err := st.all()
	return slices.DeleteFunc(all, func(info Info) bool { return info.Job != job }), err
}

// IDs returns the IDs of all saved swarms, including those of jobs.
func (st Store) IDs() (map[string]bool, error) {
	all, err := infos.All(st.records())
	ids := make(map[string]bool, len(all))
	for _, info := range all {
		ids[info.ID] = true
	}
	return ids, err
}

// ErrNotFound says that no saved swarm has an ID.
var ErrNotFound = errors.New("there is no such swarm")

func (st Store) find(id string) (Info, error) {
	all, err := st.all()
	all = slices.DeleteFunc(all, func(info Info) bool {
		if id == "last" {
			return info.Job != ""
		}
		return id == "" || !strings.HasPrefix(info.ID, strings.ToLower(id))
	})
	switch {
	case err != nil:
		return Info{}, err
	case len(all) == 0:
		return Info{}, fmt.Errorf("%q: %w; `hearth swarms` lists them", id, ErrNotFound)
	case len(all) > 1 && id != "last":
		return Info{}, fmt.Errorf("%d swarms start with %q; give more of the ID", len(all), id)
	}
	return all[0], nil
}

// Load takes an ID, the start of one, or "last".
func (st Store) Load(id string) (Saved, error) {
	info, err := st.find(id)
	if err != nil {
		return Saved{}, err
	}
	return st.load(info)
}

func (st Store) load(info Info) (Saved, error) {
	spec, err := specs.Get(st.records(), info.ID)
	if err != nil {
		return Saved{}, err
	}
	renames, err := st.Core.Hosts.Renames()
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Info: info, Spec: spec.AfterRenames(renames), Rows: spec.rows()}
	records, err := rows.Under(st.records(), info.ID+"/")
	for _, r := range records {
		if r.Place >= 0 && r.Place < len(saved.Rows) {
			saved.Rows[r.Place] = r.Row
		}
	}
	if info.State != Working {
		for i, r := range saved.Rows {
			saved.Rows[i] = st.afterKill(r)
		}
	}
	saved.Succeeded = succeeded(saved.Rows)
	markSlow(saved.Rows)
	saved.Table = st.storedTable(saved)
	return saved, err
}

// afterKill ends a row whose process is gone.
func (st Store) afterKill(r Row) Row {
	switch {
	case r.State.Ended():
		return r
	case r.State == Waiting:
		return Row{Host: r.Host, State: NotStarted, Reason: "Hearth ended before its turn"}
	case r.Run != "": // the run is stored first, and so may have ended
		if run, err := st.Core.History.Load(r.Run); err == nil && run.Outcome != event.Stopped && len(run.Events) > 0 {
			if end, ok := run.Events[len(run.Events)-1].Event.(event.Ended); ok {
				row := rowOf(end)
				row.Host, row.Seconds = r.Host, end.Seconds-end.Waited
				return row
			}
		}
	}
	r.State, r.Reason = Interrupted, "Hearth ended while it worked here, so a part may have run"
	return r
}

func succeeded(rows []Row) (n int) {
	for _, r := range rows {
		if r.OK() {
			n++
		}
	}
	return n
}

// Transcript returns what a saved row's host did, as far as the History still has it.
func (st Store) Transcript(r Row) []Line {
	var t transcript
	if r.Run == "" && r.Output != "" {
		t.add(Printed, "%s", r.Output)
	} else if r.Run != "" {
		run, err := st.Core.History.Load(r.Run)
		if err != nil {
			t.add(Note, "Its steps are no longer stored.")
		}
		t.run = *run.Transcript()
	}
	t.end(r)
	return t.lines()
}

// Remove deletes the swarm that Load finds, and those of its runs that have no edits to undo.
func (st Store) Remove(id string) error {
	if infos.Damaged(st.records(), id) {
		return st.remove([]Info{{ID: id, Hosts: MaxHosts}})
	}
	info, err := st.find(id)
	if err == nil && st.held(info.ID) {
		err = fmt.Errorf("the swarm %s is under way, or open in a window; stop or close it first", info.ID)
	}
	if err != nil {
		return err
	}
	return st.remove([]Info{info})
}

// Prune deletes all but the newest of the swarms that List returns.
func (st Store) Prune(job string, keep int) error {
	all, err := st.List(job)
	if err != nil || len(all) <= keep {
		return err
	}
	return st.remove(slices.DeleteFunc(all[keep:], func(info Info) bool { return st.held(info.ID) }))
}

func (st Store) remove(all []Info) error {
	var ops []store.Op
	var ids []string
	var owners []ledger.Owner
	for _, info := range all {
		ops = append(ops, infos.Delete(info.ID), specs.Delete(info.ID), tables.Delete(info.ID))
		ids, owners = append(ids, info.ID), append(owners, ledger.Owner{Chat: tableOwner(info.ID)})
		for index := range min(info.Hosts, MaxHosts) {
			ops = append(ops, rows.Delete(rowID(info.ID, index)))
		}
		_ = os.Remove(st.lockPath(info.ID)) // if it stays, it is unlocked
	}
	return cmp.Or(st.records().Batch(ops...), st.Core.History.RemoveSwarms(ids...), st.Core.Gateway.Ledger().EraseTexts(owners...))
}
