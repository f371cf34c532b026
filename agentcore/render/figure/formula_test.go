package figure

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the reference images; look at each before you commit it")

// formulas are drawn with the embedded font alone, so that they look alike on any computer.
var formulas = map[string]string{
	"braces": `\underbrace{a+b}_{sum} + \overbrace{1+2+\cdots+n}^{n \text{ terms}} = \underbrace{x}_{\text{one}}`,
	"cancel": `\frac{\cancel{2} \cdot 3\cancel{x}}{\bcancel{2}\,\xcancel{(x+1)}} ` +
		`\not\equiv \textcolor{red}{y} + {\color{blue} z^2} + w`,
	"quadratic": `x_{1,2} = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a} \approx \sqrt[3]{\frac{1}{2}} \tag{1}`,
	"operators": `\sum_{\substack{i=1 \\ i \ne j}}^{n} ` +
		`\int_0^\infty f''(x)\,dx \le \lim_{n \to \infty} \operatorname*{arg\,max}_\theta g'_n`,
	"augmented": `\left[\begin{array}{cc|c} 1 & 2 & -3 \\ \hline 0 & \frac{1}{2} & 10 ` +
		`\end{array}\right] \begin{vmatrix} a & b \\ c & d \end{vmatrix}`,
	"cases": `f(x) = \begin{cases} x^2 & \text{if $x \ge 0$} \\[4pt] [0, 1] & \text{otherwise} \end{cases}`,
	"brackets": `\left\{ x \middle| \left\lfloor \frac{x}{2} \right\rfloor \in \left< a \right> \right\} \left. ` +
		`\frac{dy}{dx} \right|_{0} \bigl( {n \choose k} \bigr)`,
	"accents": `\hat{y} \bar{x} \vec{v} \dot{q} \tilde{n} \check{c} \widehat{ABC} ` +
		`\overrightarrow{AB} \overline{z+w} A \xrightarrow[b]{\text{heat}} B`,
	"alphabets": `\mathbb{R} \mathbb{1} \mathcal{L} \mathbf{x0} \boldsymbol{\theta\Sigma} \theta\epsilon\phi ` +
		`\mathrm{d} {\bf v} w \texttt{id} \quad 50% + a \bmod b \pmod{n}`,
	"equations":  "\\begin{equation}\nE = mc^2\n\\end{equation}\n\\begin{align*}\na &= b + c \\\\ % why\n&= \\boxed{d}\n\\end{align*}",
	"list":       "% two\na = 1\n% of them\nb = 2",
	"inline":     `$O(n \log n) + \frac{a+1}{b} + \sum_{i=1}^n x_i^2$`,
	"inline-low": `\( \lambda = 5 \)`,
}

func drawFormula(source string) (*image.RGBA, error) {
	large := options
	large.Scale, large.Width = 2, 2000
	if !strings.HasPrefix(source, "$") && !strings.HasPrefix(source, `\(`) {
		return Draw(Maths, source, large)
	}
	formula, err := DrawInline(source, large)
	if err != nil {
		return nil, err
	}
	// The reference also shows the baseline, and where a line may end.
	picture := image.NewRGBA(formula.Picture.Rect)
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, formula.Baseline, picture.Rect.Dx(), formula.Baseline+1),
		image.NewUniform(red), image.Point{}, draw.Src)
	for _, piece := range formula.Pieces {
		piece.Min.X = piece.Max.X - 1
		draw.Draw(picture, piece, image.NewUniform(red), image.Point{}, draw.Src)
	}
	draw.Draw(picture, picture.Rect, formula.Picture, image.Point{}, draw.Over)
	return picture, nil
}

func TestFormulasLookLikeTheirReferences(t *testing.T) {
	for name, source := range formulas {
		t.Run(name, func(t *testing.T) {
			got, err := drawFormula(source)
			if err != nil {
				t.Fatal(err)
			}
			path := filepath.Join("testdata", "formulas", name+".png")
			if *update {
				savePNG(t, path, got)
			}
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			reference, err := png.Decode(bytes.NewReader(file))
			if err != nil || reference.Bounds() != got.Rect {
				t.Fatalf("it is %v, unlike %s: %v", got.Rect.Max, path, err)
			}
			want := image.NewRGBA(got.Rect)
			draw.Draw(want, want.Rect, reference, image.Point{}, draw.Src)
			const rounding = 24 // processors differ in it
			for i := range want.Pix {
				if max(got.Pix[i], want.Pix[i])-min(got.Pix[i], want.Pix[i]) > rounding {
					t.Fatalf("it differs from %s at (%d, %d)", path, i%got.Stride/4, i/got.Stride)
				}
			}
		})
	}
}

func savePNG(t *testing.T, path string, picture image.Image) {
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFormulaThatWouldBeWrongIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		`\cancelto{0}{x}`: `\cancelto`, `\ce{H2O}`: `\ce`, `\text{a \emph{b}}`: `\emph`, `x^a^b`: "^ twice", `\left x \right)`: "bracket",
		`The area is $r^2$ here`: "text with formulas", `\color{nosuch} x`: "colour", `\begin{array}{p{1cm}} a \end{array}`: "columns",
		`\begin{tikzcd} a \end{tikzcd}`: "tikzcd", "\U0010FF00": "no font",
		`\text{$\nosuch$}`: `\nosuch`, strings.Repeat(`a \over `, 99): "40 deep",
	} {
		if _, err := Draw(Maths, source, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func BenchmarkDrawInline(b *testing.B) {
	for b.Loop() {
		if _, err := DrawInline(`$O(n \log n)$`, options); err != nil {
			b.Fatal(err)
		}
	}
}
