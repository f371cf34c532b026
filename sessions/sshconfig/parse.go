package sshconfig

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hearth/internal/bom"
)

// Limits on all files together; the depth is OpenSSH's.
const (
	maxBytes    = 16 << 20
	maxFiles    = 20_000
	maxDepth    = 16
	maxWarnings = 200
)

type place struct {
	file string
	line int
}

// block is a run of options under one condition. Includes are flattened:
// the blocks of an included file have the including block as their parent.
type block struct {
	place
	parent   *block
	hosts    []string    // of a Host line
	criteria []criterion // of a Match line
	broken   bool        // its condition is unreadable, so it never applies
	keys     []string    // in Config.index
	options  []option
}

type option struct {
	place
	name string // as written
	key  string // in lower case
	args []string
	rest string // the unsplit arguments, for commands
}

type parser struct {
	config  *Config
	dir     string // where a relative Include starts
	open    []string
	bytes   int
	ignored []string // IgnoreUnknown's patterns
}

func (p *parser) warn(at place, format string, args ...any) {
	switch n := len(p.config.warnings); {
	case n < maxWarnings:
		p.config.warnings = append(p.config.warnings, Warning{at.file, at.line, fmt.Sprintf(format, args...)})
	case n == maxWarnings:
		p.config.warnings = append(p.config.warnings, Warning{at.file, at.line, "further warnings are left out"})
	}
}

func (p *parser) read(path string) (string, error) {
	switch {
	case slices.Contains(p.open, path):
		return "", fmt.Errorf("%s includes itself", path)
	case len(p.open) > maxDepth:
		return "", fmt.Errorf("%s is more than %d Includes deep", path, maxDepth)
	case len(p.config.files) >= maxFiles:
		return "", fmt.Errorf("%s is past the limit of %d files", path, maxFiles)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	p.config.files = append(p.config.files, path)
	data, err := io.ReadAll(io.LimitReader(f, int64(maxBytes-p.bytes+1)))
	if err != nil {
		return "", err
	}
	if p.bytes+len(data) > maxBytes {
		return "", fmt.Errorf("%s is past the limit of %d MB for all config files together", path, maxBytes>>20)
	}
	p.bytes += len(data)
	data, err = bom.Decode(data)
	// Lines pasted from a web page bring no-break spaces.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)), err
}

func (p *parser) add(b *block) *block {
	for _, pattern := range b.hosts {
		if i := strings.IndexAny(pattern, "*?"); i >= 0 {
			pattern = pattern[:i] + "*"
		}
		b.keys = append(b.keys, pattern)
	}
	if b.keys == nil {
		b.keys = []string{"*"}
	}
	if b.parent != nil && slices.Contains(b.keys, "*") {
		b.keys = b.parent.keys
	}
	for _, key := range b.keys {
		p.config.index[key] = append(p.config.index[key], len(p.config.blocks))
	}
	p.config.blocks = append(p.config.blocks, b)
	return b
}

func (p *parser) file(path string, parent *block) error {
	text, err := p.read(path)
	if err != nil {
		return err
	}
	p.open = append(p.open, path)
	defer func() { p.open = p.open[:len(p.open)-1] }()

	// section is the last Host or Match. Options go to current, which is made when first needed.
	section, current := parent, (*block)(nil)
	at := place{file: path}
	for line := range strings.Lines(text) {
		at.line++
		o, err := parseLine(at, line)
		switch {
		case o.key == "" && err == nil:
		case o.key == "host" || o.key == "match":
			section = p.add(p.condition(o, err, parent))
			current = section
		case o.key == "include" && err == nil:
			p.include(o, section)
			current = nil
		case p.usable(o, err):
			if current == nil {
				current = p.add(&block{place: at, parent: section})
			}
			current.options = append(current.options, o)
		}
	}
	return nil
}

// condition always returns a block. Otherwise the options below a damaged line would apply to the host above it.
func (p *parser) condition(o option, err error, parent *block) *block {
	b := &block{place: o.place, parent: parent}
	if o.key == "host" {
		b.hosts = slices.DeleteFunc(o.args, func(s string) bool { return s == "" })
		b.hosts = slices.DeleteFunc(b.hosts, func(s string) bool {
			hidden := strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) })
			if hidden {
				p.warn(o.place, "the name %q is skipped: it has an invisible character", s)
			}
			return hidden
		})
		b.broken = len(b.hosts) == 0
	} else {
		if err == nil {
			b.criteria, err = parseCriteria(o.args)
		}
		b.broken = err != nil
		p.config.final = p.config.final || slices.Contains(b.criteria, criterion{name: "final"})
	}
	if err != nil {
		p.warn(o.place, "%s: %v", o.name, err)
	}
	return b
}

