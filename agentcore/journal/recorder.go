package journal

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hearth/agentcore/event"
	"hearth/agentcore/place"
	"hearth/inference/mask"
	"hearth/internal/sanitize"
	"hearth/internal/text"
	"hearth/sessions"
	"hearth/store/config"
	"hearth/vt"
)

const (
	// flushInterval is how long output is buffered before it is written, and so how much a crash can lose.
	flushInterval = 500 * time.Millisecond
	// parts is how many files share the size limit. The oldest is deleted as a whole.
	parts = 8
	// maxEntry is the size past which the next line starts another entry.
	maxEntry = 16 << 10
)

// Recorder writes one pane's journal, on a goroutine of its own. It is safe for
// concurrent use, and none of its methods waits.
type Recorder struct {
	ID string

	store     Store
	pane      *sessions.Pane
	recording *sessions.Recording
	stop      func()
	stopping  chan struct{}
	noted     chan struct{}
	done      chan struct{}
	err       error

	mu    sync.Mutex
	limit int64
	runs  []event.Event // Started and Ended

	// Only the recorder's goroutine uses these fields.
	stream      mask.Stream
	secrets     mask.Known
	secretsRead time.Time
	secretsOf   location
	carded      map[string]bool
	file        *os.File
	first       int     // the number of the oldest part
	sizes       []int64 // of the parts
}

// Record starts a journal of a pane. It goes on until Stop, or until it cannot be written.
func (s Store) Record(pane *sessions.Pane, title string, settings config.Journal) (*Recorder, error) {
	if err := s.Core.Policy().Err; err != nil {
		return nil, fmt.Errorf("no journal can be kept without your organisation's rules for masking; ask your administrator to fix %w",
			err)
	}
	r := &Recorder{
		ID: strings.ToLower(rand.Text()[:8]), store: s, pane: pane, recording: pane.Record(), carded: map[string]bool{},
		stopping: make(chan struct{}), noted: make(chan struct{}, 1), done: make(chan struct{}),
	}
	r.stop = sync.OnceFunc(func() { close(r.stopping) })
	r.Apply(settings)
	go func() {
		defer close(r.done)
		defer r.recording.Take(true) // after a failure, the pane is still copying
		if r.err = s.room(settings); r.err != nil {
			return
		} else if err := r.record(title); err != nil {
			r.err = fmt.Errorf("the journal has stopped: %w", err)
		}
	}()
	return r, nil
}

// room refuses a new journal if all journals together are past their limit. It deletes none, since the user chose to keep each.
func (s Store) room(settings config.Journal) error {
	all, err := s.List()
	var total int64
	for _, info := range all {
		total += info.Bytes
	}
	if settings.TotalMB > 0 && total >= int64(settings.TotalMB)*1_000_000 {
		return fmt.Errorf("no journal was started, as those kept hold %d MB; delete some, or raise journal.total_mb", total/1_000_000)
	}
	return err
}

// Apply applies changed settings.
func (r *Recorder) Apply(settings config.Journal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.limit = int64(settings.MaxMB) * 1_000_000
}

// Note passes the recorder an event of a run in the pane.
func (r *Recorder) Note(e event.Event) {
	switch e.(type) {
	case event.Started, event.Ended:
		r.mu.Lock()
		r.runs = append(r.runs, e)
		r.mu.Unlock()
		select {
		case r.noted <- struct{}{}:
		default:
		}
	}
}

// Stop asks the recorder to write what is left and close the journal.
func (r *Recorder) Stop() { r.stop() }

// Wait blocks until the journal is closed. It returns the cause, unless that was Stop.
func (r *Recorder) Wait() error {
	<-r.done
	return r.err
}

func (r *Recorder) record(title string) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // it parses whatever a host sends
			err = fmt.Errorf("a bug in Hearth (%v); please report it", fault)
		}
	}()
	if err := errors.Join(r.refreshMasker(), os.MkdirAll(r.store.path(r.ID), 0o700)); err != nil {
		return err
	}
	lock := flock.New(r.store.path(r.ID, lockFile))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return err
	}
	h := header{version, text.Line(r.stream.Masker.Text(title)), r.pane.Host(), time.Now()}
	if err := errors.Join(r.nextPart(), writeJSON(r.store.path(r.ID, headerFile), h)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.file.Close()) }()
	for last := false; !last && err == nil; {
		last = r.await()
		err = r.flush(last)
	}
	return err
}

// await sleeps while the pane is idle.
func (r *Recorder) await() (last bool) {
	output := r.recording.Ready()
	var due <-chan time.Time
	for {
		select {
		case <-output:
			output, due = nil, time.After(flushInterval)
		case <-due:
			return false
		case <-r.noted:
			return false
		case <-r.stopping:
			return true
		}
	}
}

