package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/internal/text"
	"hearth/sessions/hosts"
	"hearth/store"
)

// entryTable holds what a run added to its conversation, masked.
func entryTable(run string) store.Table[conversation.Entry] {
	return store.Table[conversation.Entry]{Name: "run-message/" + run, Version: 1}
}

// ConversationID is the ID of the first run of the conversation that the run is part of.
func (info RunInfo) ConversationID() string { return cmp.Or(info.Conversation, info.ID) }

// Conversation is the stored record of a conversation's runs.
type Conversation struct {
	ID      string
	Entries []conversation.Entry
	// Place is where its last run worked.
	Place event.Probed
}

// Thread returns the runs of the conversation that the run id is part of, the oldest first. id is as for Find.
func (h *History) Thread(id string) ([]RunInfo, error) {
	named, err := h.Find(id)
	if err != nil {
		return nil, err
	}
	all, err := h.List()
	all = slices.DeleteFunc(all, func(info RunInfo) bool { return info.ConversationID() != named.ConversationID() })
	slices.Reverse(all)
	return all, err
}

// Conversation returns the conversation of the runs that Thread returns.
func (h *History) Conversation(id string) (c Conversation, _ error) {
	thread, err := h.Thread(id)
	if err != nil {
		return c, err
	}
	for i, info := range thread {
		entries, err := entryTable(info.ID).All(h.records)
		if err != nil {
			return c, err
		}
		if len(entries) == 0 || i == len(thread)-1 {
			run, err := h.load(info)
			if err != nil {
				return c, err
			}
			c.Place = event.Probed{}
			if len(entries) > 0 {
				c.Place = run.Transcript().Place
			} else {
				entries = retell(run)
			}
		}
		c.ID, c.Entries = info.ConversationID(), append(c.Entries, entries...)
	}
	return c, nil
}

// retell rebuilds a conversation from a run's events, for runs that have none stored, such as those of format 1.
func retell(run StoredRun) []conversation.Entry {
	var talk conversation.Conversation
	transcript := run.Transcript()
	talk.Add(conversation.Part{Note: "Goal: " + run.Goal, FromUser: true, Keep: "goal"})
	if actions := transcript.Actions(); len(actions) > 0 {
		talk.Add(conversation.Part{Note: "What the agent did for this:", Data: event.Retell(actions)})
	}
	if end := transcript.Ended; end != nil && end.Answer != "" {
		talk.AddReply(conversation.Reply{Text: end.Answer})
	}
	return talk.TakeLog()
}

// Latest returns the newest run that the user started on a host, or on this computer if host is nil. Unless dir is empty,
// the run also worked in that folder.
func (h *History) Latest(host *hosts.Target, dir string) (RunInfo, error) {
	all, err := h.List()
	if err != nil {
		return RunInfo{}, err
	}
	address := ""
	if host != nil {
		address = host.Settings.Target()
	}
	for _, info := range all {
		inDir := dir == "" || info.Dir == text.Visible(dir)
		if info.Swarm == "" && info.Kind != event.Writing && info.Route == nil && info.Address == address && inDir {
			return info, nil
		}
	}
	where := "in this folder"
	if host != nil {
		where = "on " + text.Line(host.Name)
	}
	return RunInfo{}, fmt.Errorf("%w %s; leave out --continue to start one, or name a run from `hearth runs` with --run",
		ErrNoConversation, where)
}

// ErrNoConversation says that Latest found no run.
var ErrNoConversation = errors.New("there is no conversation to continue")

// dropSummaries returns the writes that remove a run's summaries, which may repeat what an earlier run said.
func (h *History) dropSummaries(run string) (ops []store.Op, _ error) {
	entries, err := h.records.Scan(entryTable(run).Name + "/")
	for _, stored := range entries {
		id := stored.Key[len(entryTable(run).Name)+1:]
		if entry, err := entryTable(run).Get(h.records, id); err == nil && entry.Summary != nil {
			ops = append(ops, entryTable(run).Delete(id))
		}
	}
	return ops, err
}
