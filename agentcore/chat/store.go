package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/inference/ledger"
	"hearth/inference/mask"
	"hearth/store"
)

var (
	infos = store.Table[Info]{Name: "chat", Version: 1}
	// lastAsked holds the ID of the chat that `hearth ask` used last.
	lastAsked = store.Table[string]{Name: "chat-last", Version: 1}
)

// An exchange's id is its time, so that two processes can add to one chat and lose nothing.
func exchangesOf(chat string) store.Table[Exchange] {
	return store.Table[Exchange]{Name: "chat-exchange/" + chat, Version: 1}
}

func (e Exchange) id() string { return fmt.Sprintf("%016x", e.Time.UnixNano()) }

// ErrNotFound says that no chat has the ID.
var ErrNotFound = errors.New("there is no such chat; `hearth chat list` shows them")

// Store holds the saved chats. It is safe for concurrent use, and its methods may wait for the disk.
type Store struct{ Core *agentcore.Core }

func (s Store) records() *store.Store { return s.Core.Profiles.Records() }

func (s Store) masker() *mask.Masker { return s.Core.Gateway.MaskerFor(nil) }

// New starts a chat, which is stored only after Save.
func (s Store) New(info Info) *Chat {
	info.ID = strings.ToLower(rand.Text()[:8])
	return &Chat{chats: s, info: info}
}

// Start is New for a chat that is stored from its first question on.
func (s Store) Start(info Info) *Chat {
	c := s.New(info)
	c.keep = true
	return c
}

// List returns the saved chats, the last used first.
func (s Store) List() ([]Info, error) {
	all, err := infos.All(s.records())
	all = slices.DeleteFunc(all, func(info Info) bool { return info.Passing })
	slices.SortFunc(all, func(a, b Info) int { return b.Updated.Compare(a.Updated) })
	return all, err
}

// Search returns the saved chats whose title and texts hold every word of query.
func (s Store) Search(ctx context.Context, query string) (found []Info, _ error) {
	all, err := s.List()
	if err != nil {
		return nil, err
	}
	for _, info := range all {
		missing := strings.Fields(strings.ToLower(query))
		look := func(s string) string {
			lower := strings.ToLower(s)
			missing = slices.DeleteFunc(missing, func(word string) bool { return strings.Contains(lower, word) })
			return s
		}
		look(info.Title)
		if len(missing) > 0 {
			exchanges, err := exchangesOf(info.ID).All(s.records())
			if err := errors.Join(err, ctx.Err()); err != nil {
				return found, err
			}
			for _, e := range exchanges {
				e.rewritten(look)
			}
		}
		if len(missing) == 0 {
			found = append(found, info)
		}
	}
	return found, nil
}

// Find takes an ID, a whole title, or the start of an ID. An empty name is the
// chat that `hearth ask` used last, or else the last one saved.
func (s Store) Find(name string) (Info, error) {
	id := name
	if name == "" {
		id, _ = lastAsked.Get(s.records(), "ask") // if that fails, so does what follows
	}
	if info, err := infos.Get(s.records(), id); !errors.Is(err, store.ErrNotFound) {
		return info, err
	}
	all, err := s.List()
	matches := func(info Info) bool { return strings.EqualFold(info.Title, name) }
	if !slices.ContainsFunc(all, matches) {
		matches = func(info Info) bool { return strings.HasPrefix(info.ID, strings.ToLower(name)) }
	}
	all = slices.DeleteFunc(all, func(info Info) bool { return !matches(info) })
	switch {
	case err != nil:
		return Info{}, err
	case len(all) == 0:
		return Info{}, ErrNotFound
	case len(all) > 1 && name != "":
		return Info{}, fmt.Errorf("%d chats answer to %q; give the ID from `hearth chat list`", len(all), name)
	}
	return all[0], nil
}

// Open returns the chat that Find finds.
func (s Store) Open(name string) (*Chat, error) {
	info, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	exchanges, err := exchangesOf(info.ID).All(s.records())
	for i, e := range exchanges {
		if e.Answer.State != Answering {
			continue
		}
		exchanges[i].Answer.State = Stopped
		if e.Answer.Run != "" {
			run, _ := s.Core.History.Load(e.Answer.Run) // without it, the answer only lacks its steps
			exchanges[i].Answer = answerOfStored(run)
		}
	}
	return &Chat{chats: s, info: info, exchanges: exchanges, stored: true}, err
}

