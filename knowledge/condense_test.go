package knowledge

import (
	"strings"
	"testing"
)

func TestAGistKeepsWhatTheQuestionIsAbout(t *testing.T) {
	filler := strings.Repeat("<h2>Other</h2><p>"+strings.Repeat("The server has settings. ", 30)+"</p>", 20)
	page := []byte("<script>hidden()</script><p>Welcome.</p>" + filler + "<h2>Limits</h2><p>The server takes 512 uploads.</p>" + filler)
	gist, err := Condense(t.Context(), ".html", page, "how many uploads can the server take", 1000)
	must(t, err)
	if !strings.Contains(gist, "512 uploads") || !strings.Contains(gist, "[…]") || len(gist) > 1100 {
		t.Error(gist)
	}
	whole, err := Condense(t.Context(), ".html", page, "", len(page))
	must(t, err)
	if !strings.HasPrefix(whole, "Welcome.") || strings.Contains(whole, "[…]") || strings.Contains(whole, "hidden") {
		t.Errorf("%.100s", whole)
	}
}
