// Package clitool asks a model through a command-line tool. The tool gets the
// prompt on its standard input or in a private file, and runs in an empty
// folder with its own tools off.
package clitool

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
	"hearth/inference/profile"
	"hearth/inference/service"
)

// call is one run of a tool.
type call struct {
	args, env []string
	stdin     string
	// take is given the output in whole lines, or as it comes if raw is set.
	take func([]byte) error
	raw  bool
	// end, if set, says what the output lacked.
	end func() error
}

// job holds the inputs of a call, and the destination of its results.
type job struct {
	profile      profile.Profile
	system, talk string
	// dir is private, and beside the folder that the tool runs in.
	dir     string
	emitter wire.StreamEmitter
	reply   inference.Reply
}

// Chat runs p's tool once, and passes each piece of the reply to emit.
func Chat(ctx context.Context, p profile.Profile, req inference.Request, emit func(inference.Event)) (inference.Reply, error) {
	dir, err := os.MkdirTemp("", "hearth-tool")
	if err != nil {
		return inference.Reply{}, err
	}
	defer os.RemoveAll(dir)
	j := &job{profile: p, dir: dir, reply: inference.Reply{Finish: inference.FinishStop}}
	j.emitter = wire.StreamEmitter{Server: service.Of(p).Name, Emit: emit}
	j.system, j.talk = flatten(req.Messages)
	var c call
	switch p.Tool {
	case profile.ToolClaude:
		c, err = j.claude()
	case profile.ToolCodex:
		c, err = j.codex()
	case profile.ToolLMS:
		c = j.lms()
	default:
		c, err = j.custom()
	}
	if err == nil {
		err = c.run(ctx, dir)
	}
	return j.reply, err
}

// flatten makes one prompt of a conversation, since no tool takes earlier turns.
func flatten(messages []inference.Message) (system, talk string) {
	var rules []string
	var turns []inference.Message
	for _, m := range messages {
		if m.Role == inference.System {
			rules = append(rules, m.Text())
		} else {
			turns = append(turns, m)
		}
	}
	system = strings.Join(rules, "\n\n")
	if len(turns) == 1 {
		return system, turns[0].Text()
	}
	// As JSON, no text can pass for another turn.
	var text strings.Builder
	text.WriteString("Here is a conversation, one JSON object a turn. Write only the content of the assistant's next turn.\n\n")
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, turn := range turns {
		_ = encoder.Encode(turn) // strings always have a JSON form
	}
	return system, text.String()
}

func (j *job) file(name, text string) (string, error) {
	path := filepath.Join(j.dir, name)
	return path, os.WriteFile(path, []byte(text), 0o600)
}
