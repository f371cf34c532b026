package sessions

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"hearth/vt"
)

func told(lines []vt.TranscriptLine) (text string) {
	for _, line := range lines {
		text += map[vt.LineKind]string{
			vt.OutputLine:  line.Text,
			vt.CommandLine: "<" + line.Text + ">",
			vt.ExitLine:    fmt.Sprint("exit ", line.Status),
		}[line.Kind] + "\n"
	}
	return text
}

func TestRecordingOfAShell(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "sh"} {
		t.Run(shell, func(t *testing.T) {
			u := start(t, shell)
			u.write("ask", "printf 'Password for x: '; read p; echo 'password: expired'; exit 3")
			u.seePrompt()
			r := u.Record()
			u.keys("sh asx\bk\r")
			u.see("Password for x:")
			u.keys("shown in clear\r")
			u.see("expired")
			u.seePrompt()
			got, want := told(r.Take(true)), "Password for x: [input left out]\npassword: expired\n"
			if shell == "sh" {
				want = "ready> sh ask\n" + want
			} else {
				want = "<ready> sh ask>\n" + want + "exit 3\n"
			}
			if !strings.Contains(got, want) || strings.Contains(got, "clear") {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func idlePane() *Pane {
	return &Pane{observer: &user{}, term: vt.New(80, 24, vt.Options{Scrollback: 1000})}
}

func TestRecordingKeepsTheEndsOfAFlood(t *testing.T) {
	const line = "0123456789 0123456789 0123456789 0123456789 01234567\r\n"
	p := idlePane()
	r := p.Record()
	p.Print([]byte("first\r\n"))
	var lines []vt.TranscriptLine
	for range 4 {
		for rest := bytes.Repeat([]byte(line), 30_000); len(rest) > 0; rest = rest[min(len(rest), 4000):] {
			p.Print(rest[:min(len(rest), 4000)])
		}
		if len(r.pieces) > maxPieces {
			t.Fatalf("%d pieces wait", len(r.pieces))
		}
		lines = append(lines, r.Take(false)...)
	}
	p.Print([]byte("last\r\n"))
	var others []string
	lines = append(lines, r.Take(false)...)
	for _, l := range lines {
		if l.Text+"\r\n" != line {
			others = append(others, l.Text)
		}
	}
	if got := strings.Join(others, "|"); got != "first|[5.4 MB of output came too fast, and is left out]|last" || len(lines) > 21_000 {
		t.Errorf("%d lines, with %q", len(lines), got)
	}
	r.Take(true)
	if p.recording != nil {
		t.Error("the pane still copies")
	}
}

func BenchmarkRecording(b *testing.B) {
	output := bytes.Repeat([]byte("a line of a log, about as long as they usually are\r\n"), 600)
	for _, on := range []bool{false, true} {
		b.Run(fmt.Sprint(on), func(b *testing.B) {
			p := idlePane()
			if on {
				p.Record()
			}
			b.SetBytes(int64(len(output)))
			b.ReportAllocs()
			for b.Loop() {
				p.Print(output)
			}
		})
	}
}
