package richtext

import (
	"strings"
	"testing"
)

func TestInlineMaths(t *testing.T) {
	for _, formula := range []string{
		`$O(n \log n)$`, `\( \lambda = 5 \)`, `$x$`, `\(x\)`, `$5$`, `$a_1 * b_1 * c$`,
		`$ x^2 $`, `$ n $`, `$(a+b)^2$`, `$f'(x) = 2x$`, `$AB$`,
		`$\$5 \times 2$`, `$[0, 1)$`, `$O(n log n)$`, `$Na^+$`, `$a < b > c$`,
		`$\text{cost per day}$`, `$x^*$`, `$P(A|B)$`, `$-x$`, `$2x + 3y = 7$`,
		`$T_{max}$`, `$1,000$`, `$speed = d / t$`, `$\{1, 2\}$`, `$50\%$`,
	} {
		for _, around := range [][2]string{{"so ", ", and"}, {"", ""}, {"(", ")?"}, {"即", "时"}, {"the ", "-th"}} {
			source, want := around[0]+formula+around[1], around[0]+"<m:"+formula+">"+around[1]
			if got := describe(Parse(source)); got != want {
				t.Errorf("%s gives %s", source, got)
			}
		}
	}
}

func TestPricesAndShellStayText(t *testing.T) {
	for _, source := range []string{
		"$HOME and $PATH", "$5 or $6", "$5-$10", "$5/$6.", "5$ or 6$", "$HOME/$USER",
		"PATH=$PATH:$HOME/bin", "$a$b", "${A}_${B}", "$(pwd)/$(id -u)",
		"awk '{print $1,$NF}'", "echo $x | grep 'end$'", "$2a$10$N9qo8uLO", "$6$salt$hash",
		"US$5 and CA$7", "$ ls, then $ pwd", "$? and $!", "$1,$?",
		"$5 (about 7$)", "$remote_addr-$request", `"$@" or "$*"`, "costs $5, or in pesos 90$", "$HOME/bin:$", "kill $$ and $$",
		`find . \( -name a -o -name b \) -print`, `sed 's/\(.*\)/x/'`, `s/\([a-z]*\)/x/`,
	} {
		if got := describe(Parse(source)); got != source {
			t.Errorf("%s gives %s", source, got)
		}
	}
}

func TestExtensions(t *testing.T) {
	for _, c := range [][2]string{
		{"a\n\\begin{equation}\nx = 1\n\\end{equation}\nb", "a\n```math true\n\\begin{equation}\nx = 1\n\\end{equation}\nend\nb"},
		{`so \begin{pmatrix}a\\b\end{pmatrix} is`, "so \n```math true\n" + `\begin{pmatrix}a\\b\end{pmatrix}` + "\nend\n is"},
		{"So $$\nx^2\n$$\nnext", "So \n```math true\nx^2\nend\nnext"},
		{"$$\nx^2\n$$.\nnext", "```math true\nx^2\nend\nnext"},
		{`so \[ x^2 \] and \[1\]`, "so \n```math true\nx^2\nend\n and [1]"},
		{"the $n$th, **$x$**, `$y$`, \\$z$", "the <m:$n$>th, <bm:$x$>, $y$, $z$"},
		{"|a|\n|-|\n|$\\|x\\|$ $$y^2$$|", "|<b:a>|\n|<m:$|x|$> <m:$$y^2$$>|\nend"},

		{"> [!WARNING]\n> Hot.\n>\n> - a\n\n> plain", "q!<b:Warning>\nq!Hot.\nql•!a\nqplain"},
		{"> [!tip] Use less", "q!<b:Tip>\nq!Use less"},
		{"> [!NOPE]\n\n[!NOTE]", "q[!NOPE]\n[!NOTE]"},

		{
			"a[^1] b[^2][^1] [^a-z] `[^1]`\n\n[^1]: One.\n[^2]: *Two*",
			"a<^One.:[1]> b<^Two:[2]><^One.:[1]> [^a-z] [^1]\nl1.One.\nl2.<i:Two>",
		},
		{"a[^Why]\n\n[^why]: https://a.example", "a<^https://a.example:[1]>\nl1.<https://a.example:https://a.example>"},

		{
			"<kbd>Ctrl</kbd>+<KBD>C</KBD> H<sub>2</sub>O x<sup>*n*</sup> <u>a</u> <mark>b</mark>",
			"<k:Ctrl>+<k:C> H<_:2>O x<i^:n> <u:a> <h:b>",
		},
		{
			"a<br>b, use <br> or <b> in <details> here </i> <script>x</script>",
			"a\nb, use <br> or <b> in <details> here </i> <script>x</script>",
		},
		{`<b onclick="x">a</b> <code>a &lt; b</code>`, `<b onclick="x">a</b> a < b`},
		{
			"<details>\n<summary>Full <code>log</code></summary>\n\n```\nx\n```\n</details>\n\nafter",
			"d▾<b:Full ><b:log>\nd``` true\ndx\ndend\nafter",
		},
		{"<details open><summary>\nA\n</summary>b</details> c", "d▾<b:A >\ndb\n c"},
		{"<details>\n\n|a|\n|-|\n|b|\n</details>\n\nc </details>", "d▾<b:Details>\nd|<b:a>|\nd|b|\ndend\nc </details>"},
	} {
		if got := describe(Parse(c[0])); got != c[1] {
			t.Errorf("%q gives\n%s\nwant\n%s", c[0], got, c[1])
		}
	}
}

func TestDetailsEndAtTheirOwnTag(t *testing.T) {
	details := func(inside string) string { return "<details><summary>s</summary>\n\n" + inside + "\n\n</details>\n" }
	rows := Parse(details(details("a")+strings.Repeat("b\n", window)) + details("c") + "d")
	if outer, inner := DetailsEnd(rows, 0), DetailsEnd(rows, 1); outer != 3+window || inner != 3 {
		t.Errorf("they end at %d and %d", outer, inner)
	}
}
