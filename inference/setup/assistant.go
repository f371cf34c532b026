package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hearth/inference"
	"hearth/inference/internal/download"
	"hearth/internal/ask"
)

// Picks has a model for each role. A nil Text or Embedding leaves that role as
// it is, and a nil Coding gives it to the text model.
type Picks struct{ Text, Coding, Embedding *Candidate }

// Survey holds the facts that the assistant gathers without the network.
type Survey struct {
	Computer Computer
	// Runtime says why there is no llama-server.
	Runtime error
	// Candidates are the catalogue's, then Hearth's own, then those found on disk.
	Candidates  []Candidate
	Recommended Picks
}

// Survey looks at this computer.
func (in Installer) Survey(ctx context.Context) (Survey, error) {
	s := Survey{Computer: in.Computer(ctx), Runtime: in.FindRuntime()}
	installed, err := in.Profiles.Models()
	if err != nil {
		return s, err
	}
	for _, offer := range catalogue() {
		s.Candidates = append(s.Candidates, offer.Candidate())
	}
	for _, m := range installed {
		switch i := s.index(m.Name); {
		case m.Missing():
		case i >= 0 && m.Source != "":
			s.Candidates[i] = Candidate{Model: m}
		default:
			s.Candidates = append(s.Candidates, Candidate{Model: m})
		}
	}
	for i := range s.Candidates {
		s.Candidates[i].judge(s.Computer, in.settings().ContextSize)
	}
	s.Candidates = append(s.Candidates, in.Found(ctx, s.Computer)...)
	pick := func(use inference.Use) *Candidate { return s.Named(best(s.Computer, use).Name) }
	s.Recommended = Picks{pick(inference.ForText), pick(inference.ForCoding), pick(inference.ForEmbedding)}
	return s, ctx.Err()
}

func (s Survey) index(name string) int {
	return slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.Name == name })
}

// Named returns the first candidate of that name, or nil.
func (s Survey) Named(name string) *Candidate {
	if i := s.index(name); i >= 0 {
		return &s.Candidates[i]
	}
	return nil
}

// WithoutNetwork picks, of the models on disk, the largest that fit best.
func (s Survey) WithoutNetwork() (picks Picks) {
	for i := range s.Candidates {
		c, slot := &s.Candidates[i], &picks.Text
		if c.Embeds {
			slot = &picks.Embedding
		}
		if old := *slot; c.Path != "" && c.Fit != TooBig && (old == nil || c.Fit == Fits && (old.Fit != Fits || c.Size > old.Size)) {
			*slot = c
		}
	}
	return picks
}

// Inspect describes the model at path, judged for this computer.
func (in Installer) Inspect(path string, computer Computer) (Candidate, error) {
	c, err := OnDisk(path)
	c.judge(computer, in.settings().ContextSize)
	return c, err
}

// Item is a model, and the roles that it gets once it has passed its test.
type Item struct {
	Candidate
	Uses []inference.Use
}

// Plan is exactly what the assistant would install.
type Plan struct {
	Items []Item
	// Runtime is nil if there is one already.
	Runtime *Release
	// Slow describes the runtime in use, which Runtime, if set, replaces. See WithFasterRuntime.
	Slow SlowRuntime
	// Download is the number of bytes still to download.
	Download int64
	// Skipped says why the embedding model, which nothing else depends on, is left out.
	Skipped error
}

