package chat

import (
	"testing"

	"hearth/agentcore/render/richtext"
)

func TestAMarkdownExportKeepsFormatsAndFormulas(t *testing.T) {
	for _, c := range [][2]string{
		{"<kbd>Ctrl</kbd> a<br>b[^1]\n\n> [!TIP]\n> $x^2$\n\n[^1]: c", ""},
		{"<details>\n<summary>Log</summary>\n\ntext\n\n</details>", ""},
		{"<details>\n\ntext", "<details>\n\ntext\n\n</details>"},
		{"<details>\n<img src=x>", "\\<details>\n\\<img src=x>"},
		{`<kbd onclick="x">a</kbd>`, `\<kbd onclick="x">a</kbd>`},
		{"\\( x_1 \\), `\\(y\\)`, \\[ z^2 \\]\n\n\\[\na = b\n\\]", "$x_1$, `\\(y\\)`, $$ z^2 $$\n\n$$\na = b\n$$"},
		{"\\begin{align}\na &= b\n\\end{align}", "$$\\begin{align}\na &= b\n\\end{align}$$"},
	} {
		answer, want := c[0], c[1]
		if want == "" {
			want = answer
		}
		if got := escapeUnsafe(richtext.WithDollars(answer)); got != want {
			t.Errorf("%q becomes %q", answer, got)
		}
	}
}
