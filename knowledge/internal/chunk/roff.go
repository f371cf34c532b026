package chunk

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

func isRoff(text string) bool {
	text = "\n" + text
	return strings.Contains(text, "\n.TH ") || strings.Contains(text, "\n.Dd") || strings.HasPrefix(text, "\n.so ")
}

// manPage gathers the words of a page in the man or mdoc macros. Running man for
// each of some thousand pages would take a hundred times as long.
type manPage struct {
	page
	name             string
	verbatim, tagged bool
}

func roffLines(source string) ([]line, error) {
	if strings.HasPrefix(source, ".so ") {
		return nil, errors.New("another name of a man page")
	}
	var m manPage
	skipTo, blocks := "", 0
	for _, l := range plainLines(source) {
		text, _, _ := strings.Cut(l.text, `\"`)
		isRequest := strings.HasPrefix(text, ".") || strings.HasPrefix(text, "'")
		var args []string
		if isRequest {
			args = roffArguments(text[1:])
		}
		opened := strings.Count(text, `\{`) - strings.Count(text, `\}`)
		switch {
		case skipTo != "":
			if strings.HasPrefix(text, skipTo) {
				skipTo = ""
			}
		case blocks > 0 || opened > 0: // conditionals only affect typesetting
			blocks = max(0, blocks+opened)
		case !isRequest:
			m.say(text, l.number)
		case len(args) == 0:
		case slices.Contains([]string{"de", "de1", "am", "ig"}, args[0]):
			skipTo = ".."
		default:
			m.request(args[0], args[1:], l.number)
		}
	}
	m.end()
	return m.lines, nil
}

func (m *manPage) say(text string, number int) {
	if m.text.Len() == 0 {
		m.start = number
	} else {
		m.text.WriteByte(' ')
	}
	m.text.WriteString(unescape(text))
	switch {
	case m.verbatim:
		m.keep(m.text.String())
	case m.tagged || m.level > 0:
		m.end()
	}
	m.tagged, m.level = false, 0
}

func (m *manPage) heading(level int, title string, number int) {
	m.paragraph()
	m.level, m.verbatim = level, false
	if title != "" { // otherwise the next line is the title
		m.say(title, number)
	}
}

func (m *manPage) request(name string, args []string, number int) {
	switch words := strings.Join(args, " "); name {
	case "TH", "Dt":
		if len(args) > 1 {
			m.heading(1, strings.ToLower(unescape(args[0]))+"("+args[1]+")", number)
		}
	case "SH", "Sh":
		m.heading(2, words, number)
	case "SS", "Ss":
		m.heading(3, words, number)
	case "PP", "LP", "P", "Pp", "sp", "HP":
		m.paragraph()
	case "TP":
		m.paragraph()
		m.tagged = true
	case "IP", "It":
		m.paragraph()
		if name == "It" {
			m.say(m.mdoc(args), number)
		} else if len(args) > 0 {
			m.say(args[0], number)
		}
	case "br", "TQ", "RS", "RE":
		m.end()
	case "nf", "EX", "Bd", "fi", "EE", "Ed":
		m.end()
		m.verbatim = name == "nf" || name == "EX" || name == "Bd"
	case "B", "I", "SM", "SB", "UR", "MT", "SY", "OP":
		if words != "" {
			m.say(words, number)
		}
	case "BR", "RB", "BI", "IB", "IR", "RI", "MR":
		m.say(strings.Join(args, ""), number)
	default:
		if slices.Contains(mdocWords, name) {
			m.say(m.mdoc(append([]string{name}, args...)), number)
		}
	}
}

// mdocWords are the macros whose arguments are part of the text.
var mdocWords = strings.Fields("Ad An Ao Ac Aq Ar Bq Brq Cm D1 Dl Do Dc Dq Dv Em Er Ev Fa Fl Fn Ic " +
	"Li Lk Mt Nd Nm No Ns Oc Oo Op Pa Pc Pf Po Pq Ql Qq Sq Sx Sy Ta Tn Va Xc Xo Xr")

func (m *manPage) mdoc(args []string) string {
	var text strings.Builder
	joined := true
	for i, word := range args {
		switch {
		case word == "Fl":
			word = "-"
		case word == "Nd":
			word = "–"
		case word == "Nm" && m.name == "" && i+1 < len(args):
			m.name = args[i+1]
			continue
		case word == "Nm" && (i+1 == len(args) || len(args[i+1]) == 1):
			word = m.name
		case slices.Contains(mdocWords, word):
			joined = joined || word == "Ns"
			continue
		case i > 1 && args[i-2] == "Xr":
			word, joined = "("+word+")", true
		}
		if !joined && (len(word) != 1 || !strings.ContainsAny(word, ".,;:)]")) {
			text.WriteByte(' ')
		}
		text.WriteString(word)
		joined = args[i] == "Fl"
	}
	return text.String()
}

var (
	roffArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"((?:[^"]|"")*)"?|((?:\\.|[^ \t])+)`) })
	roffEscape   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\(?:[fFmn*](?:\(..|\[[^]]*]|.)|s[-+]?\d\d?|[hvwlLDXZ]'[^']*'|\(..|\[[^]]*]|.|$)`)
	})
	roffGlyphs = map[string]string{
		"-": "-", "e": `\`, `\`: `\`, " ": " ", "~": " ", "0": " ", ".": ".", "'": "'", "`": "`", "_": "_",
		"aq": "'", "Aq": "'", "oq": "'", "cq": "'", "dq": `"`, "lq": `"`, "rq": `"`, "C`": `"`, "C'": `"`,
		"em": "—", "en": "–", "hy": "-", "mi": "-", "bu": "•", "co": "©", "ti": "~", "ha": "^", "rs": `\`,
		"la": "<", "ra": ">", "<=": "<=", ">=": ">=", "ga": "`", "ba": "|", "or": "|", "pl": "+", "eq": "=",
	}
)

func roffArguments(text string) (args []string) {
	for _, match := range roffArgument().FindAllStringSubmatch(text, -1) {
		args = append(args, strings.ReplaceAll(match[1], `""`, `"`)+match[2])
	}
	return args
}

// unescape keeps the characters that escapes name, and drops changes of font and position.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return roffEscape().ReplaceAllStringFunc(text, func(escape string) string {
		return roffGlyphs[strings.Trim(strings.TrimPrefix(escape[1:], "*"), "([]")]
	})
}
