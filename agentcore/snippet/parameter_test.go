package snippet

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hearth/inference/mask"
	_ "hearth/internal/testkit/seeded"
	"hearth/store"
)

func filled(s Snippet, values map[string]string) string {
	template, err := s.Template()
	if err == nil {
		s, err = template.Fill(values)
	}
	if err != nil {
		return err.Error()
	}
	return s.Text
}

func TestFill(t *testing.T) {
	values := map[string]string{"v": "a b", "n": "3", "home": "~/my logs", "end": "9", "eof": "EOF", "two": "a\nb"}
	for _, c := range []struct{ language, text, want string }{
		{"", "tail -n {{lines:20}} {{v}} {{lines}} {{x=y}} {{empty:}}", "tail -n 20 'a b' 20 y ''"},
		{"", "ls {{home}} x{{home}} {1..{{n}}} $(({{n}} + 1)) {{n}}>f", "ls ~/'my logs' x'~/my logs' {1..3} $((3 + 1)) '3'>f"},
		{"", "seq {{n}} {{end}} # {{unasked}}", "seq 3 9 # {{unasked}}"},
		{"", `docker inspect -f '{{range .Mounts}}{{.Name}}{{println}}{{else}}-{{end}}' {{v}}`,
			`docker inspect -f '{{range .Mounts}}{{.Name}}{{println}}{{else}}-{{end}}' 'a b'`},
		{"", `echo '{{ jinja }} ${{github}} {{json .}}' \{{v}}`, `echo '{{ jinja }} ${{github}} {{json .}}' \{{v}}`},
		{"yaml", "name: {{v}}", "name: {{v}}"},
		{"", "ssh -p {{n}} {{v}} {{v}}; sh -c {{v}}; grep ssh h x{{v}}", "ssh -p 3 'a b' 'a b'; sh -c 'a b'; grep ssh h x'a b'"},
		{
			"powershell",
			`ls {{v}} C:\{{n}} '{{q:it's}}' "$x{{d:$a"}} $(ls {{v}})" # {{no}}`,
			"ls 'a b' C:\\3 'it''s' \"$x$()`$a`\" $(ls 'a b')\" # {{no}}",
		},
		{"", "trap 'rm {{v}}' EXIT", `trap 'rm '\''a b'\''' EXIT`},
		{"", "echo 'rm {{v}}' | tee log | sudo sh; echo {{v}} | wc", `echo 'rm '\''a b'\''' | tee log | sudo sh; echo 'a b' | wc`},
		{"", `printf 'rm %s' {{v}} | sh`, "{{v}}: printf passes it to a shell, so it may have no spaces or marks"},
		{"", "ls {{missing}}", "{{missing}}: it needs a value"},
		{"", "ls {{two}}", "{{two}}: a value is one line"},
		{"", "echo $(({{v}}))", "{{v}}: only a whole number"},
		{"", "{{v}}=1", "{{v}}: only letters"},
		{"", "cat <<'EOF'\n{{eof}}\nEOF", "{{eof}}: it would end"},
		{"", "if ls '{{v}}", "{{v}}: only a plain word fits"},
		{"", strings.Repeat("{{n}} ", maxPlaces+1), "the snippet has {{parameters}} in more"},
	} {
		if got := filled(Snippet{Language: c.language, Text: c.text}, values); !strings.HasPrefix(got, c.want) {
			t.Errorf("%.80s\n got %.200s\nwant %s", c.text, got, c.want)
		}
	}
}

