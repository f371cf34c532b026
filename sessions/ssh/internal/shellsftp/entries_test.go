package shellsftp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestAnyNamesComeBackFromAListing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(rapid.StringMatching(`[\n a1.'-]{0,5}[\n a]`)).Draw(t, "names")
		var printed strings.Builder
		for size, name := range names {
			fmt.Fprintf(&printed, "81a4 %d -5 0 0 ./%s/\n", size, name)
		}
		var got []string
		for size, e := range parseEntries(printed.String()) {
			if e.Size() != int64(size) || e.Mode() != 0o644 {
				t.Fatalf("%q has %d bytes and the mode %v", e.Name(), e.Size(), e.Mode())
			}
			got = append(got, e.Name())
		}
		if !slices.Equal(got, names) {
			t.Fatalf("got %q", got)
		}
	})
}
