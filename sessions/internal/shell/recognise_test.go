package shell

import "testing"

func TestPrompts(t *testing.T) {
	for line, want := range map[string]bool{
		"me@box:~$ agent x": true, "/etc # age": true, "box% ": true,
		"me@box ~/src (main)> agent x": true, "❯ agent x": true, "[me@box tmp]$ agent x": true,
		"Password: ": false, ">>> agent x": false, "mysql> agent x": false,
		"postgres=# agent x": false, "> agent x": false, "agent x": false,
		"me@box's password: ": false, "$ sleep 9 agent x": false, "": false,
		"Copying 45%agent x": false, "#### 12.5%": false, "web1% ": true,
		"╰─ agent x": true, "~ → agent x": true,
	} {
		if prompt, got := PromptBefore(line, "agent x"); got != want {
			t.Errorf("%q: %q, %v", line, prompt, got)
		}
	}
}

func TestSwitches(t *testing.T) {
	for line, want := range map[string]bool{
		"su": true, "su - db": true, "sudo -i": true, "sudo -u db -i": true, "sudo -iu db": true,
		"sudo su": true, "sudo bash": true, "cd /; ssh other": true, "docker exec -it a sh": true,
		"sudo ls -i": false, "sum x": false, "echo ssh": false, "sudo systemctl status": false, "ssh-add": false,
	} {
		if Switches(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestOnlyFreshMessagesOfTheShellCount(t *testing.T) {
	c := NewChannel()
	for _, step := range []struct{ message, kind string }{
		{"wrong;5;line;agent x", ""}, {";5;line;agent x", ""},
		{c.token + ";2;line;agent a;b", Line}, {c.token + ";2;line;agent a;b", ""}, {c.token + ";x;line;", ""},
	} {
		if kind, text := c.Read(step.message); kind != step.kind || kind != "" && text != "agent a;b" {
			t.Errorf("%q gives %q, %q", step.message, kind, text)
		}
	}
}
