package agentcmd

import (
	"strings"
	"testing"

	"hearth/agentcore/gate"
)

func TestExplainGivesOneLineForEachLine(t *testing.T) {
	for name, c := range map[string]struct{ input, want string }{
		"no input":      {"", ""},
		"no final LF":   {"ls\nrm x", "read-only ask"},
		"CRLF and BOM":  {"\ufeffls\r\nrm x\r\n", "read-only ask"},
		"UTF-16":        {"\xff\xfel\x00s\x00\r\x00\n\x00", "read-only"},
		"blank lines":   {"\n  \nls\n", "refuse refuse read-only"},
		"invalid bytes": {"ls \xff\nls\n", "refuse read-only"},
		"a huge line":   {"echo " + strings.Repeat("a", 1<<20) + "\nls\n", "refuse read-only"},
	} {
		var out strings.Builder
		if err := explainLines(&out, gate.Check, strings.NewReader(c.input)); err != nil {
			t.Fatal(err)
		}
		var levels []string
		for line := range strings.Lines(out.String()) {
			level, _, _ := strings.Cut(line, "\t")
			levels = append(levels, level)
		}
		if got := strings.Join(levels, " "); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
