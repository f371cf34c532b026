package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/scripted"
)

func TestAgent(t *testing.T) {
	runScripts(t, "agent", scriptCommands{"decisions": serveDecisions, "events": expectEvents, "await": awaitFile})
}

// serveDecisions is "decisions FILE…": it makes the default profile a server that replies with each file in turn.
func serveDecisions(ts *testscript.TestScript, _ bool, files []string) {
	server := scripted.Start()
	ts.Defer(server.Close)
	for _, file := range files {
		server.Add(scripted.Say(ts.ReadFile(file)))
	}
	ts.Setenv("MODEL_URL", server.URL)
	ts.Setenv("MODEL_KEY", "key-for-the-model")
	_ = ts.Exec("hearth", "profile", "remove", "scripted") // it is there from the second call on
	ts.Check(ts.Exec("hearth", "profile", "add", "scripted", "--url", server.URL, "--model", "m", "--key-env", "MODEL_KEY"))
}

// expectEvents is "events TYPE…": standard output is one JSON object a line, of these types apart from output.
func expectEvents(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		var event struct{ Type string }
		ts.Check(json.Unmarshal([]byte(line), &event))
		if event.Type != "output" {
			got = append(got, event.Type)
		}
	}
	if strings.Join(got, " ") != strings.Join(want, " ") {
		ts.Fatalf("events: %s", got)
	}
}

// awaitFile is "await FILE".
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}
