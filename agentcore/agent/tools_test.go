package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference"
	"hearth/internal/testkit/scripted"
)

var calls = scripted.Calls

// call takes the names and the values of string arguments in turn.
func call(name string, pairs ...string) scripted.Call {
	arguments := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i]] = pairs[i+1]
	}
	encoded, _ := json.Marshal(arguments)
	return scripted.Call{Name: name, Arguments: string(encoded)}
}

func shell(command string) scripted.Call { return call("shell", "command", command) }

func edit(path, old, with string) scripted.Call {
	return call("edit", "path", path, "old", old, "new", with)
}

// everywhere runs a test on this computer and on a host.
func everywhere(t *testing.T, test func(*trial)) {
	t.Run("here", func(t *testing.T) { test(newTrial(t)) })
	t.Run("on a host", func(t *testing.T) {
		tr := newTrial(t)
		tr.onHost("")
		test(tr)
	})
}

func TestACallCountsWhateverTextComesWithIt(t *testing.T) {
	for _, said := range []string{"Let me look.", "\n\n", ""} {
		tr := newTrial(t, calls(said, shell("echo one"), shell("echo two")), scripted.Say("Both **work**."))
		if end := tr.expect(event.Done, 2); end.Answer != "Both **work**." {
			t.Errorf("%q: %+v", said, end)
		}
		m := tr.server.Requests()[1].Messages
		if len(m) != 5 || m[3].ToolCallID != m[2].ToolCalls[0].ID || !strings.Contains(m[4].Content, "<tool-output>\ntwo") {
			t.Errorf("%q: %+v", said, m)
		}
	}
}

func TestABadCallIsAResult(t *testing.T) {
	bad := []scripted.Call{
		{Name: "format_disk", Arguments: "{}"},
		{Name: "shell", Arguments: `{"command":7}`},
		{Name: "shell", Arguments: `{"comm`},
	}
	tr := newTrial(t, calls("", bad...), calls("", call("edit", "path", "f", "new", "")), calls("", call("give_up", "reason", "No way.")))
	tr.Mode = agent.ApproveAll
	tr.write("f", "kept")
	if end := tr.expect(event.Blocked, 3); end.Answer != "No way." {
		t.Errorf("%+v", end)
	}
	tr.told(1, "no such tool", `"command" must not be a JSON number`, "not a valid JSON object")
	tr.told(2, `needs "path", "old" and "new"`)
	tr.holds("f", "kept")
}

func TestCallsRunInTheirOrder(t *testing.T) {
	tr := newTrial(t, calls("", shell("cp f backup"), edit("f", "a", "b"), edit("f", "1", "2"), shell("cp f after")), done)
	tr.write("f", "a1")
	var asked []int
	tr.Approve = func(_ context.Context, q event.Approval) event.Choice {
		asked = append(asked, q.Size())
		return event.AllowOnce
	}
	tr.expect(event.Done, 2)
	tr.holds("backup", "a1")
	tr.holds("after", "b2")
	if fmt.Sprint(asked) != "[1 2]" || strings.Count(tr.told(1), "Edited") != 2 {
		t.Errorf("asked about %v, and told %s", asked, tr.told(1))
	}
}

func TestReadSearchAndList(t *testing.T) {
	everywhere(t, func(tr *trial) {
		var long strings.Builder
		for i := range 500 {
			fmt.Fprintf(&long, "line %d\n", i+1)
		}
		tr.check(os.Mkdir(filepath.Join(tr.Dir, "sub"), 0o755))
		tr.write("-it's $(touch x).log", long.String())
		tr.write("sub/a.conf", "Port 8443\n")
		tr.server.Add(
			calls("", call("read", "path", "-it's $(touch x).log")),
			calls("", scripted.Call{Name: "read", Arguments: `{"path":"-it's $(touch x).log","start":499}`}, call("read", "path", "gone")),
			calls("", scripted.Call{Name: "search", Arguments: `{"pattern":"port \\d+","glob":"*.conf","ignore_case":true}`},
				call("search", "pattern", "-nothing")),
			calls("", call("list"), call("list", "glob", "**/*.conf")),
			done)
		tr.expect(event.Done, 5)
		tr.holds("x", "missing")
		if strings.Contains(tr.told(1, "lines 1 to 300. It goes on from line 301", "line 300\n"), "line 301\n") {
			tr.Error("a line too many")
		}
		tr.told(2, "lines 499 to 500, which is its end", "No such file")
		tr.told(3, "sub/a.conf:1:Port 8443", "No line matches -nothing")
		tr.told(4, " sub/", "./sub/a.conf")
	})
}

func TestTypedToolsAskForASecretFileToo(t *testing.T) {
	for _, c := range []scripted.Call{call("read", "path", ".env"), call("search", "pattern", "port")} {
		tr := newTrial(t, calls("", c))
		tr.write(".env", "port=1\n")
		tr.expect(event.Declined, 1)
		tr.ran()
	}
}

func TestAModelWithoutToolsCanUseThemInADecision(t *testing.T) {
	tr := newTrial(t, scripted.Say(`{"action":"use_tool","tool":"read","arguments":{"path":"f"}}`), done)
	tr.speaks("json")
	tr.write("f", "content\n")
	tr.expect(event.Done, 2)
	tr.told(0, "use_tool", "- search: ")
	tr.told(1, "content")
}

