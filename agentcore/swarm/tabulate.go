package swarm

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"hearth/agentcore/swarm/table"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/ledger"
	"hearth/internal/text"
	"hearth/store"
	"hearth/store/policy"
)

// tableRecord is the stored table that a model extracted from a swarm's answers.
type tableRecord struct {
	table.Values
	// Sum is a checksum of those answers. Running a host again invalidates the record.
	Sum uint32 `json:"sum"`
}

var tables = store.Table[tableRecord]{Name: "swarm-table", Version: 1}

// ErrNoCommonProfile says that no profile may get all answers without the user's choice.
var ErrNoCommonProfile = errors.New("the hosts did not share a profile, and none of theirs is on this computer")

// answers returns each host's answer, which is empty if it did not succeed.
func (s Saved) answers() []string {
	answers := make([]string, len(s.Rows))
	for i, r := range s.Rows {
		if r.OK() {
			answers[i] = strings.TrimSpace(r.Output)
		}
	}
	return answers
}

func checksum(answers []string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.Join(answers, "\x00")))
}

// CanTabulate reports whether the swarm has ended with answers of agents.
func (s Saved) CanTabulate() bool {
	return s.Spec.Goal != "" && s.State != Working && strings.Join(s.answers(), "") != ""
}

// WantsTable reports whether a table would say more than the groups of equal answers do.
func (s Saved) WantsTable() bool {
	successes := slices.DeleteFunc(Compare(s.Rows), func(g Group) bool { return !g.OK() })
	return s.CanTabulate() && len(successes) > 1
}

// Tabulate has a model turn a saved swarm's answers into a table, and stores that.
// profile may be empty; see [Store.CommonProfile]. progress is as in a [table.Model].
func (st Store) Tabulate(ctx context.Context, id, profile string, progress func(done, total int)) (*table.Table, error) {
	if err := st.Core.Policy().Check(policy.AI); err != nil {
		return nil, err
	}
	saved, err := st.Load(id) // its answers are masked, so the table is too
	if err != nil {
		return nil, err
	}
	if !saved.CanTabulate() {
		return nil, errors.New("a table needs a swarm of agents that has ended with at least one answer")
	}
	if profile == "" {
		if profile, err = st.CommonProfile(saved); err != nil {
			return nil, err
		}
	}
	target, err := st.Core.Gateway.Resolve(profile)
	if err != nil {
		return nil, err
	}
	model := table.Model{ContextSize: target.ContextSize, Progress: progress}
	model.Send = func(ctx context.Context, req inference.Request) (inference.Reply, error) {
		req.Profile, req.Why = profile, "swarm table"
		return st.Core.Gateway.Chat(ctx, req, nil)
	}
	values, err := table.Read(ledger.ForChat(gateway.AskOnce(ctx), tableOwner(saved.ID)), model, saved.Spec.Goal, saved.answers())
	if err != nil {
		return nil, err
	}
	if _, err := infos.Get(st.records(), saved.ID); err != nil { // it was deleted meanwhile
		return nil, err
	}
	return saved.tableOf(values), st.records().Batch(tables.Put(saved.ID, tableRecord{values, checksum(saved.answers())}))
}

// tableOwner is the ledger's owner for a table's requests.
func tableOwner(id string) string { return "swarm-" + id }

// CommonProfile names the profile that may get all answers: the one that gave them all, or else one
// of theirs on this computer. So a host's answer reaches no cloud that its own run did not use.
func (st Store) CommonProfile(saved Saved) (string, error) {
	var used []string
	for _, r := range saved.Rows {
		if (r.OK() || r.Profile != "") && !slices.Contains(used, r.Profile) {
			used = append(used, r.Profile)
		}
	}
	if used == nil { // no model has seen anything of the hosts
		return saved.Spec.Profile, nil
	}
	if len(used) == 1 && used[0] != "" {
		return used[0], nil
	}
	for _, name := range used {
		if p, err := st.Core.Profiles.Find(name); name != "" && err == nil && !p.Leaves() && !p.FallbackUnasked {
			return name, nil
		}
	}
	return "", ErrNoCommonProfile
}

// storedTable returns nil if there is none for the present answers.
func (st Store) storedTable(saved Saved) *table.Table {
	record, err := tables.Get(st.records(), saved.ID)
	if err != nil || record.Sum != checksum(saved.answers()) || len(record.Rows) != len(saved.Rows) {
		return nil
	}
	return saved.tableOf(record.Values)
}

func (s Saved) tableOf(values table.Values) *table.Table {
	rows := make([]table.Row, len(s.Rows))
	for i, r := range s.Rows {
		row := table.Row{Host: r.Host, Cells: make([]table.Cell, len(values.Columns)), Note: text.Line(r.Text()), Failed: !r.OK()}
		row.Unverified = r.Unverified
		if row.Failed {
			row.Note = strings.TrimSuffix(fmt.Sprintf("%s: %s", r.Verdict(), row.Note), ": ")
		}
		for column, value := range values.Rows[i] {
			row.Cells[column].Value = value
		}
		rows[i] = row
	}
	return table.New(values.Columns, rows)
}
