// Package modelpage is the AI Manager's page of local models, and the setup assistant.
//
// A [Page] lists the installed models, the downloads and llama-server, and can search Hugging Face.
// [Page.OpenSetup] opens the assistant, which chooses, installs and tests models.
// The work itself is done by a [setup.Installer], in the background through [page.Go].
//
// Everything here belongs to the goroutine that draws.
package modelpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gioui.org/layout"

	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/store/policy"
)

const gap = 2 * theme.Step

// Page lists the local models, and gets more.
type Page struct {
	env   *page.Env
	ui    *widget.UI
	in    setup.Installer
	frame page.Frame

	records
	machine
	// reloads counts reloads, so that the result of an older one is dropped.
	reloads  int
	loaded   bool
	watching context.CancelFunc

	rows      map[string]*modelRow
	downloads []*download
	tooBig    *tooBigCard
	foundRows map[string]*widget.Button
	runtimeCard
	search    search
	searching bool
	assistant *assistant

	importFile, openSearch, openSetup, showSetup widget.Button
}

// records is the data that is quick to read.
type records struct {
	models     []gateway.ModelStatus
	missing    []string
	profiles   []profile.Profile
	roles      profile.Roles
	unfinished []setup.Unfinished
	hasToken   bool
}

// machine is the data that is slow to read, because it starts a program or scans the disk.
type machine struct {
	computer setup.Computer
	runtime  setup.Runtime
	found    []setup.Candidate
}

// New returns the page, and reads nothing yet.
func New(env *page.Env) *Page {
	return &Page{
		env: env, ui: env.UI, in: env.Core.Installer, rows: map[string]*modelRow{}, foundRows: map[string]*widget.Button{},
		importFile: widget.Button{Label: "Import a file", Disabled: locked.Why(policy.NewProfiles)},
		openSearch: widget.Button{Label: "Search Hugging Face", Disabled: locked.Why(policy.Downloads, policy.NewProfiles)},
		openSetup:  widget.Button{Label: "Setup assistant", Kind: widget.Accent, Disabled: locked.Why(policy.AI, policy.NewProfiles)},
		showSetup:  widget.Button{Label: "Show"},
	}
}

// Reload implements page.Page.
func (p *Page) Reload() {
	p.reloads++
	mine := p.reloads
	page.Go(p.env, p.readRecords, func(r records, err error) {
		if mine == p.reloads {
			p.env.Report(err)
			p.records, p.loaded = r, true
			p.listUnfinished()
		}
	})
	page.Go(p.env, func(ctx context.Context) (machine, error) {
		computer := p.in.Computer(ctx)
		return machine{computer, p.in.Runtime(ctx), p.in.Found(ctx, computer)}, nil
	}, func(m machine, _ error) {
		if mine == p.reloads {
			p.machine = m
		}
	})
	p.refreshRuntime()
}

func (p *Page) readRecords(ctx context.Context) (r records, err error) {
	var errs [3]error
	r.models, errs[0] = p.in.Gateway.LocalModels(ctx)
	r.profiles, errs[1] = p.in.Profiles.List()
	r.roles, errs[2] = p.in.Profiles.Roles()
	for _, m := range r.models {
		if m.Missing() {
			r.missing = append(r.missing, m.Name)
		}
	}
	r.unfinished, r.hasToken = p.in.Unfinished(), p.in.HasToken()
	return r, cmp.Or(errs[:]...)
}

// watch polls the state of the local model servers, which other processes control too.
// It asks for a frame only on a change or after 30 seconds. Only a frame that draws this page starts it again.
func (p *Page) watch() {
	if p.watching != nil || !p.loaded {
		return
	}
	shown := p.models
	p.watching = page.Go(p.env, func(ctx context.Context) ([]gateway.ModelStatus, error) {
		for range 100 {
			time.Sleep(300 * time.Millisecond)
			if ctx.Err() != nil {
				break
			}
			if now, err := p.in.Gateway.LocalModels(ctx); err == nil && !slices.Equal(now, shown) {
				return now, nil
			}
		}
		return nil, errUnchanged
	}, func(now []gateway.ModelStatus, err error) {
		p.watching = nil
		if err != nil {
			return
		}
		if len(now) != len(p.models) {
			p.env.Changed()
		}
		p.models = now
	})
}

