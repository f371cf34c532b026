// Package workform is the form of what a swarm or a job does, and where.
// Everything here belongs to the goroutine that draws.
package workform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/layout"

	"hearth/agentcore/schedule"
	"hearth/agentcore/snippet"
	"hearth/agentcore/swarm"
	"hearth/gui/internal/codeedit"
	"hearth/gui/internal/locked"
	"hearth/gui/internal/page"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
	"hearth/inference/profile"
	"hearth/store/policy"
)

const (
	usualProfile = "Each host's own, or the default"
	fieldWidth   = 260
)

// Form edits a swarm.Spec.
type Form struct {
	env *page.Env
	// ForJob makes an empty list of hosts mean this computer.
	ForJob bool

	kept                              swarm.Spec // keeps the values that the form has no field for
	hosts, goal, dir, parallel, limit widget.Field
	script                            *codeedit.Editor
	profile                           widget.Select
	tryFirst                          widget.Switch
	choose, asGoal, asScript          widget.Button
	snippet, file, more               widget.Button
	scripted, expanded                bool
	// named is the script's version to which kept.ScriptName belongs.
	named int
}

// New returns a form that holds spec.
func New(env *page.Env, spec swarm.Spec) *Form {
	f := &Form{
		env: env, kept: spec, script: codeedit.New(env), scripted: spec.Script != "" || locked.Why(policy.Agent) != "",
		hosts: widget.Field{Label: "Hosts"},
		goal:  widget.Field{Label: "Goal", Placeholder: "Such as: is any disk over 90% full?", Multiline: true},
		dir:   widget.Field{Label: "Folder", Placeholder: "The home folder", Mono: true}, parallel: widget.Field{Label: "Hosts at once"},
		limit:    widget.Field{Label: "Time limit for a command"},
		profile:  widget.Select{Label: "Profile", Value: cmp.Or(spec.Profile, usualProfile), Options: []string{usualProfile}},
		tryFirst: widget.Switch{Label: "Try one host first", On: spec.TryFirst},
		choose:   widget.Button{Label: "Choose…"}, asGoal: widget.Button{Label: "A goal for the agent", Kind: widget.Ghost},
		asScript: widget.Button{Label: "A script, without AI", Kind: widget.Ghost}, snippet: widget.Button{Label: "From a snippet…"},
		file: widget.Button{Label: "From a file…"}, more: widget.Button{Label: "More options", Kind: widget.Ghost},
		expanded: spec.Dir != "" || spec.Parallel != 0 || spec.Seconds != 0 || spec.Profile != "",
	}
	f.hosts.SetText(strings.Join(spec.Hosts, ", "))
	f.goal.SetText(spec.Goal)
	f.dir.SetText(spec.Dir)
	f.script.Label, f.script.Placeholder = "Script", "Shell commands, or a script that starts with #!"
	f.setScript(spec.ScriptName, spec.Script)
	if spec.Parallel != 0 {
		f.parallel.SetText(strconv.Itoa(spec.Parallel))
	}
	if spec.Seconds != 0 {
		f.limit.SetText(ShowSpan(spec.Seconds))
	}
	f.Reload()
	return f
}

// Reload reads the profiles again.
func (f *Form) Reload() {
	list := func(context.Context) ([]profile.Profile, error) { return f.env.Core.Profiles.List() }
	page.Go(f.env, list, func(all []profile.Profile, _ error) {
		f.profile.Options = []string{usualProfile}
		for _, p := range all {
			if !p.Embeds {
				f.profile.Options = append(f.profile.Options, p.Name)
			}
		}
	})
}

// Tag returns the first field's tag.
func (f *Form) Tag() event.Tag { return f.hosts.Tag() }

// Scripted reports whether the form is for a script.
func (f *Form) Scripted() bool { return f.scripted }

// Submitted reports, once, that the user pressed Enter in the goal.
func (f *Form) Submitted(gtx layout.Context) bool { return !f.scripted && f.goal.Submitted(gtx) }

// ShowSpan writes seconds as ParseSpan reads them.
func ShowSpan(seconds int) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace((time.Duration(seconds) * time.Second).String())
}

// ParseSpan reads a field with a length of time, and sets its error. Empty is zero.
func ParseSpan(field *widget.Field) (seconds int) {
	typed := strings.ToLower(strings.ReplaceAll(field.Text(), " ", ""))
	span, err := time.ParseDuration(strings.Replace(typed, "min", "m", 1))
	field.Error = ""
	if typed != "" && (err != nil || span < time.Second) {
		field.Error = "Write it as 90s, 15m or 2h."
	}
	return int(span.Seconds())
}

// Spec returns what the form holds. An error that belongs to a field is also shown there.
func (f *Form) Spec() (swarm.Spec, error) {
	spec := f.kept
	spec.Hosts, spec.Dir, spec.TryFirst = swarm.SplitHosts(f.hosts.Text()), strings.TrimSpace(f.dir.Text()), f.tryFirst.On
	spec.Here, spec.Seconds = f.ForJob && len(spec.Hosts) == 0, ParseSpan(&f.limit)
	spec.Goal = ""
	spec.Script = ""
	spec.Profile = ""
	if !f.scripted || f.script.Version() != f.named {
		spec.ScriptName = ""
	}
	if f.scripted {
		spec.Script = f.script.Text()
	} else if spec.Goal = strings.TrimSpace(f.goal.Text()); f.profile.Value != usualProfile {
		spec.Profile = f.profile.Value
	}
	typed := strings.TrimSpace(f.parallel.Text())
	spec.Parallel, _ = strconv.Atoi(typed)
	if typed != "" && (spec.Parallel < 1 || spec.Parallel > swarm.MaxParallel) {
		f.parallel.Error = fmt.Sprintf("From 1 to %d.", swarm.MaxParallel)
	}
	if f.parallel.Error != "" || f.limit.Error != "" {
		f.expanded = true
		return spec, errors.New("one of the options cannot be read")
	}
	return spec, spec.Check()
}