// readSecrets learns the secret files of the pane's folder when that has changed, and from time to time.
func (r *Recorder) readSecrets() {
	interval := 10 * time.Second
	if r.pane.Host() != "" {
		interval = time.Minute // each read runs a command on the pane's machine
	}
	at := location{r.pane.ReportedDirectory(), r.pane.Machine() != nil}
	if at == r.secretsOf && time.Since(r.secretsRead) < interval {
		return
	}
	r.store.Core.Gateway.ReadSecrets(context.Background())
	place.ReadTerminalSecrets(context.Background(), r.pane, &r.secrets)
	r.secretsOf, r.secretsRead = at, time.Now()
}

type location struct {
	dir       string
	reachable bool
}

// refreshMasker picks up changes to the user's pattern. A password stays known after its connection has ended.
func (r *Recorder) refreshMasker() error {
	r.readSecrets()
	masker, err := r.store.Core.Gateway.Masker()
	if err != nil {
		return err
	}
	r.secrets.AddPasswords(r.pane.Secrets()...)
	masker.Known = &r.secrets
	r.stream.Masker = masker
	return nil
}

func (r *Recorder) flush(last bool) error {
	r.mu.Lock()
	runs, limit := r.runs, r.limit
	r.runs = nil
	r.mu.Unlock()
	lines := r.recording.Take(last) // first, so that the secrets are not older than the lines
	if err := r.refreshMasker(); err != nil {
		return err
	}
	for _, e := range append(r.entries(lines), r.cards(runs)...) {
		if err := r.write(e, limit); err != nil {
			return err
		}
	}
	return nil
}

// entries masks each run of lines of one kind as a whole, and only then splits it into entries.
func (r *Recorder) entries(lines []vt.TranscriptLine) (entries []Entry) {
	for len(lines) > 0 {
		kind := lines[0].Kind
		if kind == vt.ExitLine {
			entries, lines = append(entries, Entry{Kind: Exit, Status: lines[0].Status}), lines[1:]
			continue
		}
		var texts []string
		for ; len(lines) > 0 && lines[0].Kind == kind; lines = lines[1:] {
			texts = append(texts, sanitize.Strip(lines[0].Text))
		}
		for rest, more := r.stream.Next(strings.Join(texts, "\n")), true; more; {
			e, from := Entry{Kind: Output}, min(maxEntry, len(rest))
			if kind == vt.CommandLine {
				e.Kind = Command
			}
			e.Text = rest[:from]
			var end string
			end, rest, more = strings.Cut(rest[from:], "\n")
			e.Text += end
			entries = append(entries, e)
		}
	}
	return entries
}

// cards turns run events into Agent entries, also for a run that began before the journal.
func (r *Recorder) cards(events []event.Event) (cards []Entry) {
	for _, noted := range events {
		var id string
		switch e := noted.(type) {
		case event.Started:
			id = e.Run
		case event.Ended:
			id = e.Run
		}
		run, err := r.store.Core.History.Load(id)
		if id == "" || err != nil {
			continue // the run itself says that it is not stored
		}
		if !r.carded[id] {
			r.carded[id], cards = true, append(cards, Entry{Kind: Agent, Run: id, Text: r.stream.Masker.Text(run.Goal)})
		}
		if run.Outcome != event.Running {
			_ = r.store.chats().KeepCopy(id) // without a copy, the card reads the stored run
		}
	}
	return cards
}

func (r *Recorder) write(e Entry, limit int64) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	e.Time = time.Now().Truncate(time.Second)
	if err := encoder.Encode(e); err != nil {
		return err
	}
	if r.sizes[len(r.sizes)-1] >= limit/parts {
		if err := errors.Join(r.file.Close(), r.nextPart()); err != nil {
			return err
		}
	}
	r.sizes[len(r.sizes)-1] += int64(line.Len())
	var total int64
	for _, size := range r.sizes {
		total += size
	}
	for ; total > limit && len(r.sizes) > 1; r.first++ {
		if err := r.store.dropParts(r.ID, partName(r.first)); err != nil {
			return err
		}
		total, r.sizes = total-r.sizes[0], r.sizes[1:]
	}
	_, err := line.WriteTo(r.file)
	return err
}

func (r *Recorder) nextPart() (err error) {
	r.file, err = os.OpenFile(r.store.path(r.ID, partName(r.first+len(r.sizes))), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	r.sizes = append(r.sizes, 0)
	return err
}
