package layoutfile

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// formatOne must open in every later version.
const formatOne = `{"version":1,"width":900,"height":600,"current":1,"tabs":[{"panes":{"dir":"/a","active":true}},
{"name":"logs","panes":{"first":{"dir":"/b"},"second":{"dir":"/c","active":true},"stacked":true,"ratio":0.25}}]}`

func dirWith(t *testing.T, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "layout.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestOneProcessAtATimeKeepsTheLayout(t *testing.T) {
	dir := dirWith(t, formatOne)
	first := Window{Width: 900, Height: 600, Current: 1, Tabs: []Tab{
		{Panes: Node{Dir: "/a", Active: true}},
		{"logs", Node{First: &Node{Dir: "/b"}, Second: &Node{Dir: "/c", Active: true}, Stacked: true, Ratio: 0.25}},
	}}
	want := Layout{Windows: []Window{first}}
	for range 2 {
		file, got, err := Claim(dir)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v, %v", got, err)
		}
		if other, _, err := Claim(dir); other != nil || err != nil {
			t.Fatalf("a second process got %v, %v", other, err)
		}
		want.Windows = append(want.Windows, Window{Width: 300, Height: 200, Tabs: []Tab{{Panes: Node{Host: "web"}}}})
		if err := file.Save(want); err != nil {
			t.Fatal(err)
		}
		file.Close()
	}
}

func TestUnusableFilesAreKept(t *testing.T) {
	for text, keptAs := range map[string]string{
		`{"version":3,"windows":"new"}`:               "layout.json",
		`{"version":2,"windows":[{},{"current":-1}]}`: "layout.json.damaged",
		formatOne[:50]:                                  "layout.json.damaged",
		`{"version":1,"current":3,"tabs":[{}]}`:         "layout.json.damaged",
		`{"version":1,"tabs":[{"panes":{"first":{}}}]}`: "layout.json.damaged",
	} {
		dir := dirWith(t, text)
		file, got, err := Claim(dir)
		kept, _ := os.ReadFile(filepath.Join(dir, keptAs))
		if err == nil || len(got.Windows) > 0 || string(kept) != text || (file == nil) != (keptAs == "layout.json") {
			t.Errorf("%s: %v, %+v", text, err, got)
		}
	}
}
