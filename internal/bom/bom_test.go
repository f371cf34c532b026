package bom

import (
	"strings"
	"testing"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, saved := range []string{"hé", "\xef\xbb\xbfhé", "\xff\xfeh\x00\xe9\x00", "\xfe\xff\x00h\x00\xe9"} {
		if got, err := Decode([]byte(saved)); err != nil || string(got) != "hé" {
			t.Errorf("Decode(%q) = %q, %v", saved, got, err)
		}
		if got, err := ReadAll(strings.NewReader(saved), 3); err != nil || string(got) != "hé" {
			t.Errorf("ReadAll(%q) = %q, %v", saved, got, err)
		}
	}
}

func TestReadAllStopsOneBytePastTheLimit(t *testing.T) {
	if got, err := ReadAll(strings.NewReader("abcdef"), 3); err != nil || string(got) != "abcd" {
		t.Errorf("got %q, %v", got, err)
	}
}
