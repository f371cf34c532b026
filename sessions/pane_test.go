package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/vt"
)

func TestExit(t *testing.T) {
	u := start(t, "sh", "-c", "(trap '' HUP; sleep 2) & seq 5000; exit 7")
	if got := next[Exited](u); got.Status != 7 || !strings.HasSuffix(u.screen(), "\n5000") {
		t.Fatalf("%+v, screen:\n%s", got, u.screen())
	}
}

func TestMissingProgram(t *testing.T) {
	u := &user{t: t}
	u.Pane = Start(Spec{Program: []string{"/no/such"}, Cols: 9, Rows: 9}, u)
	if got := next[Exited](u); got.Err == nil || !strings.Contains(got.Err.Error(), "cannot start /no/such") {
		t.Fatalf("%+v", got)
	}
}

func TestCloseEndsAFloodThatReadsNoInput(t *testing.T) {
	u := start(t, "sh", "-c", `stty raw; yes "$(printf 'y\033[6n')"`)
	u.see("y")
	u.Paste(strings.Repeat("x", 1<<20))
	u.Close()
	if got := next[Exited](u); got.Status == 0 {
		t.Fatalf("%+v", got)
	}
}

func TestCtrlCStopsAFlood(t *testing.T) {
	u := start(t, "yes")
	u.see("y\ny")
	u.ctrl('c')
	if got := next[Exited](u); got.Status != 130 {
		t.Fatalf("%+v", got)
	}
}

func TestLargePasteArrivesWhole(t *testing.T) {
	u := start(t, "sh", "-c", "stty raw -echo; echo go; head -c 3000000 | wc -c")
	u.see("go")
	u.Paste(strings.Repeat("ab\n", 1000000))
	u.see("3000000")
}

func TestFaultResetsOnlyTheScreen(t *testing.T) {
	u := start(t, "cat")
	u.With(func(*vt.Terminal) { panic("bug") })
	if err := next[Faulted](u).Err; !strings.Contains(err.Error(), "bug") {
		t.Fatal(err)
	}
	u.keys("still here\r")
	u.see("still here\nstill here")
}

func TestUnfinishedUpdateIsShownInTheEnd(t *testing.T) {
	u := start(t, "sh", "-c", `printf '\033[?2026hx'; cat`)
	u.await("frame", func() bool { frame, _ := u.Frame(); return len(frame.Lines[0].Glyphs) == 1 })
}

func numberedLines(n int) string {
	var text string
	for i := range n {
		text += fmt.Sprintf("line %d 日本\n", i+1)
	}
	return text
}

func TestVim(t *testing.T) {
	u := start(t, "bash")
	u.write("f", numberedLines(100))
	u.keys("vim -u NONE -N --cmd 'set t_RV=' f\r") // its queries' answers would race the keys
	u.see("line 23 日本")
	u.keys("50Gztcwrow")
	u.Press(vt.Key{Code: vt.KeyEnd})
	u.keys("!\x1b")
	u.Resize(40, 10, 8, 16)
	u.await("redraw", func() bool {
		return strings.Count(u.screen(), "日本") == 9 && strings.Contains(u.screen(), "row 50 日本!")
	})
	u.keys(":wq\r")
	u.seePrompt()
	saved, _ := os.ReadFile(filepath.Join(u.home, "f"))
	if !strings.Contains(string(saved), "\nrow 50 日本!\n") || strings.Contains(u.screen(), "日本") {
		t.Fatalf("screen:\n%s", u.screen())
	}
}

func TestLess(t *testing.T) {
	u := start(t, "bash")
	u.write("f", numberedLines(100))
	u.keys("LESS= less f\r")
	u.see("line 23 ")
	u.keys("Gkk")
	u.await("scroll", func() bool { return strings.HasPrefix(u.screen(), "line 76 日本\nline 77 ") })
	u.keys("q")
	u.seePrompt()
}

func TestHtop(t *testing.T) {
	u := start(t, "htop")
	u.see("F10Quit")
	u.Press(vt.Key{Code: vt.KeyF1 + 9})
	if got := next[Exited](u); got.Status != 0 {
		t.Fatalf("%+v", got)
	}
}

func TestTmux(t *testing.T) {
	u := start(t, "tmux", "-f", "/dev/null", "new", "seq 100; read x", ";", "set",
		"destroy-unattached", ";", "split-window", "-h", "seq 201 300; read x")
	u.see("100" + strings.Repeat(" ", 37) + "│300")
	lines := strings.Split(u.screen(), "\n")
	if !strings.HasPrefix(lines[0], "79 ") || !strings.HasSuffix(lines[0], "│279") || !strings.HasPrefix(lines[23], "[0]") {
		t.Fatalf("screen:\n%s", u.screen())
	}
}
