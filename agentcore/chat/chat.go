package chat

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"hearth/agentcore/place"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/store"
)

// maxStored bounds one stored text. A longer one keeps its start and end.
const maxStored = 1 << 20

// Chat is one conversation. It is safe for concurrent use, but answers one
// question at a time. Info, Stored, Exchanges and Add never wait for the disk.
type Chat struct {
	chats    Store
	readOnly bool
	secrets  mask.Known
	// writing keeps writes in the order of the changes that they hold.
	writing      sync.Mutex
	knownAtWrite int // the number of known secrets when all exchanges were last written

	mu        sync.Mutex
	info      Info
	exchanges []Exchange
	stored    bool
	keep      bool // store the chat as soon as it has content
	agreed    *Preview
	// origin is the first terminal that the chat was used with, and terminal the latest.
	origin, terminal place.Terminal
}

// Info describes the chat. Without a title of its own, it has its first question's.
func (c *Chat) Info() Info {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.info
}

// Stored reports whether the chat is written to the store on every change.
func (c *Chat) Stored() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stored
}

// Exchanges returns the conversation so far.
func (c *Chat) Exchanges() []Exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.exchanges)
}

// Secrets returns the secrets that must be masked before this chat goes to a cloud or to the store.
func (c *Chat) Secrets() *mask.Known { return &c.secrets }

// Choose sets the profile of later answers. An empty model is the profile's own.
func (c *Chat) Choose(profile, model string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.info.Profile, c.info.Model = profile, model
}

// SetLanguage sets the language of later answers. Empty means the language of the question.
func (c *Chat) SetLanguage(language string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.info.Language = text.Line(language)
}

// UseStores sets Info.Stores.
func (c *Chat) UseStores(names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.info.Stores = slices.Clone(names)
}

// Add appends a question for Answer or the agent to answer. It returns the exchange as it is kept.
func (c *Chat) Add(e Exchange) Exchange {
	e = e.rewritten(func(s string) string {
		s = text.Clean(s)
		c.secrets.Learn(s)
		return s
	})
	masker := c.masker()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.info.Title == "" {
		c.info.Title = titleOf(e.Question, masker)
	}
	e.Time, e.Answer = time.Now().Round(0), Answer{State: Answering}
	if n := len(c.exchanges); n > 0 && !e.Time.After(c.exchanges[n-1].Time) {
		e.Time = c.exchanges[n-1].Time.Add(time.Microsecond) // the clock was set back
	}
	c.exchanges = append(c.exchanges, e)
	return e
}

// Save stores the chat, now and from now on. An empty title keeps the one it has.
func (c *Chat) Save(title string) error {
	title = titleOf(title, c.masker())
	return c.store(func(info *Info) { info.Title, info.Passing = cmp.Or(title, info.Title), false })
}

// MakeTemporary takes the chat out of the store. It then lasts until it is closed, or saved again.
func (c *Chat) MakeTemporary() error {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	stored := c.stored
	c.stored, c.keep = false, false
	c.mu.Unlock()
	if !stored {
		return nil
	}
	return c.chats.remove(c.Info())
}

// Temporary reports whether the chat is lost when it is closed.
func (c *Chat) Temporary() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.stored && !c.keep
}

// KeepDraft stores a question that was typed and not sent, for when the chat is opened again.
func (c *Chat) KeepDraft(draft string) error {
	if c.Temporary() || draft == c.Info().Draft {
		return nil
	}
	title := titleOf(draft, c.masker())
	if c.Stored() {
		// The chat may have been renamed or deleted from the chat list meanwhile.
		now, err := infos.Get(c.chats.records(), c.Info().ID)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		title = now.Title
	} else {
		title = cmp.Or(c.Info().Title, title)
	}
	return c.store(func(info *Info) { info.Title, info.Draft = cmp.Or(title, info.Title), text.Clip(draft, maxStored) })
}

func (c *Chat) storeIfKept() error {
	c.mu.Lock()
	keep := c.keep
	c.mu.Unlock()
	if !keep {
		return nil
	}
	return c.store(func(*Info) {})
}

// store writes the whole chat.
func (c *Chat) store(change func(*Info)) error {
	if c.readOnly {
		return ErrReadOnly
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	info := c.Info()
	info.Title, info.Updated = cmp.Or(info.Title, "Chat"), time.Now()
	change(&info)
	info = info.rewritten(c.masker().Text)
	ops := []store.Op{infos.Put(info.ID, info)}
	for _, e := range c.Exchanges() {
		ops = append(ops, c.put(e))
	}
	if err := c.chats.records().Batch(ops...); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.info.Title = info.Title
	c.info.Updated = info.Updated
	c.info.Passing = info.Passing
	c.stored = true
	c.info.Draft = info.Draft
	c.keep = false
	return nil
}

func (c *Chat) put(e Exchange) store.Op {
	masker := c.masker()
	return exchangesOf(c.Info().ID).Put(e.id(), e.rewritten(func(s string) string { return masker.Text(text.Clip(s, maxStored)) }))
}

func (c *Chat) masker() *mask.Masker { return c.chats.Core.Gateway.MaskerFor(&c.secrets) }

// setAnswer replaces the last answer, and stores it if the chat is stored.
func (c *Chat) setAnswer(a Answer) error {
	if err := c.storeIfKept(); err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.exchanges[len(c.exchanges)-1].Answer = a
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	c.exchanges[len(c.exchanges)-1].Answer = a
	last, mine, stored := c.exchanges[len(c.exchanges)-1], c.info, c.stored
	c.mu.Unlock()
	if !stored {
		return nil
	}
	// The chat may have been renamed or deleted from the chat list meanwhile.
	info, err := infos.Get(c.chats.records(), mine.ID)
	c.mu.Lock()
	c.info.Title, c.stored = cmp.Or(info.Title, mine.Title), !errors.Is(err, store.ErrNotFound)
	c.mu.Unlock()
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	info.Profile = mine.Profile
	info.Model = mine.Model
	info.Stores = mine.Stores
	info.Language, info.Updated = mine.Language, time.Now()
	ops := []store.Op{infos.Put(info.ID, info), c.put(last)}
	if known := c.secrets.Len(); known != c.knownAtWrite { // an earlier exchange may hold what is now known to be a secret
		c.knownAtWrite = known
		for _, e := range c.Exchanges() {
			ops = append(ops, c.put(e))
		}
	}
	return c.chats.records().Batch(ops...)
}

// finishAnswer is setAnswer for an answer that has ended. A failure to store it becomes a note.
func (c *Chat) finishAnswer(a Answer) Answer {
	if err := c.setAnswer(a); err != nil {
		a.Notes = append(a.Notes, "this answer is not saved: "+text.Line(err.Error()))
	}
	return a
}
