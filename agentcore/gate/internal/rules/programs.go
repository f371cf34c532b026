package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hearth/agentcore/gate/internal/script"
)

func sed(c Call, name string, p parsed) {
	parts := p.values("-e", "--expression")
	if len(p.operands) > 0 && !p.hasEarly("-e", "--expression") {
		// Where getopt does not permute, the first operand is the script even before an -e.
		parts = append(parts, p.operands[0])
	}
	for _, part := range parts {
		if !part.Known {
			c.Ask("the script for %s is only known at run time", name)
		} else if err := script.Sed(part.Text); err != nil {
			c.Ask("the %s script %v", name, err)
		}
	}
}

func awk(c Call, name string, p parsed) {
	if len(p.operands) == 0 {
		return
	}
	if program := p.operands[0]; !program.Known {
		c.Ask("the program for %s is only known at run time", name)
	} else if err := script.Awk(program.Text); err != nil {
		c.Ask("the %s program %v", name, err)
	}
	for _, file := range p.operands[1:] {
		if file.MayStartWith("/inet") {
			c.Ask("%s could be a network address to %s", Show(file.Text), name)
		}
	}
}

func tar(c Call, name string, args []Arg) {
	// In the old style, `tar tvf FILE`, the letters need no dash. Only a final f may take a value.
	if len(args) > 0 && args[0].Known && !strings.HasPrefix(args[0].Text, "-") {
		if letters := strings.TrimSuffix(args[0].Text, "f"); letters == "" || strings.Trim(letters, "tvzjJa") != "" {
			c.Ask("tar %s may write files; only t lists an archive", Show(args[0].Text))
			return
		}
		args = slices.Concat([]Arg{Literal("-" + args[0].Text)}, args[1:])
	}
	p := c.parse(name, tables().programs.subs[name], args)
	if !p.hasEarly("-t", "--list") {
		c.Ask("tar may write files unless it starts with -t")
	}
	for _, archive := range p.values("-f", "--file") {
		// host:file is fetched with rsh, unless a slash comes before the colon.
		local := archive.Known && !strings.Contains(archive.Text, ":")
		if head, _, slash := strings.Cut(archive.Lead, "/"); slash && !strings.Contains(head, ":") {
			local = true
		}
		if !local {
			c.Ask("tar could take %s for an archive on another host", Show(archive.Text))
		}
	}
}

// interval refuses `vmstat 1`: a delay without a count repeats for ever.
func interval(c Call, name string, p parsed) {
	numbers := 0
	for _, a := range p.operands {
		if a.Known && a.Text != "" && strings.Trim(a.Text, "0123456789.") == "" {
			numbers++
		}
	}
	if numbers == 1 {
		c.endless("%s with a delay never ends; add a count, as in %[1]s 1 3", name)
	}
}

func sleep(c Call, name string, p parsed) {
	if slices.ContainsFunc(p.operands, func(a Arg) bool { return strings.HasPrefix(strings.ToLower(a.Lead), "inf") }) {
		c.endless("%s infinity never ends; give it a number of seconds", name)
	}
}

// version lets an interpreter or compiler print its version, and nothing else.
func version(c Call, name string, args []Arg) {
	flags := map[string]string{
		"python": "-V", "python2": "-V", "python3": "-V", "tmux": "-V", "rustc": "-V", "java": "-version", "javac": "-version",
	}
	switch {
	case len(args) == 1 && args[0].is(cmp.Or(flags[name], "-v")):
	case len(args) == 1 && name == "tmux" && (args[0].is("ls") || args[0].is("list-sessions")):
	case len(args) == 1 && name == "php" && (args[0].is("-m") || args[0].is("-i")):
	case len(args) > 0 && name == "tmux" && args[0].Known && slices.Contains([]string{"a", "attach", "attach-session"}, args[0].Text):
		c.Refuse("tmux %s is interactive; use tmux ls", args[0].Text)
	default:
		c.Ask("%s runs a program, which could do anything", name)
	}
}

var serviceName = regexp.MustCompile(`^\w[\w.@-]*$`)

func service(c Call, name string, args []Arg) {
	switch {
	case len(args) == 1 && args[0].is("--status-all"):
	case len(args) == 2 && args[0].Known && serviceName.MatchString(args[0].Text) && args[1].is("status"):
	default:
		c.Ask("%s may change a service unless it is asked for a status", name)
	}
}

// installed keeps dnf to the local database; other lists refresh the repositories.
func installed(c Call, name string, p parsed) {
	local := p.has("--installed") || len(p.operands) > 0 && p.operands[0].is("installed")
	if !local || slices.ContainsFunc(p.operands, func(a Arg) bool { return !a.plain() }) {
		c.Ask("%s uses the network unless it lists only what is installed", name)
	}
}

// unpack guards against a later -d cancelling -t or -l, as it does in xz, bzip2 and zstd.
func unpack(c Call, name string, p parsed) {
	if p.has("-d", "--decompress") && !p.hasEarly("-c", "--stdout") {
		c.Ask("%s -d writes a file unless it has -c", name)
	}
}

// flood refuses endless output unless a pipe's reader can cut it short.
func flood(c Call, name string, p parsed) {
	bottomless := func(a Arg) bool { return a.is("/dev/zero") || a.is("/dev/random") || a.is("/dev/urandom") }
	if !c.Piped && (name == "yes" || slices.ContainsFunc(p.operands, bottomless)) {
		c.endless("%s would print for ever; pipe it into head", name)
	}
}

// Beyond plain tags, a query format can expand macros, and those run commands.
var rpmTags = regexp.MustCompile(`^([^%]|%-?[0-9]*\{\w+(:(date|day|humansi|humaniec))?\})*$`)

func rpm(c Call, name string, p parsed) {
	for _, format := range p.values("--qf", "--queryformat") {
		if !format.Known || !rpmTags.MatchString(format.Text) {
			c.Ask("the format %s could make %s run a command", Show(format.Text), name)
		}
	}
}

// After a comma, most of smartctl's log names take settings.
var smartLog = regexp.MustCompile(`^[a-z]+$`)

func smartctl(c Call, name string, p parsed) {
	for _, log := range p.values("-l", "--log") {
		if !log.Known || !smartLog.MatchString(log.Text) {
			c.Ask("%s -l %s may change the drive's settings", name, Show(log.Text))
		}
	}
}
