package chat

import "testing"

func TestInsertAndRunTakeTheCommandAlone(t *testing.T) {
	const noRun, severalLines = "no Run", ""
	for _, c := range []struct{ language, text, typed, run string }{
		{"console", "$ df -h\nFilesystem Size\n/dev/sda1 40G", "df -h", "df -h"},
		{"console", "# free space\n(venv) me@web-1:~/app$ df -h\n/dev/sda1 40G\n$", "df -h", "df -h"},
		{"shell-session", "[root@web ~]# id\nuid=0\n[root@web ~]# npm test\n> app@1 test", "id\nnpm test", severalLines},
		{"console", "$ ls \\\n>   -l\ntotal 0", "ls \\\n  -l", severalLines},
		{"console", "$ cat <<E\n$ a\nE\n$ ls\nb", "cat <<E\n$ a\nE\nls", severalLines},
		{"console", "# apt update", "apt update", "apt update"},
		{"console", "df -h", "df -h", "df -h"},
		{"console", "# apt update\nHit:1 stable", "# apt update\nHit:1 stable", noRun},
		{"powershell", `PS C:\Users\me> dir C:\` + "\nMode", `dir C:\`, `dir C:\`},
		{"bash", "$ uptime", "uptime", "uptime"},
		{"", "$ uptime\n 10:00 up", "uptime", "uptime"},
		{"bash", "# Show the free space\n\ndf -h\n# done", "# Show the free space\n\ndf -h\n# done", "df -h"},
		{"bash", "# one\nid\n# two\nls", "# one\nid\n# two\nls", severalLines},
		{"bash", "# only a remark", "# only a remark", noRun},
		{"bash", "cat <<E\n$ a\nE", "cat <<E\n$ a\nE", severalLines},
		{"bash", "$EDITOR notes", "$EDITOR notes", "$EDITOR notes"},
		{"js", "$ ('a')", "$ ('a')", noRun},
	} {
		code := Code{c.language, c.text}
		run, ok := code.Command()
		if !ok {
			run = noRun
		}
		if code.Typed() != c.typed || run != c.run || code.Altered() {
			t.Errorf("%s %q: Insert types %q, and Run takes %q", c.language, c.text, code.Typed(), run)
		}
	}
}
