package workflow

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"hearth/sessions/sshconfig"
)

func TestCheckSyntax(t *testing.T) {
	t.Parallel()
	for l, scripts := range map[Language][2]string{
		Bash:    {"shopt -s extglob\necho !(a)", "if true; then\necho"},
		Python:  {"print('é')", "return 1"},
		Ruby:    {"puts 'é'", "def a("},
		Ansible: {"- hosts: all\n  tasks: []", "hosts: all"},
		Perl: {"use strict;\nuse warnings FATAL => 'all';\nuse Getopt::Long qw(:config no_ignore_case);\n" +
			"use constant { A => 1, B => 'b' };\n# no use\nprint A, \"no use\";",
			"use strict;\nprint $nothing;"},
	} {
		if v := CheckSyntax(t.Context(), l, scripts[0]+"\n"); v.Problem != "" || v.Tool == "" && l != Ansible {
			t.Errorf("%s, sound: %+v", l, v)
		}
		if v := CheckSyntax(t.Context(), l, scripts[1]+"\n"); v.Problem == "" {
			t.Errorf("%s, broken: %+v", l, v)
		}
	}
	for l, script := range map[Language]string{
		CMD:         "echo",
		AppleScript: "beep",
		PowerShell:  "using module x",
		Perl:        "use strict;\nuse constant A => time;\nprint 1 + A;",
	} {
		if v := CheckSyntax(t.Context(), l, script); v.Unchecked == "" || v.Problem != "" {
			t.Errorf("%s: %+v", l, v)
		}
	}
}

func TestMissingToolIsSaid(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := CheckSyntax(t.Context(), Ruby, "def a(").String(); got != "the syntax was not checked: ruby is not installed" {
		t.Error(got)
	}
}

// The sandbox would hide a write, so these print, and fail.
func TestCheckRunsNothing(t *testing.T) {
	t.Parallel()
	const ran = `print STDERR "RAN" x 2; die`
	for _, script := range []string{
		"BEGIN { RUN }", "sub BEGIN { RUN }", "UNITCHECK { RUN } CHECK { RUN }", "use constant A => do { RUN };", "no strict do { RUN };",
		`use constant A => "@{[ do { print STDERR 'RAN' x 2; die } ]}";`, "use strict; sub strict::import { RUN } use strict;",
		"use strict; package strict; sub import { RUN } use strict;",
		"sub MODIFY_CODE_ATTRIBUTES { RUN } sub a :B {}", `sub IsA { RUN } /\p{IsA}/;`,
		"q{ use strict '}; use constant A => do { RUN }; #';",
	} {
		script = strings.ReplaceAll(script, "RUN", ran)
		output, _ := exec.CommandContext(t.Context(), "perl", "-c", "-e", script).CombinedOutput()
		if !strings.Contains(string(output), "RANRAN") {
			t.Errorf("perl -c does not run %s", script)
		}
		disarmed, _ := disarmPerl(script)
		output, _ = exec.CommandContext(t.Context(), "perl", "-c", "-e", disarmed).CombinedOutput()
		if strings.Contains(string(output), "RANRAN") {
			t.Errorf("it ran: %s", script)
		}
	}
	for l, script := range map[Language]string{
		Bash:   "echo $(exit 3); exit 3",
		Python: "raise SystemExit(3)",
		Ruby:   "#!/usr/bin/ruby -rnothing\nBEGIN { exit 3 }",
		Perl:   "#!/usr/bin/perl -d:Nothing\nBEGIN { exit 3 }",
	} {
		if v := CheckSyntax(t.Context(), l, script+"\n"); v.Tool == "" || v.Problem != "" {
			t.Errorf("%s: %+v", l, v)
		}
	}
}

const awkward = "a'b\"c $(exit 9) `exit 9` \\ #{exit 9} @x %PATH% %~1 #> <# *) (* {{ 1 }} ‘q’ é \\"

func TestFrameKeepsValuesAsText(t *testing.T) {
	t.Parallel()
	goal := "coding: nothing\nexit 9\r\u2028exit 9\u0085 -*- coding: x -*- ^ ¬ " + awkward
	hosts := []sshconfig.Target{{Host: awkward}, {User: "me", Host: "::1", Port: 2222}}
	for l, c := range map[Language][2]string{
		Bash: {"bash", `printf '%s\n' "${HOSTS[@]}"`}, Python: {"python3", "from __future__ import annotations\nprint('\\n'.join(HOSTS))"},
		Perl: {"perl", `use strict; print "$_\n" for @HOSTS;`}, Ruby: {"ruby", "puts HOSTS"},
	} {
		list, err := hostList(l, hosts)
		path := filepath.Join(t.TempDir(), "script")
		f := frame{l, header(l, "n", goal, goal, "#!/bin/sh\nexit 9\n# For ${goal}", []string{goal}), list}
		if err != nil || os.WriteFile(path, []byte(f.around(c[1])), 0o600) != nil || f.misuse(c[1]) != "" {
			t.Fatal(l, err, f.misuse(c[1]))
		}
		if got, err := exec.CommandContext(t.Context(), c[0], path).CombinedOutput(); err != nil ||
			string(got) != awkward+"\nssh://me@[::1]:2222\n" {
			t.Errorf("%s: %v\n%s", l, err, got)
		}
	}
	list, _ := hostList(Ansible, hosts)
	var plays []struct {
		Tasks []struct {
			Host map[string]string `yaml:"ansible.builtin.add_host"`
		}
	}
	playbook := frame{Ansible, header(Ansible, "n", goal, goal, "", nil), list}.around("---\n- hosts: workflow_hosts")
	err := yaml.Unmarshal([]byte(playbook), &plays)
	if err != nil || len(plays) != 2 || plays[0].Tasks[0].Host["ansible_host"] != awkward ||
		plays[0].Tasks[1].Host["ansible_port"] != "2222" {
		t.Errorf("%v: %+v", err, plays)
	}
	if _, err := hostList(CMD, hosts); err == nil {
		t.Error("cmd took a host name that it would read as code")
	}
	for l, want := range map[Language]string{
		CMD: "REM a %%~1 #> *) (* ¬\n", PowerShell: "# a %~1 # > *) (* ¬\n", AppleScript: "-- a %~1 #> * ) ( * -\n",
	} {
		if got := l.comment("a\n%~1 #> *) (* ¬"); got != want {
			t.Errorf("%s: %q", l, got)
		}
	}
	list, _ = hostList(PowerShell, []sshconfig.Target{{Host: "a'‘$b"}})
	got := frame{PowerShell, "", list}.around("param()\n# HOSTS\n$Hosts")
	if got != "\nparam()\n$Hosts = @(\n    'a''‘‘$b'\n)\n\n$Hosts\n" {
		t.Errorf("%q", got)
	}
}
