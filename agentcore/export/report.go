package export

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/sessions/route"
)

// report is the form of a run that all formats share.
type report struct {
	ID           string     `json:"id" yaml:"id" xml:"id,attr"`
	Kind         string     `json:"kind" yaml:"kind" xml:"kind"`
	Goal         prose      `json:"goal" yaml:"goal" xml:"goal"`
	Profile      prose      `json:"profile" yaml:"profile" xml:"profile"`
	Model        prose      `json:"model" yaml:"model" xml:"model"`
	Reasoned     bool       `json:"reasoned" yaml:"reasoned" xml:"reasoned"`
	Place        prose      `json:"place" yaml:"place" xml:"place"`
	Started      time.Time  `json:"started" yaml:"started" xml:"started"`
	Seconds      float64    `json:"seconds" yaml:"seconds" xml:"seconds"`
	Waited       float64    `json:"waited_seconds" yaml:"waited_seconds" xml:"waited_seconds"`
	Tokens       int        `json:"tokens" yaml:"tokens" xml:"tokens"`
	Masked       int        `json:"masked" yaml:"masked" xml:"masked"`
	Outcome      string     `json:"outcome" yaml:"outcome" xml:"outcome"`
	Answer       prose      `json:"answer,omitempty" yaml:"answer,omitempty" xml:"answer,omitempty"`
	Reason       prose      `json:"reason,omitempty" yaml:"reason,omitempty" xml:"reason,omitempty"`
	FallbackUsed prose      `json:"fallback,omitempty" yaml:"fallback,omitempty" xml:"fallback,omitempty"`
	Activities   []activity `json:"activities" yaml:"activities" xml:"activities>activity"`
}

// activity is a row of a run. Text is prose, and Detail is set as code.
type activity struct {
	Time    time.Time `json:"time" yaml:"time" xml:"time,attr"`
	Type    string    `json:"type" yaml:"type" xml:"type,attr"`
	Title   prose     `json:"title" yaml:"title" xml:"title"`
	Seconds float64   `json:"seconds,omitempty" yaml:"seconds,omitempty" xml:"seconds,omitempty"`
	Tokens  int       `json:"tokens,omitempty" yaml:"tokens,omitempty" xml:"tokens,omitempty"`
	Command prose     `json:"command,omitempty" yaml:"command,omitempty" xml:"command,omitempty"`
	Targets []target  `json:"targets,omitempty" yaml:"targets,omitempty" xml:"target,omitempty"`
	Exit    *int      `json:"exit,omitempty" yaml:"exit,omitempty" xml:"exit,omitempty"`
	Text    prose     `json:"text,omitempty" yaml:"text,omitempty" xml:"text,omitempty"`
	Detail  prose     `json:"detail,omitempty" yaml:"detail,omitempty" xml:"detail,omitempty"`
}

type target struct {
	Name  prose `json:"name" yaml:"name" xml:"name,attr"`
	Value prose `json:"value" yaml:"value" xml:",chardata"`
}

func newReport(run history.StoredRun) report {
	r := report{
		ID: run.ID, Kind: string(run.Kind), Goal: prose(run.Goal), Profile: prose(run.Profile), Model: prose(run.Model),
		Place: prose(cmp.Or(run.Place(), "this computer")), Started: run.Started.Truncate(time.Second),
		Seconds: run.Seconds, Tokens: run.Tokens, Outcome: string(run.Outcome), Activities: []activity{},
	}
	transcript := run.Transcript()
	if where := transcript.Place; where.Host != "" {
		where.Place = strings.Replace(where.Place, route.ThisComputer{}.Name(), where.Host, 1) // a report is read elsewhere
		r.Place = prose(where.Summary())
	}
	if end := transcript.Ended; end != nil {
		r.Answer, r.Reason, r.Waited, r.Masked = prose(end.Answer), prose(end.Reason), end.Waited, end.Masked
	}
	for _, step := range transcript.Steps {
		if reply, ok := step.Event.(event.Replied); ok {
			r.Reasoned = r.Reasoned || reply.Reasoning != ""
			if reply.FellBackFrom != "" {
				r.FallbackUsed = prose(reply.Profile)
			}
		}
		r.Activities = append(r.Activities, newActivity(step))
	}
	return r
}

func newActivity(step *event.Step) activity {
	a := activity{
		Time: step.Time.Truncate(time.Millisecond), Type: strings.TrimSuffix(step.Event.Type(), "_started"),
		Title: prose(step.Title), Text: prose(step.Text), Command: prose(step.Command), Detail: prose(step.Detail),
		Seconds: step.Seconds, Tokens: step.Tokens, Exit: step.Exit,
	}
	for _, t := range step.Targets {
		a.Targets = append(a.Targets, target{prose(t.Name), prose(t.Value)})
	}
	if step.State == event.Working {
		a.Text = "It had not ended."
	}
	return a
}

func say(format string, a ...any) prose { return prose(strings.TrimSpace(fmt.Sprintf(format, a...))) }
