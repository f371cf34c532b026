// Package repair finds the damaged records of a store, and removes them.
package repair

import (
	"errors"
	"slices"

	"hearth/agentcore"
	"hearth/agentcore/chat"
	"hearth/agentcore/schedule"
	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/store"
)

// Find returns the damaged records, in the order of their keys.
func Find(core *agentcore.Core) ([]*store.UnreadableError, error) {
	// Only a listing knows the types of its records' fields.
	err := errors.Join(
		failure(core.Profiles.List()),
		failure(core.Profiles.Models()),
		failure(core.Allowed.List()),
		failure(core.History.List()),
		failure(core.Snippets.List(snippet.Query{})),
		failure(core.Skills.List()),
		failure(core.Memory.List()),
		failure(core.Memory.References()),
		failure(core.Memory.Declined()),
		failure(core.Knowledge.List()),
		failure(core.Hosts.List()),
		failure(core.MCP.List()),
		failure(chat.Store{Core: core}.List()),
		failure(swarm.Store{Core: core}.List("")),
		failure(schedule.Store{Core: core}.List()),
	)
	damaged, scanErr := core.Profiles.Records().Damaged()
	if scanErr != nil {
		return nil, scanErr
	}
	return damaged, err
}

// failure returns the error of a listing, unless a damaged record is its cause.
func failure[T any](_ T, err error) error {
	if store.IsDamaged(err) {
		return nil
	}
	return err
}

// Removable reports whether Remove takes a record. The vault's key is never
// removed this way, since every secret depends on it.
func Removable(record *store.UnreadableError) bool {
	return record.Damage != nil && !slices.Contains([]string{"vault", "vault-lock"}, record.Table)
}

// Remove deletes a damaged record, with what belongs to it.
func Remove(core *agentcore.Core, record *store.UnreadableError) error {
	if !Removable(record) {
		return errors.New("the vault's own records are not removed; restore a backup, or start anew with `hearth vault reset`")
	}
	switch record.Table {
	case "profile":
		return core.Gateway.RemoveProfile(record.ID)
	case "mcp":
		return core.MCP.Remove(record.ID)
	case "run":
		return core.History.Remove(record.ID)
	case "chat":
		return chat.Store{Core: core}.Remove(record.ID)
	case "swarm":
		return swarm.Store{Core: core}.Remove(record.ID)
	case "job":
		return schedule.Store{Core: core}.Remove(record.ID)
	}
	return core.Profiles.Records().Batch(store.Op{Entry: store.Entry{Key: record.Key()}, Kind: store.Delete})
}
