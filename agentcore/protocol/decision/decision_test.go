package decision

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestInvalidReplies(t *testing.T) {
	for reply, want := range map[string]string{
		`Sure!`:                         "no JSON object",
		`{"action":"done","answer":"a`:  "broken",
		`{"action":"dance"}`:            `"action" must be`,
		`{"action":"done"}`:             `needs an "answer"`,
		`{"action":"run_commands"}`:     "at least one",
		`{"action":"done","answer":42}`: "must not hold a JSON number",

		`{"action":"run_commands","commands":["ls"]}`:                             "must not hold a JSON string",
		`{"action":"run_commands","commands":[{"command":" "}]}`:                  `needs a "command"`,
		`{"action":"run_commands","edits":[{"path":"a","new":"x"}]}`:              `"old"`,
		`{"action":"done","answer":"a","commands":[{"command":"rm x"}]}`:          "ends the run",
		`{"action":"done","answer":"a"} or else {"action":"done","answer":"not"}`: "more than one",

		`{"action":"run_commands","commands":[{"command":"` + strings.Repeat("é", commandLength) + `"}]}`:           "cut off",
		`{"action":"run_commands","edits":[{"path":"a","old":"","new":"` + strings.Repeat("a", editLength) + `"}]}`: "cut off",
	} {
		d, err := Parse(reply)
		if err == nil {
			err = d.CheckWhole()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v, want %q", reply, err, want)
		}
	}
}

func TestWrappingChangesNothing(t *testing.T) {
	wrappings := []string{"@", "\ufeff @\r\n", "```json\n@\n```", "```\n@```", "For {this}:\n```JSON\r\n@\r\n```\nDone {ok}.", "Here: @",
		"With find -exec ls {} + in ${HOME}: @", `The file holds {"a": {"b": 1}}, so: @`}
	rapid.Check(t, func(t *rapid.T) {
		answer := "a" +
			strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"```json", "{", "}", `"action":`, "\n", "é"})).Draw(t, "answer"), "")
		object, _ := json.Marshal(Decision{Action: Done, Answer: answer})
		reply := strings.Replace(rapid.SampledFrom(wrappings).Draw(t, "wrapping"), "@", string(object), 1)
		if d, err := Parse(reply); err != nil || d.Answer != answer {
			t.Fatalf("%q: %+v, %v", reply, d, err)
		}
	})
}
