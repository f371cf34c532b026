package mask

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDumps(t *testing.T) {
	const xxd = "00000000: 686f 7374 3d64 622e 6578 616d 706c 650a  host=db.example.\n" +
		"00000010: 4442 5f50 4153 5357 4f52 443d 7761 6c6e  DB_PASSWORD=waln\n" +
		"00000020: 7574 3754 7265 650d 0a                   ut7Tree..\n"
	const hexdump = "00000000  68 6f 73 74 3d 64 62 2e  65 78 61 6d 70 6c 65 0a  |host=db.example.|\n" +
		"00000010  44 42 5f 50 41 53 53 57  4f 52 44 3d 77 61 6c 6e  |DB_PASSWORD=waln|\n" +
		"00000020  75 74 37 54 72 65 65 0d  0a                       |ut7Tree..|\n"
	dumps := []string{xxd, hexdump}
	for _, options := range []string{"-c", "-tx1"} {
		od := exec.Command("od", options)
		od.Stdin = strings.NewReader("host=db.example\nDB_PASSWORD=walnut7Tree\r\n")
		out, err := od.Output()
		if err != nil {
			t.Fatal(err)
		}
		dumps = append(dumps, string(out))
	}
	for _, dump := range dumps {
		masked, _ := Text("$ dump\n" + dump + "and walnut7Tree\n")
		rows, want := strings.Split(masked, "\n"), strings.Split(dump, "\n")
		hidden := func(n int) bool { return len(strings.Fields(rows[n])) == 2 && strings.HasSuffix(rows[n], Placeholder) }
		if rows[1] != want[0] || !hidden(2) || !hidden(3) || !hidden(len(rows)-2) {
			t.Errorf("got\n%s", masked)
		}
	}

	const bare = "00000000: 7761 6c6e 7574 3754 7265 650a            walnut7Tree.\n"
	if masked, _ := Text(bare); masked != bare {
		t.Errorf("a dump without a secret became %q", masked)
	}
	if masked, _ := Text(bare, "walnut7Tree"); masked != "00000000: ***\n" {
		t.Errorf("a dump of a known secret became %q", masked)
	}
}
