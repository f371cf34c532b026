package pitfall

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestClearMistakesAreFixed(t *testing.T) {
	for line, want := range map[string]string{
		`find . -name *.c -exec cat {} | wc -l`: `find . -name '*.c' -exec cat {} + | wc -l`,
		`find . -exec cat`:                      `find . -exec cat {} +`,
		`n=$(ls "~/logs")`:                      `n=$(ls ~/logs)`,
		`grep x "logs/*.log"`:                   `grep x logs/*.log`,
		`grep -o '\d{2}' a`:                     `grep -E -o '[0-9]{2}' a`,
	} {
		if got, problems := Fix(line); got != want || len(problems) == 0 {
			t.Errorf("%s became %s: %v", line, got, problems)
		}
	}
}

func TestOtherMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`find . -exec grep -c x {} + | wc -l`:      "one line a file",
		`wc -l a b | wc -l`:                        "second wc",
		`find . -type f | wc -w`:                   "names of the files",
		`cut -f1 a | uniq | wc -l`:                 "needs sort",
		`grep '[0-9]+' a`:                          "plus sign",
		`find . | xargs grep x | awk '{print $1}'`: "has -h",
		`wc -l a b | awk '{s+=$1} END {print s}'`:  "twice",
		`grep -oh 'WARN' a | sort -u | wc -l`:      "leaves one line",
		`ls -la | wc -l`:                           "Count with find",
		`find . -name a -o -name b -exec cat {} +`: "the last one",
	} {
		if found, _ := Check(line); !strings.Contains(found.Problem, want) || found.Fixed != "" {
			t.Errorf("%s: %+v", line, found)
		}
	}
}

func TestRightLinesAreLeftAlone(t *testing.T) {
	for _, line := range []string{
		`find . -name '*.c' -exec grep -l x {} \; | wc -l`,
		`find . -exec wc -l {} \; | awk '{s+=$1} END {print s}'`,
		`find . \( -name a -o -name b \) -exec cat {} + | wc -w`,
		`grep "~/" notes`, `grep -e a -e '.*' notes`, `grep -P '\d+' a`, `grep -F '[a]+' a`, `grep '[0-9]\+' a`,
		`grep -r x . | cut -d: -f1`, `grep x one | awk '{print $1}'`, `sort a | cut -c1 | uniq | wc -l`,
		`wc -l a b | awk '!/total/ {s+=$1} END {print s}'`, `ls | wc -l`,
		`ls -I '*.txt'`, `du --exclude '*.log' .`, `echo 'unclosed`,
	} {
		if found, ok := Check(line); ok {
			t.Errorf("%s: %+v", line, found)
		}
	}
}

func TestPrefixes(t *testing.T) {
	got := Prefixes(`find a -name x -exec grep 'y|z' {} + | xargs cat | wc -l`)
	want := []string{`find a -name x`, `find a -name x -exec grep 'y|z' {} +`, `find a -name x -exec grep 'y|z' {} + | xargs cat`}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if got := Prefixes(`cd a; ls | wc`); got != nil {
		t.Errorf("%q", got)
	}
}

func TestAFixKeepsALineValid(t *testing.T) {
	words := rapid.SampledFrom(strings.Fields(`find grep wc uniq awk ls xargs -exec -name -o -c -l {} + | | ; ` +
		`*.c "~/a" '\d+' '' "$x" $'a' '{s+=1}' a`))
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(words, 1, 12).Draw(t, "words"), " ")
		fixed, _ := Fix(line)
		if len(parse(fixed)) != len(parse(line)) {
			t.Fatalf("%s became %s", line, fixed)
		}
		for _, prefix := range Prefixes(line) {
			if !strings.HasPrefix(line, prefix) {
				t.Fatalf("%s starts with no %s", line, prefix)
			}
		}
	})
}

func TestClobbered(t *testing.T) {
	for line, want := range map[string]string{
		`cat ./a | sed s/x/y/ >a`: "a",
		`sort a >"a"`:             "a",
		`sort a >b && mv b a`:     "",
		`echo a >a`:               "",
		`cat a >>a`:               "",
	} {
		if got := Clobbered(line); got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}
