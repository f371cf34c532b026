package durable

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	_ "hearth/internal/testkit/seeded"
)

func TestOutputAndMarkersComeApartHoweverTheyArrive(t *testing.T) {
	const id = "abcdefgh23456777"
	pieces := []string{"text\r\n", "\xff", "\xff\xffa", "\xff" + id[:5], "\xff" + id, "\xff" + id + "s0000", "\x1b]7;x\a", ""}
	rapid.Check(t, func(t *rapid.T) {
		var sent, wantOutput strings.Builder
		var wantMarks []marker
		for _, piece := range append(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "") {
			wantOutput.WriteString(piece)
			sent.WriteString(piece)
			if piece == "" {
				wantMarks = append(wantMarks, marker{syncPoint, rapid.Int64Min(0).Draw(t, "value")})
				fmt.Fprintf(&sent, "\xff%ss%019d\n", id, wantMarks[len(wantMarks)-1].value)
			}
		}
		from := iotest.HalfReader(strings.NewReader(sent.String()))
		if rapid.Bool().Draw(t, "bytewise") {
			from = iotest.OneByteReader(from)
		}
		s, limit := newStream(bufio.NewReaderSize(from, 64), id), rapid.IntRange(1, 100).Draw(t, "limit")
		var gotOutput []byte
		var gotMarks []marker
		for output, mark, err := s.next(limit); err == nil; output, mark, err = s.next(limit) {
			gotOutput = append(gotOutput, output...)
			if mark.kind != 0 {
				gotMarks = append(gotMarks, mark)
			}
		}
		if string(gotOutput) != wantOutput.String() || !slices.Equal(gotMarks, wantMarks) {
			t.Fatalf("got %q and %v", gotOutput, gotMarks)
		}
	})
}
