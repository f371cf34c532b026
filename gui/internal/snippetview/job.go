package snippetview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"hearth/agentcore/snippet/assist"
	"hearth/gui/internal/agentpanel"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/profile"
)

const byRole = "Profile by role"

// job is an AI action on a sheet, in the panel below the editor.
type job struct {
	sheet  *sheet
	action assist.Action

	instruction, languageField widget.Field
	profile, kind              widget.Select
	ask                        widget.Button
	buttons                    map[string]*widget.Button
	scroll                     widget.Scroll

	// request was built from the editor's text at version.
	request assist.Request
	version int
	cancel  context.CancelFunc // set while the model works
	started time.Time
	status  atomic.Pointer[string]
	asked   int

	result assist.Result
	err    error
	chosen int // of the proposals
	picks  []widget.Switch
	rows   []layout.Widget
}

func asksFirst(a assist.Action) bool {
	return a == assist.Change || a == assist.Translate || a == assist.Art
}

func (sh *sheet) assist(action assist.Action) {
	env := sh.screen.env
	placeholder := cmp.Or(when(action == assist.Art, "What to draw"),
		when(action == assist.Change, "What to change"), "Further instructions")
	j := &job{
		sheet: sh, action: action, buttons: map[string]*widget.Button{},
		instruction:   widget.Field{Label: "Instruction", Placeholder: placeholder},
		languageField: widget.Field{Placeholder: "Into which language"},
		profile:       widget.Select{Label: "Profile", Value: byRole},
		kind:          widget.Select{Label: "Kind", Options: assist.DiagramKinds(), Value: assist.DiagramKinds()[0]},
	}
	j.languageField.SetText(env.Config().Snippets.Language)
	if sh.job != nil {
		j.profile.Value = sh.job.profile.Value
	}
	sh.dismiss()
	sh.job = j
	list := func(context.Context) ([]profile.Profile, error) { return env.Core.Profiles.List() }
	page.Go(env, list, func(all []profile.Profile, _ error) { // an error here is reported by the next request
		j.profile.Options = []string{byRole}
		for _, p := range slices.DeleteFunc(all, func(p profile.Profile) bool { return p.Embeds }) {
			j.profile.Options = append(j.profile.Options, p.Name)
		}
	})
	switch {
	case action == assist.Translate:
		sh.screen.nextFocus = j.languageField.Tag()
	case asksFirst(action) || sh.editor.Empty():
		sh.screen.nextFocus = j.instruction.Tag()
	default:
		j.start()
	}
}

func (sh *sheet) dismiss() {
	if sh.job != nil {
		sh.job.stop()
	}
	sh.job = nil
}

func (j *job) stop() {
	if j.cancel != nil {
		j.cancel()
	}
	j.cancel = nil
	j.asked++
}

func (j *job) start() {
	sh := j.sheet
	r := assist.Request{
		Action: j.action, Language: sh.syntax(), Text: sh.editor.Text(),
		HumanLanguage: strings.TrimSpace(j.languageField.Text()), Kind: j.kind.Value,
		Count: sh.screen.env.Config().Snippets.Alternatives, Secrets: mask.NewKnown(sh.screen.host.Secrets()...),
	}
	r.From, r.To = sh.editor.Selection()
	if sh.file != nil && sh.file.Host != nil {
		r.Host = sh.file.Host.Name
	}
	j.version = sh.editor.Mark()
	j.send(r)
}

func (j *job) send(r assist.Request) {
	j.stop()
	r.Instruction, r.Profile = j.instruction.Text(), when(j.profile.Value != byRole, j.profile.Value)
	r.Skills = slices.Clone(j.sheet.screen.skills.ticked)
	env, asked := j.sheet.screen.env, j.asked
	j.request = r
	j.started = time.Now()
	j.result = assist.Result{}
	j.err = nil
	j.rows = nil
	j.status.Store(new("Preparing"))
	prepare := func(ctx context.Context) (*assist.Draft, error) { return assist.Prepare(ctx, env.Core, r) }
	j.cancel = page.Go(env, prepare, func(draft *assist.Draft, err error) {
		if asked != j.asked {
			return
		}
		j.cancel = nil
		switch {
		case err != nil:
			j.finish(assist.Result{}, err)
		case j.needsPreview(draft):
			j.preview(draft)
		default:
			j.sendDraft(draft)
		}
	})
}