func TestTheKnowledgeIsATool(t *testing.T) {
	tr := newTrial(t, calls("", call("knowledge", "query", "when does the backup run")), done)
	tr.write("runbook.md", "The backup will run at midnight, from cron.\n")
	library := tr.core.Knowledge
	tr.check(library.Add(t.Context(), "notes", []string{filepath.Join(tr.Dir, "runbook.md")}))
	_, err := library.Sync(t.Context(), "notes", nil)
	tr.check(err)
	tr.check(library.Assign(t.Context(), "notes", []inference.Use{inference.ForAgent}))
	tr.stored(tr.expect(event.Done, 2))
	tr.told(1, "at midnight")
	if len(all[event.ToolEnded](tr.events)) != 1 {
		t.Error("the call is no step")
	}
}

func TestAnEditThatMissesShowsTheNearestLines(t *testing.T) {
	tr := newTrial(t, calls("", edit("f", "workers auto;", "workers 8;"), shell("touch late")),
		calls("", edit("f", "  workers 4;", "  workers 8;")), done)
	tr.write("f", "http {\n\tworkers 4;\n}\n")
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 3)
	tr.told(1, "does not occur", "<tool-output>\nhttp {\n\tworkers 4;", "an edit before it failed")
	tr.holds("f", "http {\n\tworkers 8;\n}\n")
	tr.holds("late", "missing")
}

func TestAsterisksAndLongFilesAreWritten(t *testing.T) {
	content := "/*********\n ***Note***\n***\n" + strings.Repeat("a line of an ordinary program\n", 400)
	for protocol, reply := range map[string]scripted.Reply{"tools": calls("", edit("f", "", content)), "json": edits("f", "", content)} {
		tr := newTrial(t, reply, runs(`echo "*** done ***" > g`), done)
		tr.speaks(protocol)
		tr.Mode = agent.ApproveAll
		tr.expect(event.Done, 3)
		tr.holds("f", content)
		tr.holds("g", "*** done ***\n")
		if first := tr.server.Requests()[0]; strings.Contains(first.Body, "1999") || first.MaxTokens < 8000 {
			t.Errorf("%s: the model was limited: %s", protocol, first.Body)
		}
	}
}

func TestAMaskIsNotWrittenAnywhere(t *testing.T) {
	tr := newTrial(t, calls("", shell("cat conf")), calls("", edit("copy", "", "DB_PASSWORD=***\n")), done)
	tr.write("conf", "DB_PASSWORD=correct-horse-9\n")
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 3)
	tr.holds("copy", "missing")
}

func TestCallsAndResultsAreMaskedAndStoredMasked(t *testing.T) {
	tr := newTrial(t, calls("", edit("conf", "", "a=1\nDB_PASSWORD=correct-horse-9\n"), shell("cat conf")), done)
	tr.Mode = agent.ApproveAll
	tr.expect(event.Done, 2)
	tr.neverSent("correct-horse-9")
	tr.neverStored("correct-horse-9")
}

func TestPatternsAsModelsWriteThem(t *testing.T) {
	everywhere(t, func(tr *trial) {
		tr.check(os.MkdirAll(filepath.Join(tr.Dir, "src", "deep"), 0o755))
		tr.write("src/deep/a.c", "Version\t1.25\n")
		tr.write("src/b.h", "first\nversion 2\n")
		tr.write("other.c", "version 3\n")
		cases := []struct {
			call          scripted.Call
			want, without string
		}{
			{call("list", "glob", "src/**/*.{c,h}"), "src/deep/a.c", "other.c"},
			{call("list", "glob", "*.{c,h}"), "src/b.h", "nothing"},
			{call("list", "glob", "**/deep/*.c"), `give the folder as "path"`, "Exit"},
			{call("search", "pattern", `(?i)(?:version)\t[\d.]+$`, "glob", "src/**/*.{c,h}"), "a.c:1:", "b.h:"},
			{call("search", "pattern", `^[\w\s]+2$`), "b.h:2:", "other.c"},
			{call("search", "pattern", `version(?! 2)`), "no lookaround", "No line"},
			{call("read", "path", "src/b.h", "start", "2"), "lines 2 to 2", "first"},
			{call("search", "pattern", "3", "ignore_case", "true"), "other.c:1:", "Not run"},
		}
		for _, c := range cases {
			tr.server.Add(calls("", c.call))
		}
		tr.server.Add(done)
		tr.expect(event.Done, len(cases)+1)
		for i, c := range cases {
			if told := tr.told(i+1, c.want); strings.Contains(told, c.without) {
				tr.Errorf("%s gave %s", c.call.Arguments, told)
			}
		}
	})
}

func TestACallThatTheServerLeftInTheTextCounts(t *testing.T) {
	const written = `{"name": "shell", "arguments": {"command": "echo 4$((1+1))"}}`
	tagged := "<tool_call>\n" + written + "\n</tool_call>"
	for _, said := range []string{written, tagged, tagged + "\n" + tagged, "```json\n" + written + "\n```",
		strings.Replace(written, "arguments", "parameters", 1)} {
		tr := newTrial(t, scripted.Say(said), done)
		tr.expect(event.Done, 2)
		tr.told(1, "42")
	}
	for _, said := range []string{"A call looks like " + written, written + " is a call.", `{"name": "web", "arguments": {}}`} {
		if end := newTrial(t, scripted.Say(said)).expect(event.Done, 1); end.Answer != said {
			t.Errorf("the answer is %q", end.Answer)
		}
	}
}

func TestAnAnswerThatWasCutOffSaysSo(t *testing.T) {
	tr := newTrial(t, scripted.SayUntil("First, remove", inference.FinishLength))
	tr.expect(event.Done, 1)
	if !tr.noticed("cut off") {
		t.Error("half an answer passes for a whole one")
	}
}
