package mask

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestStreamMasksAcrossPieces(t *testing.T) {
	body := strings.Repeat("b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW\n", 50)
	lines := strings.Split("start\n-----BEGIN OPENSSH PRIVATE KEY-----\n"+body+
		"c2hvcnQ=\n-----END OPENSSH PRIVATE KEY-----\nword\nDB_PASSWORD=hunter2hunter2\nend", "\n")
	rapid.Check(t, func(t *rapid.T) {
		s, got := Stream{Masker: &Masker{}}, ""
		for rest := lines; len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "lines")
			got, rest = got+s.Next(strings.Join(rest[:n], "\n"))+"\n", rest[n:]
		}
		got = strings.ReplaceAll(got, "\n"+Placeholder,
			"")
		if got != "start\n-----BEGIN OPENSSH PRIVATE KEY-----\n-----END OPENSSH PRIVATE KEY-----\nword\nDB_PASSWORD=***\nend\n" {
			t.Fatal(got)
		}
	})
}