func (j *job) sendDraft(draft *assist.Draft) {
	env, asked, written := j.sheet.screen.env, j.asked, 0
	j.started = time.Now()
	j.status.Store(new("Asking the model"))
	j.cancel = page.Go(env, func(ctx context.Context) (assist.Result, error) {
		return draft.Send(ctx, func(e inference.Event) {
			switch e.Kind {
			case inference.EventStatus:
				j.status.Store(new(widget.Sentence(e.Text)))
			case inference.EventText:
				written += strings.Count(e.Text, "\n")
				j.status.Store(new(fmt.Sprint("Writing line ", written+1)))
			default:
				j.status.Store(new("Thinking"))
			}
		})
	}, func(result assist.Result, err error) {
		if asked == j.asked {
			j.finish(result, err)
		}
	})
}

func (j *job) finish(result assist.Result, err error) {
	j.cancel = nil
	j.result = result
	j.err = err
	j.chosen = 0
	j.picks = nil
	for _, finding := range result.Findings {
		j.picks = append(j.picks, widget.Switch{Label: "Apply: " + finding, On: true})
	}
	j.arrange()
	if err != nil {
		j.sheet.screen.skills.refresh() // one of the skills may be the cause
	}
	j.sheet.screen.env.Changed() // the quota and the ledger have changed
}

// Route says where the editor's AI would send its next request.
func (s *Screen) Route() (profile, host string, use inference.Use) {
	sh := s.shown
	if sh != nil && sh.file != nil && sh.file.Host != nil {
		host = sh.file.Host.Name
	}
	if sh == nil || sh.job == nil {
		return "", host, inference.ForCoding
	}
	return when(sh.job.profile.Value != byRole, sh.job.profile.Value), host, sh.job.action.Role()
}

func (j *job) arrange() {
	env, ui, r := j.sheet.screen.env, j.sheet.screen.env.UI, j.result
	j.rows, j.scroll = nil, widget.Scroll{}
	line := func(w layout.Widget) {
		j.rows = append(j.rows, func(gtx layout.Context) layout.Dimensions { return layout.Inset{Bottom: 2 * theme.Step}.Layout(gtx, w) })
	}
	if j.err != nil {
		line(func(gtx layout.Context) layout.Dimensions {
			return ui.Label(widget.Sentence(j.err.Error()) + ".").In(ui.Error).Layout(gtx)
		})
		return
	}
	view, style := markdown.NewView(func() { env.Post(func(layout.Context) {}) }), &markdown.Style{Size: theme.TextBody, Scroll: &j.scroll}
	view.Append(r.Answer)
	view.Finish()
	for i := range view.Len() {
		j.rows = append(j.rows, func(gtx layout.Context) layout.Dimensions { return view.Layout(gtx, ui, i, style) })
	}
	for i, finding := range r.Findings {
		line(func(gtx layout.Context) layout.Dimensions {
			return widget.Row(2*theme.Step, layout.Rigid(j.picks[i].Widget(ui)), layout.Flexed(1, ui.Label(finding).Layout))(gtx)
		})
	}
	if len(r.Proposals) > 0 {
		if about := r.Proposals[j.chosen].About; about != "" {
			line(func(gtx layout.Context) layout.Dimensions { return ui.Label(about).Lines(20).Layout(gtx) })
		}
		j.rows = append(j.rows, agentpanel.DiffRows(ui, r.Proposals[j.chosen].Diff)...)
	}
}

