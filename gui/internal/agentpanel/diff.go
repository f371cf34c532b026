package agentpanel

import (
	"fmt"
	"image/color"
	"path"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"
	"gioui.org/text"
	"gioui.org/unit"
	"github.com/aymanbagabas/go-udiff"

	"hearth/agentcore/event"
	"hearth/agentcore/render/richtext"
	"hearth/gui/internal/markdown"
	"hearth/gui/internal/theme"
	"hearth/gui/internal/widget"
)

// codeLine is a row of a diff, or of a command with several lines.
type codeLine struct {
	number, sign, text string
	kind               event.DiffKind // empty for a command
	language           string
	before             richtext.CodeState
	// counterpart is the line that this one replaces, or is replaced by.
	counterpart *codeLine
}

// piece is a part of a line in one style. It ends at the rune index end.
type piece struct {
	end     int
	class   richtext.Class
	changed bool
}

// appendCode adds the rows of a line, whose number and sign go on the first only. It advances state past the line.
func appendCode(lines []*codeLine, line codeLine, state *richtext.CodeState) []*codeLine {
	for _, part := range widget.Lines(line.text) {
		added := line
		added.text, added.before = part, *state
		*state = richtext.Highlight(line.language, part, *state, func(string, richtext.Class) {})
		lines = append(lines, &added)
		line.number, line.sign = "", ""
	}
	return lines
}

// languageOf names a file's language as the highlighter does.
func languageOf(file string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	switch extension := strings.TrimPrefix(path.Ext(name), "."); extension {
	case "bashrc", "zshrc", "profile", "bash_profile":
		return "sh"
	case "service", "timer", "socket":
		return "systemd"
	case "":
		if strings.Contains(file, "/nginx/") || strings.HasSuffix(name, "_config") {
			return "conf"
		}
		return name
	default:
		return extension
	}
}

// counts says how many lines an edit adds and removes.
func counts(edit event.Edit) string {
	kinds := map[event.DiffKind]int{}
	for _, line := range edit.Diff {
		kinds[line.Kind]++
	}
	return fmt.Sprintf("+%d −%d", kinds[event.DiffAdded], kinds[event.DiffRemoved])
}

func diffRows(edit event.Edit) []row { return codeRows(diffLines(edit)) }

func diffLines(edit event.Edit) (lines []*codeLine) {
	var oldState, newState richtext.CodeState
	language := languageOf(edit.Path)
	for _, d := range edit.Diff {
		line := codeLine{text: d.Text, kind: d.Kind, language: language}
		if d.Number > 0 {
			line.number = strconv.Itoa(d.Number)
		}
		switch d.Kind {
		case event.DiffAdded:
			line.sign = "+"
			lines = appendCode(lines, line, &newState)
		case event.DiffRemoved:
			line.sign = "-"
			lines = appendCode(lines, line, &oldState)
		case event.DiffSame:
			lines = appendCode(lines, line, &newState)
			oldState = newState
		default: // the omitted lines may have opened a string or a comment, so the highlighter's state is unknown
			line.language = ""
			oldState = richtext.CodeState{}
			newState = richtext.CodeState{}
			lines = appendCode(lines, line, &newState)
		}
	}
	pairLines(lines)
	return lines
}

// pairLines matches each removed line of a block with the added line in the same position.
func pairLines(lines []*codeLine) {
	var removed []*codeLine
	previous := event.DiffSame
	for _, line := range lines {
		switch {
		case line.kind == event.DiffNote:
			continue
		case line.kind == event.DiffRemoved && previous == event.DiffRemoved:
			removed = append(removed, line)
		case line.kind == event.DiffRemoved:
			removed = []*codeLine{line}
		case line.kind == event.DiffAdded && len(removed) > 0:
			line.counterpart, removed[0].counterpart = removed[0], line
			removed = removed[1:]
		default:
			removed = nil
		}
		previous = line.kind
	}
}

// changedBytes marks the bytes of line that other lacks, word by word. It marks none if the two have little in common.
func changedBytes(line, other string) []bool {
	split, marks, count := wordsAsLines(line), make([]bool, len(line)), 0
	for _, edit := range udiff.Lines(split, wordsAsLines(other)) {
		start, end := edit.Start-strings.Count(split[:edit.Start], "\n"), edit.End-strings.Count(split[:edit.End], "\n")
		for i := start; i < end; i++ {
			marks[i] = true
		}
		count += end - start
	}
	if count == len(strings.TrimSpace(line)) || count > len(line)*4/5 {
		clear(marks)
	}
	return marks
}

