package gateway_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
)

// fakeTool writes a script that notes how it was run, and returns its folder.
func fakeTool(t *testing.T, name, script string) string {
	t.Helper()
	dir := t.TempDir()
	note := `{ printf '[%s]' "$@"; echo "files:$(ls -A). attachments:$CLAUDE_CODE_DISABLE_ATTACHMENTS"; } >"$0.run"; ` +
		`pwd >"$0.dir"; cat >"$0.stdin"`
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+note+"\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

func printing(lines ...string) string { return "cat <<'END'\n" + strings.Join(lines, "\n") + "\nEND" }

func TestTools(t *testing.T) {
	const claudeDone = `{"type":"result","is_error":false,"result":"hi",` +
		`"stop_reason":"end_turn","usage":{"input_tokens":7,"output_tokens":3}}`
	for name, c := range map[string]struct {
		tool, command, script string
		run                   []string
		failure               string
	}{
		"claude": {tool: "claude", run: []string{"[--tools][][--strict-mcp-config]", "[--model=m]", "attachments:1"}, script: printing(
			`{"type":"system","subtype":"init","tools":[]}`, "a stray line",
			`{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"why"}}}`,
			`{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"hi"}}}`,
			`{"type":"assistant","message":{"content":[{"type":"text","text":"hi"}]}}`, claudeDone)},
		"codex": {tool: "codex", run: []string{
			"[--sandbox][read-only]", "[features.shell_tool=false]", "[--ignore-user-config]", "[--model=m][-]",
		}, script: printing(
			`{"type":"item.completed","item":{"type":"error","message":"a warning"}}`,
			`{"type":"item.completed","item":{"type":"reasoning","text":"why"}}`,
			`{"type":"item.completed","item":{"type":"agent_message","text":"hi"}}`,
			`{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":3}}`)},
		"lms": {tool: "lms", run: []string{"[chat]", "[--][m]"}, script: "echo '<think>why</think>hi'"},
		"custom": {tool: "custom", command: `custom --model={model} "two words"`, run: []string{"[--model=m][two words]"},
			script: "printf 'why</think>hi'"},
		"prompt file": {tool: "custom", command: "custom {prompt_file}",
			script: `test -s "$0.stdin" || cp "$1" "$0.stdin"; ls -l "$1" >>"$0.run"; echo 'why</think>hi'`, run: []string{"-rw-------"}},
		"signed out": {tool: "claude", script: printing(`{"type":"result","is_error":true,"result":"Not logged in"}`),
			failure: "claude failed (Not logged in)"},
		"cut": {tool: "codex", script: printing(`{"type":"turn.started"}`), failure: "before the reply was complete"},
		"tools left on": {tool: "claude", script: printing(`{"type":"system","subtype":"init","tools":["Bash"]}`, claudeDone),
			failure: "stayed on"},
		"a command": {tool: "codex", script: printing(`{"type":"item.started","item":{"type":"command_execution"}}`) + "\nsleep 600",
			failure: "stayed on"},
		"exit status": {tool: "custom", command: "custom", script: "echo 'no credit' >&2; exit 4", failure: "exit status 4: no credit"},
		"endless":     {tool: "custom", command: "custom", script: "yes $(printf %9000d 1)", failure: "more than 8 MiB"},
		"missing":     {tool: "custom", command: "no-such-tool", failure: "not installed"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fakeTool(t, c.tool, c.script)
			t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
			r := newVendorRig(t, profile.Profile{
				Provider: profile.CLI,
				Tool:     c.tool,
				Command:  c.command,
				Model:    "m",
				Trusted:  true,
				URL:      "http://localhost",
			})
			if c.failure != "" {
				r.fails(c.failure)
				return
			}
			if reply, err := r.say(""); err != nil || strings.TrimSpace(reply.Text) != "hi" || strings.TrimSpace(reply.Reasoning) != "why" {
				t.Fatalf("got %+v, %v", reply, err)
			}
			noted := func(what string) string {
				text, _ := os.ReadFile(filepath.Join(dir, c.tool+"."+what))
				return strings.TrimSpace(string(text))
			}
			for _, want := range append(c.run, "files:.") {
				run := noted("run")
				if !strings.Contains(run, want) || strings.Contains(run, "PASSWORD") || strings.Contains(run, "brief") {
					t.Errorf("want %s, and no prompt, in %s", want, run)
				}
			}
			if _, err := os.Stat(noted("dir")); !strings.HasSuffix(noted("stdin"), "DB_PASSWORD=***") || err == nil {
				t.Errorf("it read %q in %s, which must be gone", noted("stdin"), noted("dir"))
			}
		})
	}
}

func TestCancellingEndsATool(t *testing.T) {
	r := newVendorRig(t, profile.Profile{
		Provider: profile.CLI, Tool: profile.ToolCustom, Command: "sh -c 'printf \"<think>so\"; sleep 600'",
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := r.Chat(ctx, inference.Request{}, func(inference.Event) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
