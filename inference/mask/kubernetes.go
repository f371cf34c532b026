package mask

import (
	"encoding/base64"
	"strings"
)

// kubernetesSecrets recognises every value under data and stringData of a Secret, in YAML and in JSON.
func (sc *scanner) kubernetesSecrets() {
	sc.objectsWith("kind", "Secret")
	sc.objectsWith("type", "Opaque")
}

// secretCommand recognises the values that kubectl's create secret and patch secret, or Vault's kv put, are given. The word ends at i.
func (sc *scanner) secretCommand(i int) {
	s := sc.s
	places, words := arguments(s, i)
	for n, text := range words {
		if strings.HasPrefix(text, "{") {
			if open := strings.Index(text, `ata":{`); open >= 0 {
				sc.inlineValues(span{places[n].start + open + len(`ata":`), places[n].end})
			}
			continue
		}
		pair, isLiteral := strings.CutPrefix(text, "--from-literal=")
		isLiteral = isLiteral || n > 0 && words[n-1] == "--from-literal"
		name, _, isPair := strings.Cut(pair, "=")
		isStored := isLiteral || name == "value" || words[0] == "set" && name == strings.ToUpper(name)
		if isPair && isStored && !endsWithAny(name, "user", "username", "host", "port") {
			v, _ := word(s, places[n].end-len(pair)+len(name)+1)
			sc.add(accepted(s, secret, v))
		}
	}
}

// objectsWith recognises the data of each object that has this field with this value.
func (sc *scanner) objectsWith(field, value string) {
	s := sc.s
	sc.dataEnd = 0
	for from, done := 0, 0; ; {
		i := strings.Index(s[from:], value)
		if i < 0 {
			return
		}
		i += from
		from = i + len(value)
		lead := strings.TrimRight(s[max(0, i-16):i], "\"'\\: ")
		if !strings.HasSuffix(lead, field) || is(byteAt(s, from), alnum) || !strings.Contains(s[max(0, i-16)+len(lead):i], ":") {
			continue
		}
		key := max(0, i-16) + len(lead) - len(field)
		if byteAt(s, key-1) == '"' {
			key--
		}
		start := skipBack(s, key, visible|blank)
		if is(byteAt(s, start-1), eol) && strings.Trim(s[start:key], " \t+-") == "" {
			if start >= done {
				done = sc.secretInLines(lineAt(s, start), done)
			}
		} else if field == "kind" {
			sc.secretInOneLine(key)
		}
	}
}

// textLine is a line of YAML, or of JSON with one field a line.
type textLine struct {
	start, key, end int // key is where the indentation ends, with the dashes of a list and the signs of a diff
	name            string
	value           int
}

func (l textLine) depth() int { return l.key - l.start }

func lineAt(s string, start int) textLine {
	l := textLine{start: start, key: start, end: skip(s, start, visible|blank)}
	for l.key < l.end && oneOf(s[l.key], " \t+-") {
		l.key++
	}
	l.value = l.key
	if name, _, ok := strings.Cut(s[l.key:l.end], ":"); ok {
		l.name = strings.Trim(name, `"'`)
		l.value = skip(s, l.key+len(name)+1, blank)
	}
	return l
}

func nextLine(s string, l textLine) textLine { return lineAt(s, skip(s, l.end, eol)) }

// secretInLines recognises the data of the object that has the line kind, and returns where that ends. It starts no earlier than from.
func (sc *scanner) secretInLines(kind textLine, from int) int {
	s, depth := sc.s, kind.depth()
	startsObject := func(l textLine) bool {
		return l.depth() == depth && (l.name == "apiVersion" || depth >= 2 && s[l.key-2:l.key] == "- ")
	}
	leaves := func(l textLine) bool {
		return l.depth() < depth && l.key < l.end || strings.HasPrefix(s[l.start:], "---")
	}
	first := kind
	for first.start > from && !startsObject(first) {
		end := skipBack(s, first.start, eol)
		before := lineAt(s, from+strings.LastIndexByte(s[from:max(from, end)], '\n')+1)
		if before.start >= first.start || leaves(before) || before.depth() == depth && before.name == kind.name {
			break
		}
		first = before
	}
	l := first
	for l.start < len(s) && !leaves(l) {
		isNext := l.start > kind.start && l.depth() == depth &&
			(l.name == kind.name || startsObject(l) && (first != kind || l.name != "apiVersion"))
		switch {
		case isNext:
			return l.start
		case l.depth() != depth || l.name != "data" && l.name != "stringData":
			l = nextLine(s, l)
		case byteAt(s, l.value) == '{' && l.value+2 < l.end:
			sc.inlineValues(span{l.value, l.end})
			l = nextLine(s, l)
		default:
			l = sc.valuesBelow(l, func(string) bool { return true })
		}
	}
	return l.start
}