// actions are what can be done with the result; the first is the main one.
func (j *job) actions() (items []widget.MenuItem) {
	sh, r := j.sheet, j.result
	stale, end := when(j.version != sh.editor.Version(), "The text has changed since; undo that, or ask again"), func() {
		sh.dismiss()
		sh.screen.nextFocus = sh.editor.Tag()
	}
	switch {
	case j.cancel != nil:
		return []widget.MenuItem{{Label: "Stop", Do: plain(j.stop)}}
	case errors.Is(j.err, inference.ErrNoProfile):
		items = append(items, widget.MenuItem{Label: "Set up a model…", Do: plain(func() { sh.screen.env.Perform("model_setup") })})
	case len(r.Proposals) > 0:
		accept := func() {
			sh.editor.Rewrite(r.Proposals[j.chosen].Text)
			end()
		}
		items = append(items, widget.MenuItem{Label: "Accept", Disabled: stale, Do: plain(accept)})
		if len(r.Proposals) > 1 {
			next := func() {
				j.chosen = (j.chosen + 1) % len(r.Proposals)
				j.arrange()
			}
			items = append(items, widget.MenuItem{Label: "Next alternative", Do: plain(next)})
		}
	case len(r.Findings) > 0:
		apply := j.request
		for i, pick := range j.picks {
			apply.Action = assist.Change
			if pick.On {
				apply.Findings = append(apply.Findings, r.Findings[i])
			}
		}
		disabled := cmp.Or(stale, when(len(apply.Findings) == 0, "Switch a finding on first"))
		items = append(items, widget.MenuItem{Label: "Apply these", Disabled: disabled, Do: plain(func() { j.send(apply) })})
	case j.action == assist.Describe && r.Answer != "" && sh.file == nil:
		useAnswer := func() {
			sh.description.SetText(strings.Join(strings.Fields(r.Answer), " "))
			end()
		}
		items = append(items, widget.MenuItem{Label: "Use as description", Do: plain(useAnswer)})
	}
	return append(items, widget.MenuItem{Label: "Dismiss", Do: plain(end)})
}

func (j *job) layout(gtx layout.Context) layout.Dimensions {
	const gap = 2 * theme.Step
	ui := j.sheet.screen.env.UI
	j.ask.Label = cmp.Or(when(j.request.Action != "", "Ask again"), "Ask")
	triggers := []bool{j.ask.Clicked(gtx), j.instruction.Submitted(gtx), j.languageField.Submitted(gtx), j.kind.Changed(gtx)}
	if slices.Contains(triggers, true) {
		j.start()
	}
	form := []layout.FlexChild{layout.Rigid(ui.Label(j.action.Label()).Bold().Lines(1).Layout)}
	switch j.action {
	case assist.Translate:
		form = append(form, layout.Rigid(widget.Width(160, j.languageField.Widget(ui))))
	case assist.Diagram:
		form = append(form, layout.Rigid(j.kind.Widget(ui)))
	}
	form = append(form, layout.Flexed(1, j.instruction.Widget(ui)), layout.Rigid(j.profile.Widget(ui)), layout.Rigid(j.ask.Widget(ui)))
	foot, rows := j.foot(gtx), j.rows
	recording := op.Record(gtx.Ops)
	dims := widget.Pad(3*theme.Step, gap).Layout(gtx,
		widget.Column(gap, widget.Row(gap, form...), func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-gtx.Dp(theme.ControlHeight+gap))
			return j.scroll.Layout(gtx, ui, len(rows), func(gtx layout.Context, i int) layout.Dimensions { return rows[i](gtx) })
		}, foot))
	content := recording.Stop()
	theme.Fill(gtx.Ops, image.Rectangle{Max: dims.Size}, ui.Panel)
	ui.Rule(gtx)
	content.Add(gtx.Ops)
	return dims
}

// foot returns the footer with the job's status and buttons.
func (j *job) foot(gtx layout.Context) layout.Widget {
	ui, r := j.sheet.screen.env.UI, j.result
	var row []layout.FlexChild
	position := when(len(r.Proposals) > 1, fmt.Sprintf("%d of %d", j.chosen+1, len(r.Proposals)))
	facts := []string{position, r.Profile, when(j.request.From < j.request.To, "on the selection")}
	if j.cancel != nil {
		row = append(row, layout.Rigid(ui.Spinner("Working")))
		facts = []string{*j.status.Load() + "…", fmt.Sprintf("%.0f s", time.Since(j.started).Seconds())}
	}
	about := strings.Join(slices.DeleteFunc(append(facts, r.Notes...), func(s string) bool { return s == "" }), " · ")
	row = append(row, layout.Flexed(1, ui.Label(about).Sized(theme.TextSmall).In(ui.Dim).Lines(2).Layout))
	items := j.actions()
	for i, item := range slices.Backward(items) {
		if j.buttons[item.Label] == nil {
			j.buttons[item.Label] = &widget.Button{Label: item.Label}
		}
		b := j.buttons[item.Label]
		b.Disabled = item.Disabled
		if i == 0 && len(items) > 1 {
			b.Kind = widget.Accent
		}
		row = append(row, layout.Rigid(b.Widget(ui)))
		if b.Clicked(gtx) {
			item.Do(gtx)
			gtx.Execute(op.InvalidateCmd{})
		}
	}
	return widget.Row(2*theme.Step, row...)
}
