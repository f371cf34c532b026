package clitool

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"hearth/inference"
)

// Codex has no one switch for its tools. These are set through -c, because
// --disable fails on a feature that the installed version does not know.
const (
	codexFeatures = "shell_tool unified_exec code_mode code_mode_only code_mode_host view_image apps plugins hooks multi_agent " +
		"multi_agent_v2 goals image_generation browser_use computer_use sleep_tool tool_suggest shell_snapshot"
	codexSettings = "web_search=disabled approval_policy=never agents.enabled=false skills.include_instructions=false " +
		"tools.experimental_request_user_input.enabled=false project_doc_max_bytes=0 include_environment_context=false"
)

func (j *job) codex() (call, error) {
	system, err := j.file("system.txt", cmp.Or(j.system, plainSystem))
	c := call{stdin: j.talk, args: []string{
		// The user's config could name MCP servers; the sign-in is kept elsewhere.
		"codex", "exec", "--json", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config", "--ignore-rules",
		"--sandbox", "read-only", "-c", "model_instructions_file=" + strconv.Quote(system),
	}}
	for feature := range strings.FieldsSeq(codexFeatures) {
		c.args = append(c.args, "-c", "features."+feature+"=false")
	}
	for setting := range strings.FieldsSeq(codexSettings) {
		c.args = append(c.args, "-c", setting)
	}
	if model := j.profile.Model; model != "" {
		c.args = append(c.args, "--model="+model)
	}
	if effort := j.profile.Effort; effort != "" {
		c.args = append(c.args, "-c", "model_reasoning_effort="+effort)
	}
	c.args = append(c.args, "-")
	// Only the last message is the answer; those before it are progress notes.
	done, last := false, ""
	c.take = func(line []byte) error {
		var e struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct {
				Input  int `json:"input_tokens"`
				Cached int `json:"cached_input_tokens"`
				Output int `json:"output_tokens"`
			}
		}
		_ = json.Unmarshal(line, &e) // lines of other shapes are not part of the reply
		switch e.Item.Type {
		case "command_execution", "file_change", "mcp_tool_call", "web_search":
			return errors.New("the tools of Codex stayed on, so it was stopped; update it, or use an OpenAI profile")
		}
		switch {
		case e.Type == "turn.failed":
			return failure("codex", e.Error.Message)
		case e.Type == "turn.completed":
			done, j.reply.Usage = true, inference.Usage{Prompt: e.Usage.Input, Cached: e.Usage.Cached, Completion: e.Usage.Output}
			return j.emitter.Say("", last)
		case e.Type == "item.completed" && e.Item.Type == "reasoning":
			return j.emitter.Say(e.Item.Text+"\n", "")
		case e.Type == "item.completed" && e.Item.Type == "agent_message":
			remark := last
			last = e.Item.Text
			return j.emitter.Say(remark, "")
		}
		return nil
	}
	c.end = func() error { return unfinished("codex", done) }
	return c, err
}
