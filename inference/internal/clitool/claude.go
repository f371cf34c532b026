package clitool

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"hearth/inference/internal/anthropic"
)

// plainSystem replaces a tool's own system prompt, which is about its tools.
const plainSystem = "Answer the user in text. You have no tools."

func (j *job) claude() (call, error) {
	system, err := j.file("system.txt", cmp.Or(j.system, plainSystem))
	c := call{
		args: []string{
			"claude", "--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
			"--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands", "--no-session-persistence",
			"--system-prompt-file", system,
		},
		// Even without tools it would read and send, unmasked, any file that the prompt names as @path.
		env:   []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
		stdin: j.talk,
	}
	if strings.HasPrefix(strings.TrimSpace(j.talk), "/") {
		c.stdin = "Message: " + j.talk // or it would count as a slash command
	}
	if model := j.profile.Model; model != "" {
		c.args = append(c.args, "--model="+model)
	}
	if effort := j.profile.Effort; effort != "" {
		c.args = append(c.args, "--effort="+effort)
	}
	done := false
	c.take = func(line []byte) error {
		var e struct {
			Type       string            `json:"type"`
			Tools      []json.RawMessage `json:"tools"`
			Event      anthropic.Event   `json:"event"`
			Failed     bool              `json:"is_error"`
			Result     string            `json:"result"`
			Errors     []string          `json:"errors"`
			StopReason string            `json:"stop_reason"`
			Usage      anthropic.Usage   `json:"usage"`
		}
		_ = json.Unmarshal(line, &e) // lines of other shapes are not part of the reply
		switch {
		case e.Type == "system" && len(e.Tools) > 0:
			return errors.New("the tools of Claude Code stayed on, so it was stopped; update it, or use an Anthropic profile")
		case e.Type == "stream_event":
			return j.emitter.Say(e.Event.Delta.Thinking, e.Event.Delta.Text)
		case e.Type != "result":
			return nil
		case e.Failed:
			return failure("claude", cmp.Or(e.Result, strings.Join(e.Errors, "; ")))
		}
		done, j.reply.Finish = true, anthropic.Finish(e.StopReason)
		e.Usage.Into(&j.reply.Usage)
		if j.emitter.Answered {
			return nil
		}
		return j.emitter.Say("", e.Result)
	}
	c.end = func() error { return unfinished("claude", done) }
	return c, err
}

func unfinished(name string, done bool) error {
	if done {
		return nil
	}
	return failure(name, "it ended before the reply was complete")
}