// wordsAsLines puts each word, and each other character, on a line of its own.
func wordsAsLines(line string) string {
	var out strings.Builder
	inWord := false
	for i, r := range line {
		letter := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if i > 0 && (!letter || !inWord) {
			out.WriteByte('\n')
		}
		out.WriteRune(r)
		inWord = letter
	}
	if line != "" {
		out.WriteByte('\n')
	}
	return out.String()
}

func (line *codeLine) pieces() (pieces []piece) {
	changed := make([]bool, len(line.text))
	if line.counterpart != nil && utf8.ValidString(line.text) {
		changed = changedBytes(line.text, line.counterpart.text)
	}
	offset, runes := 0, 0
	richtext.Highlight(line.language, line.text, line.before, func(part string, class richtext.Class) {
		for i := range part {
			runes++
			next := piece{end: runes, class: class, changed: changed[offset+i]}
			if last := len(pieces) - 1; last >= 0 && pieces[last].class == class && pieces[last].changed == next.changed {
				pieces[last] = next
			} else {
				pieces = append(pieces, next)
			}
		}
		offset += len(part)
	})
	return pieces
}

// scriptRows numbers a command's lines, so that a new line looks different from a wrapped one.
// There is no syntax highlighting: text that is wrongly taken for a comment would be dimmed, and still run.
func scriptRows(command string) []row {
	var lines []*codeLine
	for i, line := range strings.Split(command, "\n") {
		lines = appendCode(lines, codeLine{number: strconv.Itoa(i + 1), text: line}, new(richtext.CodeState))
	}
	return codeRows(lines)
}

func codeRows(lines []*codeLine) []row {
	digits := 2
	for _, line := range lines {
		digits = max(digits, len(line.number))
	}
	rows := make([]row, len(lines))
	for i, line := range lines {
		pieces := sync.OnceValue(line.pieces) // only rows that come into view need them
		rows[i] = func(gtx layout.Context, ui *widget.UI) layout.Dimensions {
			band := widget.Band{First: i == 0, Last: i == len(lines)-1}
			return line.layout(gtx, ui, band, unit.Dp(8*digits+1), pieces())
		}
	}
	return rows
}

func (line *codeLine) layout(gtx layout.Context, ui *widget.UI, band widget.Band, numbers unit.Dp, pieces []piece) layout.Dimensions {
	band.Fill = ui.Background
	side, mark := ui.Dim, color.NRGBA{}
	if tint, changed := map[event.DiffKind]color.NRGBA{event.DiffAdded: ui.OK, event.DiffRemoved: ui.Error}[line.kind]; changed {
		band.Fill, mark, side = theme.Mix(ui.Background, tint, 0.12), theme.Mix(ui.Background, tint, 0.36), ui.Text
	}
	spans := make([]widget.Span, len(pieces))
	for i, p := range pieces {
		spans[i] = widget.Span{End: p.end, Color: markdown.Colour(&ui.Palette, p.class)}
		switch {
		case p.changed:
			spans[i].Color, spans[i].Fill = ui.Text, mark
		case line.kind == event.DiffSame || line.kind == event.DiffNote:
			spans[i].Color = theme.Mix(spans[i].Color, ui.Dim, 0.6)
		}
	}
	return band.Layout(gtx, ui, func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{}.Layout(gtx,
			layout.Rigid(widget.Width(numbers, ui.Label(line.number).Mono().In(side).Aligned(text.End).Layout)),
			layout.Rigid(widget.Width(24, ui.Label(line.sign).Mono().In(side).Aligned(text.Middle).Layout)),
			layout.Flexed(1, ui.Label(line.text).Mono().Styled(spans).Layout),
		)
	})
}

// DiffRows returns the rows of a diff as the panel shows it, for use in a widget.Scroll.
func DiffRows(ui *widget.UI, diff []event.DiffLine) []layout.Widget {
	return widgets(ui, diffRows(event.Edit{Diff: diff}))
}

func widgets(ui *widget.UI, rows []row) (all []layout.Widget) {
	for _, r := range rows {
		all = append(all, func(gtx layout.Context) layout.Dimensions { return r(gtx, ui) })
	}
	return all
}