// Each line prints the value between angle brackets.
const (
	everyShell = `printf '<%s>\n' {{v}}
printf '%s\n' '<{{v}}>' "<{{v}}>" \<{{v}}\> "<$nothing{{v}}>" "$(printf '<%s>' {{v}})" "$(printf '<%s>' "{{v}}")"
`
	posixShells = everyShell + `a={{v}}; printf '<%s>\n' "$a" $nothing{{v}} ${nothing:-{{v}}}
a=` + "`printf '<%s>' {{v}}`; printf '%s\\n' \"$a\" \"`printf '<%s>' \"{{v}}\" `\"" + `
cat <<EOF | cat
<{{v}}>
$(printf '<%s>' {{v}})
EOF
cat <<-'EOF'
	<{{v}}>
	EOF
sh -c 'printf "<%s>\n" {{v}} "{{v}}"'
env bash -ec "printf '<%s>\n' '{{v}}' $nothing{{v}}"
eval printf "'<%s>\n'" {{v}}
ssh -p 22 host printf "'<%s>\n'" {{v}}
ssh -p 22 host "sh -c 'printf \"<%s>\n\" {{v}}'"
ssh -p 22 host sh <<EOF
printf '<%s>\n' {{v}}
EOF
`
)

func TestAValueStaysTextInRealShells(t *testing.T) {
	// This ssh does with its arguments what the real one has the host do.
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "ssh"), []byte("#!/bin/sh\nshift 3\nexec sh -c \"$*\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("HOME", t.TempDir())
	pieces := rapid.SampledFrom(strings.Split("a|é| |'|\"|\\|`|$|$x|$(echo x)|!|!!|*|;|&|#|(|)|{|}|{{v}}|<|=|%|,|\\n", "|"))
	values := rapid.SliceOfN(rapid.Map(rapid.SliceOfN(pieces, 1, 6), func(p []string) string { return strings.Join(p, "") }),
		20, 20).Example(1)
	for _, c := range []struct{ shell, text string }{
		{"sh", posixShells}, {"bash", posixShells + `printf '%s\n' $'<{{v}}>'`}, {"zsh", posixShells}, {"fish", everyShell},
	} {
		for _, value := range values {
			s := Snippet{Language: c.shell, Text: c.text}
			s.Text = filled(s, map[string]string{"v": value})
			run := exec.Command(c.shell, "-c", s.Text)
			run.Dir = bin
			out, err := run.CombinedOutput()
			if want := strings.Repeat("<"+value+">\n", strings.Count(c.text, "{{v}}")); err != nil || string(out) != want {
				t.Fatalf("%s with %s: %v\n%s\nprinted\n%s", c.shell, value, err, s.Text, out)
			}
		}
	}
}

func TestAScriptRunsFromAnyShellsPrompt(t *testing.T) {
	script, err := Snippet{
		Language: "bash",
		Text:     "#!/usr/bin/env bash\nif [[ x ]]; then\n\tprintf '%s\\n' 'a\\\\b' \"it's\"\nfi\nexit 3\n",
	}.Script()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	for _, shell := range []string{"sh", "zsh", "fish"} {
		if out, err := exec.Command(shell, "-c", script.Typed()+"; echo alive").Output(); string(out) != "a\\\\b\nit's\nalive\n" {
			t.Errorf("%s: %q, %v", shell, out, err)
		}
	}
}

func TestASnippetFromBeforeParametersAsksForNone(t *testing.T) {
	for stored, literal := range map[string]bool{
		`{"text": "ansible all -a 'echo {{inventory_hostname}}'"}`: true,
		`{"text": "docker ps --format '{{.Names}}'"}`:              false,
		`{"text": "ping {{host}}", "literal": false}`:              false,
	} {
		var s Snippet
		if err := json.Unmarshal([]byte(stored), &s); err != nil || s.Literal != literal || s.Text == "" {
			t.Errorf("%s: %+v, %v", stored, s, err)
		}
	}
}

func TestAParameterIsNoSecretButItsDefaultMayBe(t *testing.T) {
	records := store.New(t.TempDir())
	defer records.Close()
	library := New(records, func() (*mask.Masker, error) { return new(mask.Masker), nil })
	for text, refused := range map[string]bool{
		"PASSWORD={{password}} ./run": false, "mysql -u root -p{{password}}": false, "curl https://me:{{token}}@example.com": false,
		"PASSWORD={{p:hunter2x9}} ./run": true, "./run {{password:hunter2x9}}": true,
	} {
		if _, err := library.Add(Snippet{Name: "a.sh", Text: text}); (err != nil) != refused {
			t.Errorf("%s: %v", text, err)
		}
	}
}
