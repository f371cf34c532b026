package event

import (
	"fmt"
	"strings"
)

// Stage says that the model is being asked for something other than a decision.
type Stage struct {
	Name StageName `json:"name"`
}

// StageName names the step of planning that a Stage waits for.
type StageName string

// The stages.
const (
	StageAnswer    StageName = "answer"
	StageQuestions StageName = "questions"
	StageOptions   StageName = "options"
	StagePlan      StageName = "plan"
)

// Questions holds the questions that the model asks before it plans. Clarified follows.
type Questions struct {
	Questions []Question `json:"questions"`
}

// Question comes with answers that the model thinks likely; any other will do.
type Question struct {
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// Clarified has one answer for each question; some may be empty.
type Clarified struct {
	Answers []string `json:"answers"`
}

// Options offers ways to the goal, the recommended one first. A Pick follows.
type Options struct {
	Reasons []string `json:"reasons"` // why the goal looks complex
	Options []Option `json:"options"`
}

// Option is one way to the goal.
type Option struct {
	Title         string   `json:"title"`
	Summary       string   `json:"summary"`
	Feasibility   string   `json:"feasibility"`
	Steps         []string `json:"steps"`
	Risks         []string `json:"risks"`
	Prerequisites []string `json:"prerequisites"`
	Alternatives  []string `json:"alternatives"`
}

// Details has a line for each thing that is known about the option besides its summary.
func (o Option) Details() (details []string) {
	for _, d := range [][2]string{
		{"Feasibility", o.Feasibility}, {"Steps", strings.Join(o.Steps, "; ")}, {"Risks", strings.Join(o.Risks, "; ")},
		{"Needs", strings.Join(o.Prerequisites, "; ")}, {"Alternatives", strings.Join(o.Alternatives, "; ")},
	} {
		if d[1] != "" {
			details = append(details, d[0]+": "+d[1])
		}
	}
	return details
}

// Pick answers Options, and is then emitted. The zero value goes ahead as asked.
type Pick struct {
	Option int    `json:"option"`         // counts from 1; 0 is none
	Idea   string `json:"idea,omitempty"` // the user's own idea, with or without an option
	Cancel bool   `json:"cancel,omitempty"`
}

// Plan is the model's final plan. An Acceptance follows.
type Plan struct {
	Summary string   `json:"summary"`
	Steps   []string `json:"steps"`
	Success []string `json:"success"`
	Risks   []string `json:"risks"`
	Sudo    bool     `json:"sudo"`
}

// Markdown is the plan as an answer.
func (p Plan) Markdown() string {
	var b strings.Builder
	b.WriteString(p.Summary + "\n\n")
	for i, step := range p.Steps {
		fmt.Fprintf(&b, "%d. %s\n", i+1, step)
	}
	for _, list := range []struct {
		heading string
		items   []string
	}{{"Done when", p.Success}, {"Risks", p.Risks}} {
		if len(list.items) > 0 {
			fmt.Fprintf(&b, "\n%s:\n- %s\n", list.heading, strings.Join(list.items, "\n- "))
		}
	}
	return strings.TrimSpace(b.String())
}

// Acceptance answers a Plan, and is then emitted. The zero value declines it.
type Acceptance struct {
	Implement bool `json:"implement"`
	// Feedback without Implement has the plan written again.
	Feedback string `json:"feedback,omitempty"`
	// Keep ends the run as Done, with the plan as its answer.
	Keep bool `json:"keep,omitempty"`
}
