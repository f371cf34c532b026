package richtext

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// WithDollars returns an answer with each formula between dollars, as other Markdown
// viewers expect. They would drop the backslashes of \(…\) and \[…\].
func WithDollars(answer string) string {
	var out strings.Builder
	done := 0
	rewrite := func(from, to int) {
		if from < done || to <= from {
			return
		}
		out.WriteString(answer[done:from] + dollars(answer[from:to]))
		done = to
	}
	// Walk fails only if the callback does.
	_ = ast.Walk(parseMarkdown([]byte(answer+"\n")), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if f, ok := node.(*formula); ok && entering {
			rewrite(f.from, f.to)
		} else if f, ok := node.(*fence); ok && entering {
			rewrite(f.from, f.to)
		}
		return ast.WalkContinue, nil
	})
	return out.String() + answer[done:]
}

func dollars(written string) string {
	switch {
	case strings.HasPrefix(written, `\begin`):
		return "$$" + written + "$$"
	case strings.HasPrefix(written, `\[`):
		return "$$" + written[2:len(written)-2] + "$$"
	case strings.HasPrefix(written, `\(`):
		return "$" + strings.TrimSpace(written[2:len(written)-2]) + "$"
	}
	return written
}
