package decision

import (
	"errors"
	"strings"
)

// Question is one that the model has before it plans. Choices are suggested answers.
type Question struct {
	Question string   `json:"question"`
	Choices  []string `json:"choices"`
}

// Option is one way to reach a goal.
type Option struct {
	Title         string   `json:"title"`
	Summary       string   `json:"summary"`
	Feasibility   string   `json:"feasibility"`
	Steps         []string `json:"steps"`
	Risks         []string `json:"risks"`
	Prerequisites []string `json:"prerequisites"`
	Alternatives  []string `json:"alternatives"`
}

// Options has the recommended option first. Reasons say why the goal is complex.
type Options struct {
	Reasons []string `json:"reasons"`
	Options []Option `json:"options"`
}

// Plan is the final plan.
type Plan struct {
	Summary string   `json:"summary"`
	Steps   []string `json:"steps"`
	Success []string `json:"success"`
	Risks   []string `json:"risks"`
	Sudo    bool     `json:"needs_sudo"`
}

const (
	maxQuestions = 3
	maxOptions   = 3
	itemLength   = 240
)

// The schemas of planning.
var (
	QuestionsSchema = []byte(object(list("questions", 0, maxQuestions, object(text("question", 1, itemLength), items("choices", 0, 4)))))
	OptionsSchema   = []byte(options(1))
	// EstimateSchema also allows no options, which says that the goal is simple.
	EstimateSchema = []byte(`{"type":"object","anyOf":[` + object(list("options", 0, 0, `{"type":"string"}`)) + "," + options(2) + `]}`)
	PlanSchema     = []byte(object(text("summary", 1, 400), items("steps", 1, 12), items("success", 0, 4), items("risks", 0, 4),
		property{"needs_sudo", `{"type":"boolean"}`}))
)

func items(name string, least, most int) property {
	return list(name, least, most, text("", 1, itemLength).schema)
}

func options(least int) string {
	return object(items("reasons", 0, 3), list("options", least, maxOptions, object(
		text("title", 1, purposeLength), text("summary", 1, itemLength),
		property{"feasibility", `{"type":"string","enum":["high","medium","low"]}`},
		items("steps", 1, 5), items("risks", 0, 3), items("prerequisites", 0, 3), items("alternatives", 0, 2))))
}

// ParseQuestions reads a reply as Parse does. There may be no questions.
func ParseQuestions(reply string) ([]Question, error) {
	var all struct {
		Questions []Question `json:"questions"`
	}
	if err := decode(reply, "questions", &all); err != nil {
		return nil, err
	}
	for _, q := range all.Questions {
		if strings.TrimSpace(q.Question) == "" {
			return nil, errors.New(`each of "questions" needs a "question"`)
		}
	}
	if all.Questions == nil {
		return nil, errors.New(`it needs the list "questions"`)
	}
	return all.Questions[:min(len(all.Questions), maxQuestions)], nil
}

// ParseOptions reads a reply as Parse does. There is at least one option.
func ParseOptions(reply string) (Options, error) {
	var o Options
	if err := decode(reply, "options", &o); err != nil {
		return o, err
	}
	for _, option := range o.Options {
		if strings.TrimSpace(option.Title) == "" {
			return o, errors.New(`each of "options" needs a "title"`)
		}
	}
	if len(o.Options) == 0 {
		return o, errors.New(`it needs at least one of "options"`)
	}
	o.Options = o.Options[:min(len(o.Options), maxOptions)]
	return o, nil
}

// ParsePlan reads a reply as Parse does.
func ParsePlan(reply string) (Plan, error) {
	var p Plan
	err := decode(reply, "steps", &p)
	if err == nil && strings.TrimSpace(strings.Join(p.Steps, "")) == "" {
		err = errors.New(`it needs at least one of "steps"`)
	}
	return p, err
}
