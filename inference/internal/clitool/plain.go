package clitool

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"hearth/inference/profile"
	"hearth/inference/service"
)

// plain is a call whose output is the answer itself.
func (j *job) plain(args ...string) call {
	return call{args: args, raw: true, stdin: strings.TrimLeft(j.system+"\n\n"+j.talk, "\n"), take: func(text []byte) error {
		return j.emitter.Say("", string(text))
	}}
}

func (j *job) lms() call {
	c := j.plain("lms", "chat", "--dont-fetch-catalog", "--yes")
	if model := j.profile.Model; model != "" {
		c.args = append(c.args, "--", model)
	}
	return c
}

func (j *job) custom() (call, error) {
	args, err := j.profile.Args()
	if err != nil {
		return call{}, err
	}
	c, path := j.plain(args...), ""
	if strings.Contains(j.profile.Command, profile.PromptFile) {
		path, err = j.file("prompt.txt", c.stdin)
		c.stdin = ""
	}
	fill := strings.NewReplacer(profile.PromptFile, path, "{model}", j.profile.Model)
	for i, arg := range args {
		args[i] = fill.Replace(arg)
	}
	return c, err
}

// Models lists the models that lms has.
func Models(ctx context.Context) ([]service.Model, error) {
	dir, err := os.MkdirTemp("", "hearth-tool")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var listed []struct {
		Key string `json:"modelKey"`
	}
	err = call{args: []string{"lms", "ls", "--llm", "--json"}, take: func(line []byte) error {
		_ = json.Unmarshal(line, &listed) // the list is one line, among notes such as that the service is waking
		return nil
	}, end: func() error { return unfinished("lms", listed != nil) }}.run(ctx, dir)
	var models []service.Model
	for _, m := range listed {
		models = append(models, service.Model{ID: m.Key})
	}
	return models, err
}
