package export

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"hearth/agentcore/event"
	"hearth/agentcore/history"
	"hearth/inference/mask"
	_ "hearth/internal/testkit/seeded"
)

func TestDataFormatsReadBack(t *testing.T) {
	pieces := []string{
		" ", "\n", "\t", "a", "no", "1e3", "~", ": ", "- ", "# ", "---", "!!binary ", "&a", `"`, `\`, "</run>", "]]>", "<!--", "ü", "🦀",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "text"), "")
		run := history.StoredRun{RunInfo: history.RunInfo{ID: "id", Goal: text, Started: time.Unix(1e9, 0)}}
		for _, e := range []event.Event{
			event.CommandStarted{Command: event.Command{Line: text}},
			event.CommandEnded{Output: text, Seconds: 1.5}, event.Ended{Answer: text},
		} {
			run.Events = append(run.Events, history.TimedEvent{Time: run.Started, Event: e})
		}
		for format, read := range map[Format]func([]byte, any) error{JSON: json.Unmarshal, YAML: yaml.Unmarshal, XML: xml.Unmarshal} {
			var out bytes.Buffer
			var got file
			if err := Write(&out, format, new(mask.Masker), run, run); err != nil {
				t.Fatal(err)
			}
			if err := read(out.Bytes(), &got); err != nil || len(got.Runs) != 2 {
				t.Fatalf("%v in\n%s", err, &out)
			}
			r, want := got.Runs[1], prose(text)
			a := r.Activities[0]
			if r.Goal != want || r.Answer != want || a.Command != want || a.Detail != want || *a.Exit != 0 || a.Seconds != 1.5 {
				t.Fatalf("%+v from\n%s", r, &out)
			}
		}
	})
}
