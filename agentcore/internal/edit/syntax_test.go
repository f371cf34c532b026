package edit

import (
	"fmt"
	"strings"
	"testing"
)

func TestSyntaxErrors(t *testing.T) {
	const site = "server {\n  # a } here\n  listen 80; # or {\n  server_name a\n    b;\n" +
		"  return 200 \"{;\n\";\n  location ~ ^/${x} {\n  }\n}\n"
	for _, c := range []struct{ name, content, want string }{
		{"a.conf", site, "<nil>"},
		{"a.conf", strings.ReplaceAll(site, "\n", "\r\n"), "<nil>"},
		{"a.conf", strings.Replace(site, "80;", "80", 1), "the listen directive in line 3 lacks its semicolon"},
		{"a.conf", strings.TrimSuffix(site, "}\n"), "lacks its closing brace"},
		{"a.conf", site + "}\n", "one closing brace too many"},
		{"other.conf", "server {\n  port = 80\n}\n", "<nil>"},
		{"a.YML", "a:\n\tb: 1\n", "as YAML"},
		{"a.yaml", "\ufeffa: !secret b\r\n---\r\nc: 1\r\n", "<nil>"},
		{"chart.yaml", "{{- if .a }}\na: 1\n{{- end }}\n", "<nil>"},
		{"a.toml", "a = b\n", "as TOML: line 1"},
		{"a.toml", "[a]\nb = 1\n", "<nil>"},
	} {
		if got := fmt.Sprint(SyntaxError(c.name, c.content)); !strings.Contains(got, c.want) {
			t.Errorf("%q: %s", c.content, got)
		}
	}
}
