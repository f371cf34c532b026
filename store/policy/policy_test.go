package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

var everything = append(Switches(), Changes, Unasked, Network)

func deniedBy(p Policy) string {
	var names []string
	for _, f := range everything {
		if !p.Allows(f) {
			names = append(names, string(f))
		}
	}
	return strings.Join(names, " ")
}

func TestKeysDenyWhatNeedsThem(t *testing.T) {
	for text, want := range map[string]string{
		"": "",
		"ai = true\noffline = false\nexecution = 'allow'": "",
		"ai = false":                   "ai agent chat planning memory downloads",
		"Agent = false\r\n\r\n":        "agent planning",
		"swarm = false\nchat = false":  "chat swarm",
		"new_profiles = false":         "new_profiles",
		"execution = 'Confirm'":        "unasked",
		"execution = 'read-only'":      "changes unasked",
		"offline = true":               "downloads network",
		"mask.a = 'x'\nmemory = false": "memory",
	} {
		if p := Parse(text); p.Err != nil || deniedBy(p) != want {
			t.Errorf("%q denies %q (%v); want %q", text, deniedBy(p), p.Err, want)
		}
	}
}

func TestAMistakeLocksEverythingAndNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"agnet = false":                   "line 3: agnet is not a key",
		"agent = 'false'":                 "line 3: agent must be true or false",
		"agent = no":                      "line 3: ",
		"AI = false":                      "line 3: ai is set twice",
		"ai = false":                      "line 3: ",
		"execution = 'never'":             "line 3: execution must be",
		"contact = 5":                     "line 3: contact must be",
		"[chat]\nx = 1":                   "line 3: chat must be true or false",
		"chat.on = false":                 "line 3: chat.on is not a key",
		"[policy]":                        "line 3: policy is not a key",
		"mask = ['a']":                    "line 3: write [mask] once",
		"[[mask]]\npattern = 'a'":         "line 3: write [mask] once",
		"[mask]\na = 'x'\nb = '('":        `line 5: the rule "b"`,
		"[mask]\na = ''":                  `line 4: the rule "a" needs a pattern`,
		"[mask.a]\nb = 'x'":               `line 3: the rule "a" needs a pattern`,
		"[mask]\nexecution = 'read-only'": "line 4: execution stands below [mask]",
	} {
		p := Parse("ai = true\n\n" + text)
		if p.Err == nil || !strings.HasPrefix(p.Err.Error(), want) ||
			slices.ContainsFunc(everything, func(f Feature) bool { return p.Allows(f) }) {
			t.Errorf("%q: %v, denying %q; want %q", text, p.Err, deniedBy(p), want)
		}
	}
}

func TestOnlyAnAbsentSystemFileIsNoPolicy(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	for name, text := range map[string]string{
		"strict": "\ufeffchat = false\r\n",
		"loose":  "chat = true\nswarm = false",
		"huge":   strings.Repeat("#", maxFileSize+1),
	} {
		if err := os.WriteFile(at(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(at("none"), at("dangling")); err != nil {
		t.Fatal(err)
	}
	if p := find(at("none"), ""); deniedBy(p) != "" || p.Files != nil {
		t.Errorf("no file gives %+v", p)
	}
	if got := deniedBy(find(at("strict"), at("loose"))); got != "chat swarm" {
		t.Errorf("two files deny %q", got)
	}
	for _, files := range [][2]string{{at("dangling"), at("loose")}, {dir}, {at("huge")}, {at("strict"), at("none")}} {
		if err := find(files[0], files[1]).Check(AI); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("%q: %v", files, err)
		}
	}
}

func TestASecondFileLiftsNothing(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		key := rapid.SampledFrom(append(plainKeys(), "mask.a", "mask", "[mask]\nb", "a.b.c")).Draw(t, "key")
		return key + " = " + rapid.SampledFrom([]string{
			"true", "false", "false", "'confirm'", "'allow'", "'read-only'", "{a = 'x'}", "[{a = 1}]",
		}).Draw(t, "value")
	})
	rapid.Check(t, func(t *rapid.T) {
		file := func() Policy { return Parse(strings.Join(rapid.SliceOfN(line, 0, 3).Draw(t, "lines"), "\n")) }
		first, second := file(), file()
		if first.Err != nil && !strings.HasPrefix(first.Err.Error(), "line ") {
			t.Fatalf("no line in: %v", first.Err)
		}
		for _, f := range everything {
			if first.And(second).Allows(f) != (first.Allows(f) && second.Allows(f)) {
				t.Fatalf("%s under %+v and %+v", f, first, second)
			}
		}
	})
}
