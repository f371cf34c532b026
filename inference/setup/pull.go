package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hearth/inference/internal/download"
	"hearth/inference/profile"
	"hearth/store/policy"
)

// Progress is the state of a download, in bytes.
type Progress struct {
	Done, Total int64
	// Licence is the hub's short name for the model's licence, if it has one.
	Licence string
}

// throttled calls progress about ten times a second, and at the end.
func throttled(total int64, licence string, progress func(Progress)) func(done int64) {
	var last time.Time
	return func(done int64) {
		if done == total || time.Since(last) >= 100*time.Millisecond {
			last = time.Now()
			progress(Progress{done, total, licence})
		}
	}
}

// Pace describes a download. Bytes from an earlier attempt do not count towards the speed.
type Pace struct {
	began time.Time
	had   Progress
}

// Describe returns a line such as "410 MB of 639 MB · 19 MB/s · 12 s left".
func (p *Pace) Describe(now Progress, at time.Time) string {
	if p.began.IsZero() || now.Total != p.had.Total || now.Done < p.had.Done {
		p.began, p.had = at, now
	}
	text := Bytes(now.Done) + " of " + Bytes(now.Total)
	took := at.Sub(p.began).Seconds()
	if took < 1 || now.Done <= p.had.Done || now.Done >= now.Total {
		return text
	}
	speed := float64(now.Done-p.had.Done) / took
	left, unit := float64(now.Total-now.Done)/speed, "s"
	if left > 90 {
		left, unit = left/60, "min"
	}
	return fmt.Sprintf("%s · %s/s · %.0f %s left", text, Bytes(int64(speed)), max(left, 1), unit)
}

// Download fetches offer, checks it, and makes it the default profile. It calls
// progress on the calling goroutine, about ten times a second. Cancelling keeps
// what has arrived for the next call.
func (in Installer) Download(ctx context.Context, offer Offer, progress func(Progress)) (profile.Profile, error) {
	p, err := in.Pull(ctx, offer.Candidate(), progress)
	if err != nil || p.Embeds {
		return p, err
	}
	return p, in.Profiles.SetDefault(p.Name)
}

// Pull downloads c unless it is on disk, and gives it a profile. Cancelling pauses it.
func (in Installer) Pull(ctx context.Context, c Candidate, progress func(Progress)) (profile.Profile, error) {
	m, err := in.obtain(ctx, c, progress)
	if err != nil {
		return profile.Profile{}, err
	}
	return in.ensureProfile(m)
}

// obtain records the model only once all its files are present and verified.
func (in Installer) obtain(ctx context.Context, c Candidate, progress func(Progress)) (m profile.Model, err error) {
	// Opening the store first keeps a damaged one from wasting a download.
	if _, err := in.Profiles.Models(); err != nil {
		return m, err
	}
	if c, err = in.resolve(ctx, c); err != nil {
		return m, err
	}
	if c.Path == "" {
		if c, err = in.fetch(ctx, c, progress); err != nil {
			return m, err
		}
	}
	m = c.Model
	if _, err := m.Read(); err != nil {
		return m, err
	}
	known, err := in.Profiles.Models()
	if err != nil {
		return m, err
	}
	if i := slices.IndexFunc(known, func(o profile.Model) bool { return o.Path == m.Path }); i >= 0 {
		m.Name = known[i].Name
	}
	hasSameName := func(o profile.Model) bool { return o.Name == m.Name && o.Path != m.Path && !o.Missing() }
	for n := 2; slices.ContainsFunc(known, hasSameName); n++ {
		m.Name = fmt.Sprintf("%s-%d", c.Name, n)
	}
	err = in.Profiles.AddModel(m)
	if err == nil && len(c.Files) > 0 {
		_ = os.Remove(in.dirOf(c) + pendingSuffix) // if it stays, resuming finds that every file is present
	}
	return m, err
}

// pendingSuffix marks the note beside a folder whose download is unfinished.
const pendingSuffix = ".pending"

// dirOf has a folder for each digest, so that an update never replaces a file in use.
func (in Installer) dirOf(c Candidate) string {
	digest := c.Files[0].Digest
	for _, f := range c.Files[1:] {
		digest = fmt.Sprintf("%x", sha256.Sum256([]byte(digest+f.Digest)))
	}
	return filepath.Join(in.folder(), digest[:12])
}

func (c Candidate) checkable() bool {
	return len(c.Files) > 0 && !slices.ContainsFunc(c.Files, func(f download.File) bool { return !f.Checkable() })
}

func (in Installer) fetch(ctx context.Context, c Candidate, progress func(Progress)) (Candidate, error) {
	if !c.checkable() {
		return c, fmt.Errorf("the hub gives no SHA-256 for %s, so a download could not be checked; check HF_ENDPOINT", c.Label())
	}
	if err := policy.InForce().Check(policy.Downloads, policy.NewProfiles); err != nil {
		return c, err // without a profile, the model would be of no use
	}
	client, err := in.hub("model download")
	if err != nil {
		return c, err
	}
	dir := in.dirOf(c)
	lock, err := download.Lock(dir)
	if err != nil {
		return c, err
	}
	defer lock.Close()
	note, err := json.Marshal(c)
	if err == nil {
		err = os.WriteFile(dir+pendingSuffix, note, 0o600)
	}
	if err == nil {
		err = download.All(ctx, client.Source(c.Repository, c.Commit), c.Files, dir, throttled(c.Size, c.Licence, progress))
	}
	if err != nil && download.Present(dir, c.Files) == 0 { // there is nothing to resume
		_, _ = os.Remove(dir+pendingSuffix), erase(dir, c.Files)
	}
	c.Path, c.Source = c.pathIn(dir), c.Repository+"@"+c.Commit
	return c, err
}

func (c Candidate) pathIn(dir string) string {
	if c.MLX {
		return dir
	}
	return c.Files[0].In(dir)
}

// Unfinished is a download that is paused, was cut off, or runs in some process.
// Pull resumes it, at the commit that it began with.
type Unfinished struct {
	Candidate
	Done int64
}

// Unfinished lists the downloads that have not become models yet.
func (in Installer) Unfinished() (all []Unfinished) {
	entries, _ := os.ReadDir(in.folder())
	for _, e := range entries {
		if filepath.Ext(e.Name()) != pendingSuffix {
			continue
		}
		var c Candidate
		if note, _ := os.ReadFile(filepath.Join(in.folder(), e.Name())); json.Unmarshal(note, &c) == nil && c.checkable() {
			all = append(all, Unfinished{c, download.Present(in.dirOf(c), c.Files)})
		}
	}
	return all
}

// Discard deletes what an unfinished download has fetched so far.
func (in Installer) Discard(c Candidate) error {
	if !c.checkable() {
		return nil
	}
	dir := in.dirOf(c)
	lock, err := download.Lock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := os.Remove(dir + pendingSuffix); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if used, err := in.inUse(c.pathIn(dir)); used || err != nil {
		return err
	}
	return erase(dir, c.Files)
}
