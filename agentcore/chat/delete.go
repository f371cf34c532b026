package chat

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"hearth/inference/ledger"
	"hearth/store"
)

// Delete removes the exchanges with these timestamps from the chat and the store. It also erases the ledger's copies of
// what the chat has sent, since each request repeats the earlier exchanges. No answer may be under way.
func (c *Chat) Delete(times ...time.Time) error {
	if c.readOnly {
		return ErrReadOnly
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	isDeleted := func(e Exchange) bool { return slices.ContainsFunc(times, e.Time.Equal) }
	info, all := c.Info(), c.Exchanges()
	kept := slices.DeleteFunc(slices.Clone(all), isDeleted)
	if len(kept) == len(all) {
		return nil
	}
	owners := []ledger.Owner{{Chat: info.ID}}
	var ops []store.Op
	for _, e := range all {
		if isDeleted(e) {
			ops = append(ops, exchangesOf(info.ID).Delete(e.id()))
		}
		owners = append(owners, ledger.Owner{Run: e.Answer.Run})
	}

	stored, err := infos.Get(c.chats.records(), info.ID)
	if err == nil {
		info.Title = stored.Title // it may have been renamed in the chat list
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if info.Title == titleOf(all[0].Question, c.masker()) { // the title must not keep a deleted question
		info.Title = ""
		if len(kept) > 0 {
			info.Title = titleOf(kept[0].Question, c.masker())
		}
	}
	isStored := err == nil
	unlisted := isStored && info.Title == "" // until it has a question again
	stored.Title = info.Title
	if unlisted {
		ops = append(ops, infos.Delete(info.ID))
	} else if isStored {
		ops = append(ops, infos.Put(info.ID, stored))
	}
	if err := c.chats.records().Batch(ops...); err != nil {
		return err
	}

	c.mu.Lock()
	c.exchanges, c.info.Title = kept, info.Title
	if unlisted {
		c.stored, c.keep = false, true
	}
	c.mu.Unlock()
	return c.chats.Core.Gateway.Ledger().EraseTexts(owners...)
}

// Restore puts back exchanges that were deleted from the end of the chat.
func (c *Chat) Restore(deleted []Exchange) error {
	title := titleOf(deleted[0].Question, c.masker())
	c.mu.Lock()
	c.exchanges = append(c.exchanges, deleted...)
	c.info.Title = cmp.Or(c.info.Title, title)
	c.mu.Unlock()
	if c.Temporary() {
		return nil
	}
	return c.store(func(*Info) {})
}
