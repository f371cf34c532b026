package modelpage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"hearth/gui/internal/page"
	"hearth/gui/internal/widget"
	"hearth/inference/setup"
)

// chooser is the assistant's first step: the hardware, and a model for each role.
type chooser struct {
	survey                  setup.Survey
	picks                   setup.Picks
	text, coding, embedding widget.Select
	onlyDisk                widget.Switch
	path                    widget.Field
	add, withoutNetwork     widget.Button
}

func (c *chooser) recommend() {
	c.picks = c.survey.Recommended
	if c.onlyDisk.On {
		c.picks = c.survey.WithoutNetwork()
	}
}

// proceed goes on to the review. If a path has been typed, it adds that file instead.
func (a *assistant) proceed() {
	switch {
	case a.onlyDisk.On && strings.TrimSpace(a.path.Text()) != "":
		a.addFile()
	case a.onlyDisk.On && errors.Is(a.survey.Runtime, setup.ErrNoRuntime):
		a.path.Error = "Add llama.cpp's release archive first, from github.com/ggml-org/llama.cpp/releases."
	case a.onlyDisk.On && a.picks == (setup.Picks{}):
		a.path.Error = "Add a GGUF file first."
	default:
		a.review()
	}
}

func (a *assistant) addFile() {
	path, computer := typedPath(a.path.Text()), a.survey.Computer
	work(a, choosing, func(ctx context.Context) (setup.Candidate, error) {
		if isArchive(path) {
			_, err := a.in.ImportRuntime(ctx, path, "")
			return setup.Candidate{}, err
		}
		return a.in.Inspect(path, computer)
	}, func(c setup.Candidate, err error) {
		a.failure, a.path.Error = nil, ""
		switch {
		case err != nil:
			a.path.Error = widget.Sentence(err.Error())
			return
		case c.Path == "":
			a.survey.Runtime = nil
			a.env.Changed()
		case c.Embeds:
			a.survey.Candidates, a.picks.Embedding = append(a.survey.Candidates, c), &c
		default:
			a.survey.Candidates, a.picks.Text = append(a.survey.Candidates, c), &c
		}
		a.path.SetText("")
	})
}

func (a *assistant) layoutChoice(gtx layout.Context) layout.Dimensions {
	computer := a.survey.Computer
	if a.failure != nil {
		return a.problem(a.failure)(gtx)
	} else if computer.Cores == 0 {
		return a.waiting("Looking at this computer…")(gtx)
	}
	a.onlyDisk.Label = "Without a network"
	if a.onlyDisk.Changed(gtx) {
		a.recommend()
	}
	hardware := facts(setup.Bytes(computer.Memory)+" of memory", computer.String())
	if slices.ContainsFunc(a.survey.Candidates, func(c setup.Candidate) bool { return c.Where != "" }) {
		hardware += "\nThe lists also hold the models that other programs keep here."
	}
	parts := []layout.Widget{
		page.Rows(a.ui,
			a.show(entry{name: "This computer", details: hardware}),
			a.roleRow(&a.text, &a.picks.Text, "Text", "Answers and summaries", "Leave as it is"),
			a.roleRow(&a.coding, &a.picks.Coding, "Coding", "Commands and the agent", "Same as text"),
			a.roleRow(&a.embedding, &a.picks.Embedding, "Embedding", "Searching your documents", "Leave as it is"),
		),
		page.Labelled(a.ui, a.onlyDisk.Label, "Use only files that are on this computer, or that you bring.", a.onlyDisk.Widget(a.ui)),
	}
	if a.onlyDisk.On {
		a.path.Placeholder, a.path.Mono = "Path of a GGUF file", true
		a.path.Path.Kind = widget.FilePath
		if a.survey.Runtime != nil {
			a.path.Placeholder += ", or of llama.cpp's release archive"
		}
		if a.path.Changed(gtx) {
			a.path.Error = ""
		}
		a.add.Disabled = ""
		if strings.TrimSpace(a.path.Text()) == "" {
			a.add.Disabled = "Type a path first."
		}
		parts = append(parts, func(gtx layout.Context) layout.Dimensions {
			add := a.button(&a.add, "Add", a.addFile)
			return layout.Flex{Gap: gtx.Dp(gap)}.Layout(gtx, layout.Flexed(1, a.path.Widget(a.ui)), layout.Rigid(add))
		})
	}
	return widget.Column(12, parts...)(gtx)
}

func (a *assistant) roleRow(s *widget.Select, pick **setup.Candidate, role, help, none string) layout.Widget {
	options, candidates, value := []string{none}, []*setup.Candidate{nil}, none
	for i := range a.survey.Candidates {
		c := &a.survey.Candidates[i]
		if c.Embeds != (pick == &a.picks.Embedding) || a.onlyDisk.On && c.Path == "" {
			continue
		}
		label := option(*c)
		if slices.Contains(options, label) {
			label = fmt.Sprintf("%s (%d)", label, len(options))
		}
		options, candidates = append(options, label), append(candidates, c)
		if *pick != nil && (*pick).Name == c.Name && (*pick).Path == c.Path {
			value = label
		}
	}
	return func(gtx layout.Context) layout.Dimensions {
		if s.Changed(gtx) {
			value, *pick = s.Value, candidates[max(slices.Index(options, s.Value), 0)]
		}
		s.Label = role
		s.Options = options
		s.Value = value
		controls := []layout.FlexChild{layout.Rigid(widget.Width(300, s.Widget(a.ui)))}
		if *pick != nil {
			controls = slices.Insert(controls, 0, layout.Rigid(a.fitChip((*pick).Fit)))
		}
		return page.Labelled(a.ui, role, help, widget.Row(gap, controls...))(gtx)
	}
}

func option(c setup.Candidate) string {
	where, fit := "on disk", ""
	if c.Path == "" {
		where = "about " + setup.Bytes(c.Size)
	} else if c.Where != "" {
		where = "from " + c.Where
	}
	if c.Fit != setup.Fits {
		fit = string(c.Fit)
	}
	return facts(c.Label(), where, fit)
}
