package vt

import "testing"

func TestPrintAbovePrompt(t *testing.T) {
	term := New(10, 5, Options{Scrollback: 20})
	write := func(text string) { _, _ = term.Write([]byte(text)) }
	write("old\r\n\x1b]133;A\a\x1b[31m[dir]\r\n$ ls -l /etc\b\b")
	if !term.PrintAbovePrompt("Agent", "one\x1b]2;x\a\n日本語 is wide") {
		t.Fatal("it was refused")
	}
	write("X\x1b[2C\r\n\x1b]133;C\aout\r\n\x1b]133;D;1\a")
	term.SelectAll()
	if got, want := term.SelectedText(), "old\nAgent\none]2;x\n日本語 is wide\n[dir]\n$ ls -l /eXc\nout"; got != want || term.Title() != "" {
		t.Errorf("got %q, title %q", got, term.Title())
	}
	if frame := term.Frame(); frame.Marks[0] != Failed || term.LastOutput() != "out" {
		t.Errorf("marks %v, last output %q", frame.Marks, term.LastOutput())
	}
	write("\x1b[?1049h")
	if term.PrintAbovePrompt("", "no") {
		t.Error("it printed into a full-screen program")
	}
}
