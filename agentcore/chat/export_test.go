package chat

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"hearth/agentcore/export"
	"hearth/internal/testkit/scripted"
)

func asHTML(markdown string) string {
	var page bytes.Buffer
	_ = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page)
	return page.String()
}

func TestMarkdownExport(t *testing.T) {
	b, _ := newStore(t, scripted.Say("**Yes**, `a<b>`\n\n```sh\nTOKEN=abc123 ls"), scripted.Say("Next"))
	c := b.New(Info{})
	put(t, c, "# <i>mine</i>", Attachment{Name: "2 selected lines", Text: "```\n<b>"})
	put(t, c, "second")
	var out strings.Builder
	succeed(t, c.Export(&out, export.Markdown))
	for _, want := range []string{
		"<strong>Yes</strong>, <code>a&lt;b&gt;</code>", "TOKEN=*** ls\n</code>", "<p># &lt;i&gt;mine", "<p>Next</p>", "```\n&lt;b&gt;",
	} {
		if page := asHTML(out.String()); !strings.Contains(page, want) {
			t.Errorf("no %q in %s", want, page)
		}
	}
}

func TestNoAnswerBringsHTMLOrAPictureIntoAnExport(t *testing.T) {
	pieces := []string{
		"<script>", "<div>", "<img src=x>", "![a](http://x/y)", "![r]", "[r]: http://x", "\n", "\n\n",
		"```", "~~~", "`", "> ", "- ", "   ", "\t", `\`, "!", "<", "[", "a",
	}
	rapid.Check(t, func(t *rapid.T) {
		answer := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "")
		page := asHTML(escapeUnsafe(answer) + "\n\n## After\n")
		if strings.Contains(page, "<script") || strings.Contains(page, "<div") ||
			strings.Contains(page, "<img") || !strings.HasSuffix(page, "<h2>After</h2>\n") {
			t.Fatalf("%q became %s", answer, page)
		}
	})
}