// Rename gives a chat another title, and keeps it if it was Passing.
func (s Store) Rename(name, title string) error {
	info, err := s.Find(name)
	if err != nil {
		return err
	}
	title = titleOf(title, s.masker())
	if title == "" {
		return errors.New("the title is empty; give one")
	}
	info.Title, info.Passing = title, false
	return s.records().Batch(infos.Put(info.ID, info))
}

// Remove deletes the chat that Find finds, and the ledger's copies of what it sent.
func (s Store) Remove(name string) error {
	info, err := s.Find(name)
	if infos.Damaged(s.records(), name) {
		info = Info{ID: name}
	} else if err != nil {
		return err
	}
	return errors.Join(s.Core.Gateway.Ledger().EraseTexts(s.owners(info)...), s.remove(info))
}

// RemoveLastAsked removes the chat that `hearth ask` used last. Unlike Find, it never takes another in its place.
func (s Store) RemoveLastAsked() error {
	id, err := lastAsked.GetOrZero(s.records(), "ask")
	if err != nil {
		return err
	}
	if id == "" {
		return ErrNotFound
	}
	return s.Remove(id)
}

// owners returns the ledger owners for a chat and for the runs that answered in it.
func (s Store) owners(info Info) []ledger.Owner {
	owners := []ledger.Owner{{Chat: info.ID}}
	exchanges, _ := exchangesOf(info.ID).All(s.records()) // if the store fails, so does the removal
	for _, e := range exchanges {
		owners = append(owners, ledger.Owner{Run: e.Answer.Run, Quotes: []string{e.Question}})
	}
	return owners
}

func (s Store) remove(info Info) error {
	ops, err := exchangesOf(info.ID).DeleteUnder(s.records(), "")
	if err != nil {
		return err
	}
	copied, err := s.lastCopy(info)
	if err != nil {
		return err
	}
	return s.records().Batch(slices.Concat(ops, copied, []store.Op{infos.Delete(info.ID)})...)
}

// Remember makes c the chat for `hearth ask --continue`. One that is not saved is stored as Passing, replacing
// the previous such chat.
func (s Store) Remember(c *Chat) error {
	if !c.Stored() {
		if err := c.store(func(info *Info) { info.Passing = true }); err != nil {
			return err
		}
	}
	// Swap atomically, so that concurrent calls each remove their predecessor.
	var before string
	if err := lastAsked.Update(s.records(), "ask", func(id *string) { before, *id = *id, c.Info().ID }); err != nil {
		return err
	}
	if last, err := infos.Get(s.records(), before); err == nil && last.Passing && before != c.Info().ID {
		return s.remove(last)
	}
	return nil
}

// FromRun returns the saved chat that continues a run and its conversation, which it makes at the first call.
func (s Store) FromRun(id string) (*Chat, error) {
	run, err := s.Core.History.Load(id)
	if err != nil {
		return nil, err
	}
	if run.Outcome == event.Running {
		return nil, fmt.Errorf("the run %s is still under way; let it end first", run.ID)
	}
	all, err := s.List()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(all, func(info Info) bool { return info.Run == run.ID }); i >= 0 {
		return s.Open(all[i].ID)
	}
	c := s.ofRun(run)
	before, err := s.exchangesBefore(run.RunInfo)
	if err != nil {
		return nil, err
	}
	c.exchanges = append(before, c.exchanges...)
	return c, c.Save(c.exchanges[0].Question)
}

// exchangesBefore returns the earlier runs of a run's conversation, as exchanges.
func (s Store) exchangesBefore(last history.RunInfo) (exchanges []Exchange, _ error) {
	thread, err := s.Core.History.Thread(last.ID)
	for _, info := range thread {
		if !info.Started.Before(last.Started) {
			break
		}
		run, err := s.Core.History.Load(info.ID)
		if err != nil {
			return nil, err
		}
		exchanges = append(exchanges, Exchange{Time: info.Started, Question: run.Goal, Agent: true, Answer: answerOfStored(run)})
	}
	return exchanges, err
}

// ofRun returns a chat that is not stored, with the run as its one exchange.
func (s Store) ofRun(run history.StoredRun) *Chat {
	where := run.Place()
	if where == "" {
		where = "this computer"
	}
	origin := fmt.Sprintf("From an agent run on %s, %s", where, run.Started.Local().Format("2 Jan 15:04"))
	c := s.New(Info{Profile: run.Profile, Run: run.ID, Origin: origin})
	c.exchanges = []Exchange{{Time: time.Now(), Question: run.Goal, Agent: true, Answer: answerOfStored(run)}}
	c.info.Title = titleOf(run.Goal, s.masker())
	return c
}
