package rules

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hearth/sessions/runner"
)

//go:embed tables/*.txt
var tableFiles embed.FS

// rule is one entry of the tables; docs/gate.md describes their format. It is read-only once loaded.
type rule struct {
	flags map[string]arity
	subs  map[string]*rule

	any    bool // no argument can make it write or run something
	apart  bool // a flag's value is never attached
	dashes bool // -- ends the flags
	bare   bool // it has sub-commands, and is also read-only without one
	counts bool // -5 is a number
	gnu    bool // long flags may be abbreviated
	prompt bool // without arguments it waits for input
	stop   bool // flags end at the first operand
	words  bool // -abc is one flag

	max         int            // operands; negative for any number
	only, never *regexp.Regexp // what operands must and must not match

	needs, lifts   []string // flags that select a reading mode; flags that lift the operand limits
	until, follows []string // it never ends without one of until, or with one of follows
	waits          []string // flags that make it interactive
	writes, runs   []string // well-known harmful flags, for a better reason
	local          []string // flags whose value must be a file and not a URL

	access runner.Access // what it needs in the sandbox

	check  func(Call, string, parsed) // runs after flags are parsed
	syntax func(Call, string, []Arg)  // replaces flag parsing

	ask, refuse string // a fixed verdict
	hint        string // what to do where until is not met
}

type table struct {
	programs *rule
	sets     map[string][]string
	versions map[string]bool
}

var (
	loadOnce sync.Once
	loaded   *table
)

// tables loads the rules on first use, which keeps them out of start-up time.
// They are embedded, so a fault in them is a programming error and panics.
func tables() *table {
	loadOnce.Do(func() {
		t := &table{programs: newRule(), sets: map[string][]string{}, versions: map[string]bool{}}
		names, _ := fs.Glob(tableFiles, "tables/*.txt")
		for _, name := range names {
			text, _ := tableFiles.ReadFile(name)
			for line := range strings.Lines(strings.ReplaceAll(string(text), "\n  ", " ")) {
				line = strings.TrimSpace(line)
				if line != "" && line[0] != '#' {
					t.entry(line)
				}
			}
		}
		for _, name := range t.sets["@versions"] {
			t.versions[name] = true
		}
		loaded = t
	})
	return loaded
}

// describesItself reports whether a lone --version or --help only prints.
func (t *table) describesItself(name string) bool {
	r := t.programs.subs[name]
	return t.versions[name] || r != nil && r.ask == "" && r.refuse == ""
}

func newRule() *rule {
	return &rule{flags: map[string]arity{}, subs: map[string]*rule{}, max: -1}
}

func (t *table) entry(line string) {
	names, body, _ := strings.Cut(line, ": ")
	if names[0] == '@' {
		t.sets[names] = strings.Fields(body)
		return
	}
	body, verdict, _ := strings.Cut(body, "=> ")
	path := strings.Fields(names)
	parents := []*rule{t.programs}
	for _, step := range path[:len(path)-1] {
		var next []*rule
		for _, parent := range parents {
			for name := range strings.SplitSeq(step, "|") {
				next = append(next, parent.subs[name])
			}
		}
		parents = next
	}
	for _, parent := range parents {
		for name := range strings.SplitSeq(path[len(path)-1], "|") {
			if parent == nil || parent.subs[name] != nil {
				panic(fmt.Sprintf("gate table: %s in %q is repeated or has no parent", name, names))
			}
			r := newRule()
			t.attributes(r, strings.Fields(body))
			if reason, ok := strings.CutPrefix(verdict, "refuse "); ok {
				r.refuse = reason
			} else if hint, ok := strings.CutPrefix(verdict, "hint "); ok {
				r.hint = hint
			} else if verdict != "" {
				r.ask = strings.TrimPrefix(verdict, "ask ")
			}
			parent.subs[name] = r
		}
	}
}

func (t *table) attributes(r *rule, words []string) {
	switches := map[string]*bool{
		"any": &r.any, "bare": &r.bare, "-#": &r.counts, "gnu": &r.gnu, "prompt": &r.prompt, "stop": &r.stop, "words": &r.words,
		"apart": &r.apart, "--": &r.dashes,
	}
	lists := map[string]*[]string{
		"needs": &r.needs, "lifts": &r.lifts, "until": &r.until, "follows": &r.follows,
		"waits": &r.waits, "writes": &r.writes, "runs": &r.runs, "local": &r.local,
	}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		limit, notNumber := strconv.Atoi(value)
		switch {
		case switches[word] != nil:
			*switches[word] = true
		case word[0] == '-':
			r.addFlags(word)
		case t.sets[word] != nil:
			t.attributes(r, t.sets[word])
		case lists[key] != nil:
			*lists[key] = strings.Split(value, ",")
		case key == "uses" && accessNamed[value] != 0:
			r.access |= accessNamed[value]
		case key == "max" && notNumber == nil:
			r.max = limit
		case key == "only":
			r.only = regexp.MustCompile(`^(?:` + value + `)$`)
		case key == "never":
			r.never = regexp.MustCompile(value)
		case key == "check" && checkNamed(value) != nil:
			r.check = checkNamed(value)
		case key == "syntax" && syntaxNamed(value) != nil:
			r.syntax = syntaxNamed(value)
		default:
			panic(fmt.Sprintf("gate table: unknown attribute %q", word))
		}
	}
	for _, name := range slices.Concat(r.needs, r.lifts, r.until) {
		if r.flags[name] == 0 {
			r.flags[name] = noValue
		}
	}
}

func (r *rule) addFlags(word string) {
	kind := noValue
	if rest, ok := strings.CutSuffix(word, "="); ok {
		word, kind = rest, needsValue
	} else if rest, ok := strings.CutSuffix(word, "?"); ok {
		word, kind = rest, attachedValue
	}
	if r.words || word[1] == '-' {
		r.flags[word] = kind
		return
	}
	for _, letter := range word[1:] {
		r.flags["-"+string(letter)] = kind
	}
}

var accessNamed = map[string]runner.Access{"network": runner.Network, "sockets": runner.Sockets, "signals": runner.Signals}

func checkNamed(name string) func(Call, string, parsed) {
	return map[string]func(Call, string, parsed){
		"wrapper": wrapper, "command": command, "env": env, "timeout": timeout, "xargs": xargs,
		"cd": changeFolder, "shell": newShell, "sudo": sudo, "ssh": ssh,
		"sed": sed, "awk": awk, "read": read, "interval": interval, "sleep": sleep, "installed": installed,
		"flood": flood, "rpm": rpm, "smartctl": smartctl, "unpack": unpack, "lsof": lsof, "ss": ss,
	}[name]
}

func syntaxNamed(name string) func(Call, string, []Arg) {
	return map[string]func(Call, string, []Arg){
		"find": find, "test": test, "printf": printf, "set": set, "tar": tar, "version": version, "service": service,
	}[name]
}
