package profilepage

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"
	"github.com/dustin/go-humanize/english"

	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// scan is the wizard's search for servers and tools.
type scan struct {
	env    *page.Env
	hosts  widget.Field
	again  widget.Button
	cancel context.CancelFunc // set while it runs
	runs   int
	found  []gateway.Found
	use    []widget.Button // one for each of found
}

func (s *scan) init(env *page.Env) {
	s.env = env
	s.hosts.Label = "Where to look"
	s.hosts.Placeholder = "localhost, workstation.lan:8080"
	s.again.Label = "Search again"
	s.hosts.SetText(env.Config().Models.ScanHosts)
	s.start()
}

func (s *scan) start() {
	s.stop()
	hosts, mine := strings.TrimSpace(s.hosts.Text()), s.runs
	find := func(ctx context.Context) ([]gateway.Found, error) { return s.env.Core.Gateway.Scan(ctx, hosts) }
	s.cancel = page.Go(s.env, find, func(found []gateway.Found, err error) {
		if mine != s.runs {
			return
		}
		s.cancel, s.hosts.Error = nil, ""
		if err != nil {
			s.hosts.Error = widget.Sentence(err.Error())
			return
		}
		if hosts != s.env.Config().Models.ScanHosts {
			s.env.Save("models.scan_hosts", hosts)
		}
		silent := func(f gateway.Found) int {
			if f.Problem != nil {
				return 1
			}
			return 0
		}
		slices.SortStableFunc(found, func(a, b gateway.Found) int { return silent(a) - silent(b) })
		s.found, s.use = found, make([]widget.Button, len(found))
	})
}

func (s *scan) stop() {
	s.runs++
	if s.cancel != nil {
		s.cancel()
	}
}

// update returns what the user chose to make a profile of.
func (s *scan) update(gtx layout.Context) (gateway.Found, bool) {
	if s.hosts.Submitted(gtx) || s.again.Clicked(gtx) {
		s.start()
	}
	for i := range s.use {
		if s.use[i].Clicked(gtx) {
			return s.found[i], true
		}
	}
	return gateway.Found{}, false
}

func needsKey(f gateway.Found) bool { return errors.Is(f.Problem, gateway.ErrNeedsKey) }

func (s *scan) toolState(tool service.Service) string {
	i := slices.IndexFunc(s.found, func(f gateway.Found) bool { return f.Service.ID == tool.ID })
	switch {
	case tool.ID == profile.ToolCustom:
		return "Any program that answers a prompt"
	case i >= 0:
		return "Installed: " + s.found[i].Where
	case s.cancel != nil:
		return "Looking for it…"
	}
	return "Not found on this computer"
}

func (s *scan) rows() []row {
	ui := s.env.UI
	control := column(func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Gap: gtx.Dp(2 * theme.Step)}.Layout(gtx, layout.Flexed(1, s.hosts.Widget(ui)), layout.Rigid(s.again.Widget(ui)))
	})
	tags := []event.Tag{s.hosts.Tag(), s.again.Tag()}
	rows := []row{{s.hosts.Label, tags, page.Labelled(ui, s.hosts.Label, "Commas between computers.", control)}}
	if s.cancel != nil {
		status := ui.Label("Looking for servers and tools…").In(ui.Dim)
		return append(rows, row{draw: widget.Row(2*theme.Step, layout.Rigid(ui.Spinner("Searching")), layout.Rigid(status.Layout))})
	}
	for i, f := range s.found {
		b, dot, detail := &s.use[i], ui.OK, english.Plural(len(f.Models), "model", "")
		b.Label = "Create profile"
		switch {
		case f.Service.Kind == service.Tool:
			detail = "installed"
		case needsKey(f):
			dot, detail = ui.NeedsYou, "needs a key"
		case errors.Is(f.Problem, inference.ErrOffline):
			b.Label, dot, detail = "Enter URL", ui.Faint(), "not asked, since offline mode is on"
		case f.Problem != nil:
			b.Label, dot, detail = "Enter URL", ui.Faint(), "no answer"
		}
		rows = append(rows, entry(ui, dot, f.Service.Name, f.Where+" · "+detail, b))
	}
	return rows
}