func (p *parser) usable(o option, err error) bool {
	if o.key == "ignoreunknown" && err == nil {
		p.ignored = append(p.ignored, strings.Split(strings.ToLower(o.args[0]), ",")...)
		return false
	}
	if err == nil {
		err = new(values).set(o)
	}
	if err != nil && (!errors.Is(err, errUnknown) || !Matches(o.key, p.ignored)) {
		p.warn(o.place, "%q is skipped: %v", o.name, err)
	}
	return err == nil
}

func (p *parser) include(o option, parent *block) {
	for _, arg := range o.args {
		pattern, err := expand(arg, true, p.config.localToken)
		if err != nil {
			p.warn(o.place, "Include: %v", err)
			continue
		}
		pattern = p.config.tilde(pattern)
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(p.dir, pattern)
		}
		paths, err := filepath.Glob(strings.ReplaceAll(pattern, "[!", "[^"))
		if err != nil {
			p.warn(o.place, "Include %q: %v", arg, err)
		}
		for _, path := range paths {
			// As in glob(3), a wildcard passes over hidden files, such as an editor's swap file.
			if filepath.Base(path)[0] == '.' && filepath.Base(pattern)[0] != '.' {
				continue
			}
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				continue
			}
			if err := p.file(path, parent); err != nil && !errors.Is(err, fs.ErrNotExist) {
				p.warn(o.place, "Include: %v", err)
				if len(p.config.files) >= maxFiles {
					return
				}
			}
		}
	}
}

// parseLine gives an empty key for a blank line or a comment. With an error, it still gives its best reading.
func parseLine(at place, line string) (option, error) {
	line = strings.Trim(line, " \t\r\n\f"+bom.Mark)
	if line == "" || line[0] == '#' {
		return option{}, nil
	}
	end := strings.IndexAny(line, " \t=")
	if end < 0 {
		end = len(line)
	}
	o := option{place: at, name: strings.Trim(line[:end], `"`)}
	o.key = strings.ToLower(o.name)
	o.rest = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(line[end:], " \t"), "="), " \t")
	var err error
	o.args, err = splitArgs(o.rest)
	if err == nil && len(o.args) == 0 {
		err = errors.New("it has no value")
	}
	return o, err
}

func splitArgs(s string) ([]string, error) {
	var args []string
	for s = strings.TrimLeft(s, " \t"); s != "" && s[0] != '#'; s = strings.TrimLeft(s, " \t") {
		var arg []byte
		var quote byte
		for ; s != "" && (quote != 0 || s[0] != ' ' && s[0] != '\t'); s = s[1:] {
			switch c := s[0]; {
			case c == '\\' && len(s) > 1 && (strings.IndexByte(`'"\`, s[1]) >= 0 || quote == 0 && s[1] == ' '):
				s = s[1:]
				arg = append(arg, s[0])
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			case quote != 0 && c == quote:
				quote = 0
			default:
				arg = append(arg, c)
			}
		}
		args = append(args, string(arg))
		if quote != 0 {
			return args, errors.New("a quote is not closed")
		}
	}
	return args, nil
}