var errUnchanged = errors.New("unchanged")

// Topics implements page.Page.
func (p *Page) Topics() []page.Topic {
	overview := func(layout.Context) { p.searching = false }
	runtime := func(layout.Context) { p.searching, p.revealRuntime = false, true }
	topics := []page.Topic{
		{Label: "Setup assistant", Words: "install recommend hardware first model offline", Go: func(layout.Context) { p.OpenSetup() }},
		{Label: "Search Hugging Face", Words: "download pull gguf mlx quantisation", Go: func(layout.Context) { p.startSearch() }},
		{Label: "Import a file", Words: "gguf mlx disk ollama lm studio archive", Go: func(layout.Context) { p.openImport() }},
		{Label: "Hugging Face token", Words: "gated", Go: func(layout.Context) { p.askToken(nil) }},
		{Label: "Runtime", Words: "llama-server llama.cpp update rollback gpu vulkan metal", Go: runtime},
	}
	current := p.env.Config()
	for _, s := range current.Settings() {
		if Shows(s.Key) {
			topics = append(topics, page.Topic{Label: s.Label, Words: s.Key + " " + s.Help, Go: runtime})
		}
	}
	for _, m := range p.models {
		topics = append(topics, page.Topic{Label: title(m.Model), Words: m.Name + " " + m.Quantisation, Go: overview})
	}
	return topics
}

// Layout implements page.Page.
func (p *Page) Layout(gtx layout.Context) layout.Dimensions {
	switch {
	case p.importFile.Clicked(gtx):
		p.openImport()
	case p.openSearch.Clicked(gtx):
		p.startSearch()
	case p.openSetup.Clicked(gtx), p.showSetup.Clicked(gtx):
		p.OpenSetup()
	}
	if p.searching {
		return p.layoutSearch(gtx)
	}
	p.watch()
	blocks := []layout.Widget{p.layoutComputer, page.Rows(p.ui, p.listRows()...)}
	if p.tooBig != nil {
		blocks = append(blocks, p.tooBig.widget(p))
	}
	if len(p.found) > 0 {
		blocks = append(blocks, p.section("Found on this computer", p.listFound()...))
	}
	blocks = append(blocks, p.section("Runtime", p.runtimeRows()...))
	if p.revealRuntime {
		p.revealRuntime = false
		p.frame.Scroll.StartAt(len(blocks) - 1)
	}
	return p.frame.Layout(gtx, p.ui, "Local models", []*widget.Button{&p.importFile, &p.openSearch, &p.openSetup}, blocks...)
}

func (p *Page) layoutComputer(gtx layout.Context) layout.Dimensions {
	var used int64
	for _, m := range p.models {
		used += m.Memory
	}
	facts, share := "", "Reading…"
	if p.computer.Cores > 0 {
		facts, share = p.computer.String(), fmt.Sprintf("%s of memory, none used by models", setup.Bytes(p.computer.Memory))
		if used > 0 {
			share = fmt.Sprintf("About %s of %s used by models", setup.Bytes(used), setup.Bytes(p.computer.Memory))
		}
	}
	name := p.ui.Label("This computer").Bold().Layout
	bar := p.ui.Progress("Memory used by models", float32(used)/float32(max(p.computer.Memory, 1)))
	lines := []layout.Widget{widget.Row(gap, layout.Rigid(name), layout.Flexed(1, p.dim(facts)), layout.Rigid(p.dim(share))), bar}
	if narrow(gtx) || len(p.computer.GPUs) > 0 {
		lines = []layout.Widget{widget.Column(2, widget.Row(gap, layout.Flexed(1, name), layout.Rigid(p.dim(share))), p.dim(facts)), bar}
	}
	return page.Rows(p.ui, widget.Column(gap, lines...))(gtx)
}