// valuesBelow recognises the values of the mapping below parent, and returns the line after it.
func (sc *scanner) valuesBelow(parent textLine, isSecret func(value string) bool) textLine {
	s := sc.s
	l := nextLine(s, parent)
	for l.start < len(s) && l.depth() > parent.depth() && !strings.HasPrefix(s[l.start:], "---") {
		v, isQuoted := quoted(s, l.value)
		if !isQuoted {
			v = span{l.value, l.value + len(strings.TrimRight(s[l.value:l.end], " \t"))}
		}
		isEntry, depth := l.name != "" && s[l.key] != '#', l.depth()
		isBlock := !isQuoted && strings.Trim(v.in(s), "|>+-") == ""
		l = nextLine(s, l)
		for first := true; isBlock && l.start < len(s) && l.depth() > depth; l, first = nextLine(s, l), false {
			if first {
				v.start = skip(s, l.start, blank)
			}
			v.end = l.end
		}
		if isEntry && v.found() && isSecret(v.in(s)) {
			sc.add(accepted(s, secret, v))
		}
	}
	return l
}

// secretInOneLine recognises the data of a Secret in compact JSON, whose field kind starts at i.
func (sc *scanner) secretInOneLine(i int) {
	const reach = 64 << 10
	s := sc.s
	before, after := s[max(sc.dataEnd, i-reach, 0):max(sc.dataEnd, i)], near(s, i, reach)
	sc.dataEnd = max(sc.dataEnd, i)
	before = before[max(strings.LastIndex(before, "apiVersion"), strings.LastIndexByte(before, '\n'), 0):]
	if next := strings.Index(after[min(len(after), len(`"kind`)):], "kind"); next >= 0 {
		after = after[:next+len(`"kind`)]
	}
	after, _, _ = strings.Cut(after, "\n")
	object := span{i - len(before), i + len(after)}
	for at := max(0, object.start); ; {
		n := strings.Index(s[at:object.end], "ata")
		if n < 0 {
			return
		}
		at += n + len("ata")
		name := s[skipBack(s, at, letter):at]
		open := at + len(near(s, at, 6)) - len(strings.TrimLeft(near(s, at, 6), `\": `))
		if (name == "data" || name == "stringData") && byteAt(s, open) == '{' {
			at = min(object.end, sc.inlineValues(span{open, object.end}))
		}
	}
}

// inlineValues recognises the values of the {…} that starts a span, and returns where that ends.
func (sc *scanner) inlineValues(within span) int {
	s, i := sc.s[:within.end], within.start
	for ; i < len(s) && s[i] != '}' && !is(s[i], eol); i++ {
		if s[i] != ':' {
			continue
		}
		start := skip(s, i+1, blank)
		v, isQuoted := quoted(s, start)
		if !isQuoted {
			v = span{start, skip(s, start, opaque)}
		}
		sc.add(accepted(s, secret, v))
		i = max(i, v.end-1)
	}
	return i
}

// encodedData recognises the data of a Secret whose kind was cut off, by values that are all base64 of text.
func (sc *scanner) encodedData(name span) span {
	s := sc.s
	if byteAt(s, name.end) == ':' && is(byteAt(s, name.end+1), eol) && name.start >= sc.mappingEnd && startsLine(s, name.start) {
		sc.mappingEnd = sc.valuesBelow(lineAt(s, skipBack(s, name.start, visible|blank)), func(value string) bool {
			decoded, err := base64.StdEncoding.Strict().DecodeString(value)
			return err == nil && len(value) >= 8 && isText(string(decoded))
		}).start
	}
	return span{}
}