// Review asks the hub for licences, exact sizes and the models' shapes. If all
// is on disk already, it needs no network.
func (in Installer) Review(ctx context.Context, picks Picks) (plan Plan, err error) {
	if plan.Items, err = picks.items(); err != nil {
		return plan, err
	}
	llama := false
	for i := range plan.Items {
		item := &plan.Items[i]
		if item.Candidate, err = in.resolve(ctx, item.Candidate); err != nil {
			if i == 0 || item.Uses[0] != inference.ForEmbedding || ctx.Err() != nil {
				return plan, err
			}
			plan.Items, plan.Skipped = plan.Items[:i], err
			break
		}
		llama = llama || !item.MLX
		if item.Path == "" && item.checkable() {
			plan.Download += item.Size - download.Present(in.dirOf(item.Candidate), item.Files)
		}
	}
	if err := in.FindRuntime(); llama && errors.Is(err, ErrNoRuntime) {
		r, err := in.LatestRuntime(ctx)
		if err != nil {
			return plan, err
		}
		plan.Runtime, plan.Download = &r, plan.Download+r.Size
	} else if llama && err != nil {
		return plan, err
	}
	return plan, download.CheckSpace(in.folder(), plan.Download)
}

func (p Picks) items() (items []Item, err error) {
	if p.Text != nil {
		items = append(items, Item{*p.Text, []inference.Use{inference.ForText}})
	}
	switch {
	case p.Text != nil && (p.Coding == nil || p.Coding.Name == p.Text.Name && p.Coding.Path == p.Text.Path):
		items[0].Uses = append(items[0].Uses, inference.ForCoding)
	case p.Coding != nil:
		items = append(items, Item{*p.Coding, []inference.Use{inference.ForCoding}})
	}
	if p.Embedding != nil {
		items = append(items, Item{*p.Embedding, []inference.Use{inference.ForEmbedding}})
	}
	for _, item := range items {
		if item.Embeds != (item.Uses[0] == inference.ForEmbedding) {
			return nil, fmt.Errorf("%s cannot take the %s role: a model either chats or makes embeddings; choose another",
				item.Label(), item.Uses[0])
		}
	}
	if len(items) == 0 {
		return nil, errors.New("no model is chosen; choose one for at least one role")
	}
	return items, nil
}

// Step is the progress of an installation.
type Step struct {
	// Item is an index into the plan's, or -1 for the runtime.
	Item  int
	Title string
	// Testing follows the download, and Passed the test.
	Testing bool
	Passed  *Result
	Progress
}

// Install carries out plan, model by model: download, test, and only then the
// profile and the roles. It returns the models that got that far. Cancelling
// keeps what has arrived.
func (in Installer) Install(ctx context.Context, plan Plan, on func(Step)) (results []Result, err error) {
	if r := plan.Runtime; r != nil && (plan.Slow.Lacks != "" || in.FindRuntime() != nil) {
		err := in.InstallRuntime(ctx, *r, func(p Progress) { on(Step{Item: -1, Title: "llama-server " + r.Version, Progress: p}) })
		if err != nil && (plan.Slow.Lacks == "" || ctx.Err() != nil) {
			return nil, err
		}
		if err != nil {
			ask.From(ctx).Notice("The slow llama-server stays in use: " + err.Error())
		}
	}
	for i, item := range plan.Items {
		m, err := in.obtain(ctx, item.Candidate, func(p Progress) { on(Step{Item: i, Title: item.Label(), Progress: p}) })
		if err != nil {
			return results, err
		}
		on(Step{Item: i, Title: item.Label(), Testing: true})
		result, err := in.Test(ctx, m.Name)
		if err != nil {
			return results, fmt.Errorf("%s failed its test, so it got no role: %w", item.Label(), err)
		}
		result.Uses = item.Uses
		if err := in.assign(result); err != nil {
			return results, err
		}
		results = append(results, result)
		on(Step{Item: i, Title: item.Label(), Passed: &result})
	}
	return results, nil
}

// assign lets the text model serve as the default, and not by roles of its own,
// so that choosing another default later has its usual effect.
func (in Installer) assign(r Result) (err error) {
	name := r.Profile.Name
	if r.Uses[0] == inference.ForText {
		name, err = "", in.Profiles.SetDefault(name)
	}
	for _, use := range r.Uses {
		if err == nil {
			err = in.Profiles.SetRole(use, name)
		}
	}
	return err
}
