package ledger

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Owner is the run or the chat that requests are made for.
type Owner struct {
	Run, Chat string
	// Quotes are its goal or its questions. They find the requests that repeat it
	// for some other purpose, such as a summary, and so have no owner.
	Quotes []string
}

// minQuote keeps a question such as "why?" from matching unrelated requests.
const minQuote = 12

type ownerKey struct{}

// ForRun returns a context whose requests belong to a run.
func ForRun(ctx context.Context, id string) context.Context {
	owner := OwnerOf(ctx)
	owner.Run = id
	return context.WithValue(ctx, ownerKey{}, owner)
}

// ForChat returns a context whose requests belong to a chat.
func ForChat(ctx context.Context, id string) context.Context {
	owner := OwnerOf(ctx)
	owner.Chat = id
	return context.WithValue(ctx, ownerKey{}, owner)
}

// OwnerOf returns what the requests of ctx belong to.
func OwnerOf(ctx context.Context) Owner {
	owner, _ := ctx.Value(ownerKey{}).(Owner)
	return owner
}

// EraseTexts deletes the texts that were sent for the owners. Their entries stay.
func (l Ledger) EraseTexts(owners ...Owner) error {
	files, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, file := range files {
		path := filepath.Join(l.dir, file.Name())
		entry, _ := entries.Get(l.records, file.Name()) // without its entry, a text has no owner
		var text []byte
		if entry.Run == "" && entry.Chat == "" {
			text, _ = os.ReadFile(path) // it may have expired in this moment
		}
		if slices.ContainsFunc(owners, func(o Owner) bool { return o.owns(entry, string(text)) }) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}

func (o Owner) owns(e Entry, text string) bool {
	if o.Run != "" && o.Run == e.Run || o.Chat != "" && o.Chat == e.Chat {
		return true
	}
	return slices.ContainsFunc(o.Quotes, func(quote string) bool {
		return len(quote) >= minQuote && strings.Contains(text, quote)
	})
}
