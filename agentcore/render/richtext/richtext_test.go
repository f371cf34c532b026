package richtext

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"hearth/internal/testkit/cputime"
	_ "hearth/internal/testkit/seeded"
)

// describe writes a line for each row: its place, and its spans with their styles.
func describe(rows []Row) string {
	var lines []string
	for _, row := range rows {
		line := row.Nest + row.Marker + strings.Repeat("#", int(row.Level))
		if row.Alert != Plain {
			line += "!"
		}
		if row.Summary {
			line += "▾"
		}
		line += map[Kind]string{Rule: "---", CodeHead: fmt.Sprintf("```%s %v", row.Language, row.Closed), Foot: "end"}[row.Kind]
		for _, cell := range append([][]Span{row.Spans}, row.Cells...) {
			for _, s := range cell {
				style := ""
				for bit, letter := range "bis mk^_uh" {
					if s.Style&(1<<bit) != 0 && letter != ' ' {
						style += string(letter)
					}
				}
				style += s.Link + s.Note
				if style != "" {
					s.Text = "<" + style + ":" + s.Text + ">"
				}
				line += s.Text
			}
			if row.Cells != nil {
				line += "|"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestRows(t *testing.T) {
	for source, want := range map[string]string{
		"\ufeff## A\r\n\r\nb\r\nc":                     "##<b:A>\nb\nc",
		"***a*** _b_ ~~c~~ [d](e) &amp; \\* `\\*`":     "<bi:a> <i:b> <s:c> <e:d> & * \\*",
		"__init__.py /a/*/b/*/c 2*3*4 ~/a~ <p>x</p>":   "__init__.py /a/*/b/*/c 2*3*4 ~/a~ <p>x</p>",
		"root@web.example.org https://a.example/x.":    "root@web.example.org <https://a.example/x:https://a.example/x>.",
		"![a](https://a.example/b.png)":                "<https://a.example/b.png:Image: a>",
		"a ![](data:image/png;base64,AA) b":            "a \n```image true\ndata:image/png;base64,AA\nend\n b",
		"3. a\n   - [x] b\n3. c\n\n> d\n\n---":         "l3.a\nll☑b\nl4.c\nqd\n---",
		"|a|b|\n|-|-|\n|`c\\|d`|e<br>f|":               "|<b:a>|<b:b>|\n|c|d|e\nf|\nend",
		"```Bash title=x\nls\x1b\u202e\u200b\r x\n```": "```bash true\nls‹U+001B›‹U+202E›‹U+200B›‹U+000D› x\nend",
		"- ```sh\n  ls\n\nout of the list":             "l•```sh false\nlls\nl\nlend\nout of the list",
		"a [R1] [R2, R3;R4]. [R1, x] [R10] [R1, R2](u)": "a <source R1:[R1]> <source R2:[R2, " +
			"><source R3:R3;><source R4:R4]>. [R1, x] [R10] <u:R1, R2>",
		"````\n```\n": "``` false\n```\nend",
		"$$\na^2\n$$\nso $$b_1$$ and\n\\[ \\pi \\]": "```math true\na^2\nend\nso \n" +
			"```math true\nb_1\nend\n and\n```math true\n \\pi \nend",
		"$$ is the PID, echo $$ and $$\n\n[r1]: /hosts": "$$ is the PID, echo $$ and $$\n[r1]: /hosts",
	} {
		if got := describe(Parse(source)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestHighlighting(t *testing.T) {
	var got []string
	for _, row := range Parse("```sh\nsudo ls -l $HOME 'a\nb' | wc # c\n```\n```go\n/* a\nb */ return f(1)\n```\n```yaml\nport: 80\n```") {
		for _, s := range row.Spans {
			if s.Class != Plain {
				got = append(got, fmt.Sprint(s.Text, s.Class))
			}
		}
	}
	if want := "sudo1 -l3 $HOME3 'a2 b'2 wc1 # c4 /* a4 b */4 return1 f3 12 port3 802"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}

func TestRowsDoNotDependOnHowTheTextArrives(t *testing.T) {
	pieces := []string{
		"a", "word ", "\n", "\n\n", "\r\n", "\r", "    ", "  ", "\t", "*", "**", "_", "~~", "`", "```",
		"```sh\n", "~~~\n", "- ", "1. ", "> ", "# ", "---", "|a|b|\n", "|-|-|\n",
		"[x] ", "[", "](u)", "![", "](data:;base64,A)", "$$", "x^2", `\[`, `\]`, `\`, "&#27;",
		"\x1b", "\u202e", "日", "\xff", "http://a.example ", "<br>",
		"$", `\(`, `\)`, `\begin{align}`, `\end{align}`, "> [!TIP]", "[^1]", ": ", "<details>",
		"</details>", "<summary>", "</summary>", "<kbd>", "</kbd>",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 40, 200).Draw(t, "text"), "")
		whole, parts, step := Stream{window: 64}, Stream{window: 64}, rapid.IntRange(1, 9).Draw(t, "step")
		for i := 0; i < len(text); i += step {
			parts.Append(text[i:min(i+step, len(text))])
			for head, row := range parts.Rows() {
				if row.Kind == CodeHead {
					Source(parts.Rows(), head)
				}
			}
		}
		whole.Append(text)
		whole.Finish()
		parts.Finish()
		if len(whole.Rows())+len(parts.Rows()) > 0 && !reflect.DeepEqual(whole.Rows(), parts.Rows()) {
			t.Fatalf("whole:\n%s\nin parts:\n%s", describe(whole.Rows()), describe(parts.Rows()))
		}
		WithDollars(text) // it must not panic
		shown := describe(whole.Rows())
		if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool {
			return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control)
		}) {
			t.Fatalf("unseen characters in %q", shown)
		}
	})
}

func TestCuttingIntoWindowsChangesNothing(t *testing.T) {
	var block func(t *rapid.T, depth int) string
	block = func(t *rapid.T, depth int) string {
		n := rapid.IntRange(1, 12).Draw(t, "lines")
		leaves := []string{
			strings.Repeat("a **b** `c`\n", n), "## h\n", "***\n", "$$\nx^2\n$$\n",
			"```py\n'''\n" + strings.Repeat(" - x\n\n", n) + "```\n",
			"> [!NOTE]\n" + strings.Repeat("> $a^2$ <b>c</b>\n", n),
			"<details>\n<summary>s</summary>\n\n" + strings.Repeat("a line\n", 3*n) + "</details>\n",
			"|a|b|\n|-|-:|\n" + strings.Repeat("|c|d|\n", n),
		}
		kind := rapid.IntRange(0, len(leaves)+2*min(depth, 1)-1).Draw(t, "kind")
		if kind < len(leaves) {
			return leaves[kind]
		}
		out, marker := "", rapid.SampledFrom([]string{"- ", "1. ", "9)  "}).Draw(t, "marker")
		for range 1 + n/4 {
			inner := "item\n\n" + strings.TrimSuffix(block(t, depth-1), "\n")
			if kind == len(leaves) {
				out += "> " + strings.ReplaceAll(inner, "\n", "\n> ") + "\n>\n"
			} else {
				out += marker + strings.ReplaceAll(inner, "\n", "\n"+strings.Repeat(" ", len(marker))) + "\n"
			}
		}
		return out
	}
	rapid.Check(t, func(t *rapid.T) {
		text := block(t, 3) + "\n" + block(t, 3) + "\n" + block(t, 3)
		cut, uncut := Stream{window: rapid.IntRange(200, 300).Draw(t, "window")}, Stream{window: 1 << 30}
		cut.Append(text)
		uncut.Append(text)
		cut.Finish()
		uncut.Finish()
		if !reflect.DeepEqual(cut.Rows(), uncut.Rows()) {
			for i, row := range uncut.Rows() {
				if i >= len(cut.Rows()) || !reflect.DeepEqual(row, cut.Rows()[i]) {
					t.Fatalf("%s\nrow %d: want %+v\ngot %+v", text, i, row, cut.Rows()[i:min(i+1, len(cut.Rows()))])
				}
			}
			t.Fatal("there are extra rows")
		}
	})
}

// huge returns answers of one block each.
func huge(size int) map[string]string {
	fill := func(s string) string { return strings.Repeat(s, size/len(s)) }
	return map[string]string{
		"code": "```sh\n" + fill("ls -l /var/log # x\n") + "```\n", "codeLine": "- ```\n  " + fill("日本x y") + "\n  ```\n",
		"list":  fill("1. an **item**\n   - inner\n"),
		"table": "|a|b|\n|-|-|\n" + fill("| a cell | `x` |\n"), "paragraph": fill("Some *words* go here. "),
		"word": fill("x"), "headings": fill("# A title\n"),
	}
}

func TestHugeBlocksAreShortRowsAndLittleIsParsedTwice(t *testing.T) {
	for name, text := range huge(40_000) {
		var s Stream
		for i := 0; i < len(text); i += 500 {
			s.Append(text[i:min(i+500, len(text))])
			if len(s.pending) > window {
				t.Fatalf("%s: %d bytes are unsettled", name, len(s.pending))
			}
		}
		s.Finish()
		joined := ""
		for _, row := range s.Rows() {
			joined += String(row.Spans)
			if len(String(row.Spans)) > maxProse+100 {
				t.Fatalf("%s: a row of %d bytes", name, len(String(row.Spans)))
			}
		}
		switch plain := strings.TrimSpace(strings.ReplaceAll(text, "*", "")); name {
		case "code", "codeLine":
			if source := Source(s.Rows(), 0); !s.Rows()[0].Closed || !strings.Contains(text, source+"\n") || len(source) < len(text)-16 {
				t.Errorf("%s: the source changed", name)
			}
		case "paragraph", "word":
			if joined != plain {
				t.Errorf("%s: %d bytes of %d", name, len(joined), len(plain))
			}
		}
	}
}

func TestALongImageStaysWhole(t *testing.T) {
	address := "data:image/png;base64," + strings.Repeat("AbC+/9", 20_000)
	for _, before := range []string{"", strings.Repeat("word ", 500)} {
		rows := Parse(before + "![a](" + address + ")\n\nafter")
		if head := len(rows) - 4; rows[head].Language != "image" || Source(rows, head) != address {
			t.Errorf("%d rows", len(rows))
		}
	}
}

// BenchmarkStream appends 16 bytes at a time, and asks for the rows after every fourth piece, as frames would.
func BenchmarkStream(b *testing.B) {
	for _, size := range []int{50_000, 200_000} {
		for name, text := range huge(size) {
			b.Run(fmt.Sprint(name, size/1000, "KB"), func(b *testing.B) {
				defer cputime.Report(b)()
				for b.Loop() {
					var s Stream
					for i := 0; i < len(text); i += 16 {
						s.Append(text[i:min(i+16, len(text))])
						if i%64 == 0 {
							s.Rows()
						}
					}
					s.Finish()
				}
			})
		}
	}
}

func TestReferencesBecomeLinksHoweverFarTheirDefinition(t *testing.T) {
	rows := Parse("[a][X], [x], [x][], `[x]`, [b][c]\n\n|h|\n|-|\n|[x]|\n\n" +
		strings.Repeat("filler\n", window) + "\n[x]: http://e.example")
	const link = "<http://e.example:"
	want := link + "a>, " + link + "[x]>, " + link + "x>, [x], [b][c]\n|<b:h>|\n|" + link + "[x]>|\n[x]: " + link + "http://e.example>"
	if got := describe(append(rows[:3:3], rows[len(rows)-1])); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
