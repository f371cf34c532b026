package stream

import (
	"strings"
	"testing"
	"testing/iotest"
)

func TestEndMarkSplitAcrossReads(t *testing.T) {
	var out strings.Builder
	_, err := copyUntil(&out, iotest.OneByteReader(strings.NewReader("a\x01MA\x01\x01MARKlater")), []byte("\x01MARK"))
	if err != nil || out.String() != "a\x01MA\x01" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