func (f *Form) update(gtx layout.Context) {
	f.asGoal.Disabled = locked.Why(policy.Agent)
	if f.asGoal.Clicked(gtx) {
		f.scripted = false
		f.goal.Focus(gtx)
	}
	if f.asScript.Clicked(gtx) {
		f.scripted = true
		f.script.Focus(gtx)
	}
	if f.more.Clicked(gtx) {
		f.expanded = !f.expanded
	}
	if f.choose.Clicked(gtx) {
		chooseHosts(f.env, swarm.SplitHosts(f.hosts.Text()), func(names []string) { f.hosts.SetText(strings.Join(names, ", ")) })
	}
	if f.snippet.Clicked(gtx) {
		f.pickSnippet()
	}
	if f.file.Clicked(gtx) {
		f.pickFile()
	}
	if f.hosts.Submitted(gtx) {
		if f.scripted {
			f.script.Focus(gtx)
		} else {
			f.goal.Focus(gtx)
		}
	}
	for _, field := range []*widget.Field{&f.parallel, &f.limit} {
		if field.Changed(gtx) {
			field.Error = ""
		}
	}
	f.profile.Changed(gtx)
	f.tryFirst.Changed(gtx)
	f.asGoal.Selected, f.asScript.Selected = !f.scripted, f.scripted
	f.more.Icon = theme.IconRight
	if f.expanded {
		f.more.Icon = theme.IconDown
	}

	settings := f.env.Config()
	firstHost := "" // the folder field completes paths on this host
	if names := swarm.SplitHosts(f.hosts.Text()); len(names) > 0 {
		firstHost = names[0]
	}
	f.dir.Path = f.env.PathOnHost(widget.FolderPath, firstHost)
	f.hosts.Placeholder = "Names, user@host:port or @group, with commas between"
	f.parallel.Placeholder = strconv.Itoa(settings.Swarm.Parallel)
	f.limit.Placeholder = ShowSpan(settings.Agent.CommandSeconds)
	if f.ForJob {
		f.hosts.Placeholder = "This computer; or names, user@host:port or @group"
		f.parallel.Placeholder = strconv.Itoa(schedule.DefaultParallel)
		if f.scripted {
			f.limit.Placeholder = "The job's"
		}
	}
}

// Layout takes input, and draws the form with the caller's own rows among its options.
func (f *Form) Layout(gtx layout.Context, options ...layout.Widget) layout.Dimensions {
	f.update(gtx)
	ui := f.env.UI
	where := "Hosts"
	if n := len(swarm.SplitHosts(f.hosts.Text())); n > 1 {
		where = fmt.Sprint("Hosts · ", n)
	}
	kinds := widget.Flow(theme.Step, theme.Step, f.asGoal.Widget(ui), f.asScript.Widget(ui))
	task := []layout.Widget{ui.Section("Task").Layout, kinds, f.goal.Widget(ui)}
	if f.scripted {
		spacer := widget.Width(3*theme.Step, blank)
		task[1] = widget.Flow(theme.Step, theme.Step, f.asGoal.Widget(ui),
			f.asScript.Widget(ui), spacer, f.snippet.Widget(ui), f.file.Widget(ui))
		task[2] = func(gtx layout.Context) layout.Dimensions {
			f.script.Language = cmp.Or(snippet.Detect("", f.script.FirstLine()), "bash")
			card := widget.Card{Fill: ui.Background, Inset: layout.UniformInset(theme.Step)}
			return card.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints = layout.Exact(image.Pt(gtx.Constraints.Max.X, gtx.Dp(200)))
				return f.script.Layout(gtx)
			})
		}
	}
	const tryFirstHelp = "The others wait until the first in the list has succeeded."
	options = append(options, page.Labelled(ui, f.tryFirst.Label, tryFirstHelp, f.tryFirst.Widget(ui)))
	hostsRow := widget.Row(2*theme.Step, layout.Flexed(1, f.hosts.Widget(ui)), layout.Rigid(f.choose.Widget(ui)))
	parts := []layout.Widget{
		widget.Column(2*theme.Step, ui.Section(where).Layout, hostsRow),
		widget.Column(2*theme.Step, task...), page.Rows(ui, options...), f.more.Widget(ui),
	}
	if f.expanded {
		more := []layout.Widget{
			Field(ui, &f.dir, "Where commands start."),
			Field(ui, &f.parallel, "The others wait their turn."),
			Field(ui, &f.limit, "A script counts as one."),
		}
		if !f.scripted {
			picker := widget.Width(fieldWidth, f.profile.Widget(ui))
			more = append(more, page.Labelled(ui, "Profile", "The model that each agent asks.", picker))
		}
		parts = append(parts, page.Rows(ui, more...))
	}
	return widget.Column(4*theme.Step, parts...)(gtx)
}

func blank(gtx layout.Context) layout.Dimensions { return layout.Dimensions{Size: gtx.Constraints.Min} }

// Field is a row of options with a field in it.
func Field(ui *widget.UI, field *widget.Field, help string) layout.Widget {
	return page.Labelled(ui, field.Label, help, widget.Width(fieldWidth, field.Widget(ui)))
}
