package protocol

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/agentcore/conversation"
	"hearth/inference"
	_ "hearth/internal/testkit/seeded"
)

// fenced lets a case write ”' for a fence.
func fenced(s string) string { return strings.ReplaceAll(s, "'''", "```") }

func describe(move Move, err error) string {
	switch {
	case err != nil:
		return "invalid: " + err.Error()
	case move.Blocked:
		return "blocked: " + move.Text
	case len(move.Calls) == 0:
		return "answer: " + move.Text
	}
	var calls []string
	for _, call := range move.Calls {
		calls = append(calls, call.Name+" "+call.Arguments)
	}
	return strings.Join(calls, "; ")
}

func TestBlocksAreRead(t *testing.T) {
	const ls = `shell {"command":"ls","purpose":""}`
	for reply, want := range map[string]string{
		"'''bash\nfind . -name \"*.c\"\n'''":            `shell {"command":"find . -name \"*.c\"","purpose":""}`,
		"Let me look:\r\n'''SH\r\n$ ls\r\n'''\r\nDone.": ls,
		"1. List:\n   '''\n   ls\n   '''":               ls,
		"'''bash\nls\n'''\nANSWER: 3":                   ls,
		"'''bash\nls\n'''\n'''bash\nrm x\n'''":          ls,
		"'''bash\nls":                                   ls,
		"'''bash confirm\nls\n'''":                      `shell {"command":"ls","purpose":"","confirm":true}`,
		"'''bash\n\n'''":                                "invalid: its code block is empty",

		"'''edit a.conf\n-x\n+y\n'''": `edit {"path":"a.conf","old":"x","new":"y","lines":true}`,
		"'''edit a\n--- a\n+++ a\n@@ -1 +1 @@\n k\n-x\n+y\n@@ -9 +9 @@\n z\n+w\n'''": `edit {"path":"a",` +
			`"old":"k\nx","new":"k\ny","lines":true}; ` +
			`edit {"path":"a","old":"z","new":"z\nw","lines":true}`,
		"'''edit a\n+y\n'''":                                   "invalid: an edit needs a line of the file, after a -",
		"'''edit a\ny\n'''":                                    "invalid: an edit needs the old line after a -, and the new line after a +",
		"'''write my file\n'''sh\nx\n'''\ny\n'''":              fenced(`edit {"path":"my file","old":"","new":"'''sh\nx\n'''\ny\n"}`),
		"'''write a\nhalf":                                     "invalid: its code block does not end",
		"'''write\nx\n'''":                                     fenced("invalid: a name must follow '''write on its line"),
		"'''tool job\n{\"id\":1}\n'''":                         `job {"id":1}`,
		"'''json\n{\"action\":\"done\",\"answer\":\"A\"}\n'''": "answer: A",

		"ANSWER: 3":                       "answer: 3",
		"So:\n**Answer:** 3":              "answer: 3",
		"ANSWER: run\n'''bash\nrm x\n'''": fenced("answer: run\n'''bash\nrm x\n'''"),
		"It holds:\n'''ini\nport=1\n'''":  fenced("answer: It holds:\n'''ini\nport=1\n'''"),
		`{"answer":"ANSWER: 3"}`:          "answer: 3",
		"Counts:\nBlocked: 3":             "answer: Counts:\nBlocked: 3",
		"BLOCKED: no disk":                "blocked: no disk",
		"ANSWER:":                         "invalid: it was empty",
	} {
		if got := describe(Blocks{}.Read(inference.Reply{Text: fenced(reply)})); got != want {
			t.Errorf("%q is\n%s, want\n%s", reply, got, want)
		}
	}
}

func TestACommandThatWasCutOffDoesNotRun(t *testing.T) {
	if move, err := (Blocks{}).Read(inference.Reply{Text: "```bash\nrm -r build", Finish: inference.FinishLength}); err == nil {
		t.Errorf("%+v", move)
	}
}

func TestACommandSurvivesItsBlock(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"ls", " ", "\n", `"`, "'", `\`, "*", "```", "`", "ANSWER:", "{", `"action":"done"`, "é"})
	blocks := Blocks{Language: "bash"}
	rapid.Check(t, func(t *rapid.T) {
		line := "echo " + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "") + "."
		written := blocks.write(&conversation.Reply{
			Calls: []conversation.Call{{Name: Shell, Arguments: `{"command":` + mustJSON(line) + "}"}},
		})
		move, err := blocks.Read(inference.Reply{Text: written})
		var got struct{ Command string }
		if err != nil || len(move.Calls) != 1 || json.Unmarshal([]byte(move.Calls[0].Arguments), &got) != nil || got.Command != line {
			t.Fatalf("%q became %s", written, describe(move, err))
		}
	})
}

func TestAReplyEndsWhereNobodyWouldReadOn(t *testing.T) {
	for text, want := range map[string]inference.Finish{
		"'''bash\nls\n'''\n":                              "",
		"'''bash\nls\n'''\n\nThis":                        inference.FinishStop,
		"ANSWER: run\n'''bash\nls\n'''\nand":              "",
		"'''bash\nls" + strings.Repeat(" | sort -u", 20):  inference.FinishLength,
		"ANSWER: " + strings.Repeat("It is a file. ", 20): inference.FinishLength,
		"'''write a\n" + strings.Repeat("0\n", 200):       "",
	} {
		if got := endsEarly(fenced(text)); got != want {
			t.Errorf("%q ends with %q", text, got)
		}
	}
}

func TestOnlyTheTextOfAFileTakesItsPlace(t *testing.T) {
	for reply, want := range map[string]string{
		"'''ini\nx\n'''":                `edit {"path":"a.conf","old":"","new":"x\n"}`,
		"'''write b.sh\n#!/bin/sh\n'''": `edit {"path":"b.sh"`,
		"'''diff\n-x\n+y\n'''":          `edit {"path":"a.conf","old":"x"`,
		"'''bash\n#!/bin/sh\nls\n'''":   "shell",
		"'''\ntouch wood\n'''":          "invalid",
		"'''console\n$ ls\n'''":         "invalid",
		"BLOCKED: see\n'''text\nx\n'''": "blocked",
	} {
		got := describe(Blocks{File: "a.conf", Step: LookFirst}.Read(inference.Reply{Text: fenced(reply)}))
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q is %s", reply, got)
		}
	}
}
