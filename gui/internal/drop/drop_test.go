package drop

import (
	"net/url"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestPathsOfAList(t *testing.T) {
	for list, want := range map[string][]string{
		"file:///a/b%20c\r\nfile:///d\r\n":        {"/a/b c", "/d"},
		"# a comment\n\nfile:/one-slash\n\x00":    {"/one-slash"},
		"file://localhost/a\nfile://DESK/b":       {"/a", "/b"},
		"file:///100% sure #1?.txt":               {"/100% sure #1?.txt"},
		"file:///caf%E9+%0A":                      {"/caf\xe9+\n"},
		"file://other/a\nhttps://a/b\nfile:-rf\n": {"", "", ""},
		"file:///a%00b":                           {""},
		"":                                        nil,
	} {
		var got []string
		for _, item := range parse(list, "desk") {
			got = append(got, item.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", list, got, want)
		}
	}
}

func TestAnyEscapedPathComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := "/" + string(rapid.SliceOf(rapid.ByteRange(1, 255)).Draw(t, "name"))
		address := url.URL{Scheme: "file", Path: path}
		if items := parse(address.String()+"\r\n", "desk"); len(items) != 1 || items[0].Path != path {
			t.Fatalf("%q gives %q", address.String(), items)
		}
	})
}
