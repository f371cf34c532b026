//go:build patched

package gui

import (
	"image"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/xvfb"
)

// name labels the shell that has the keyboard, and who asks for the label.
func (d *desk) name(label string) { d.t.Helper(); d.run("me=" + label) }

func (d *desk) expect(label string) {
	d.t.Helper()
	if got := d.run("echo $me"); got != label {
		d.t.Fatalf("the keyboard is in %q, want %q", got, label)
	}
}

// choose picks an action in the palette.
func (d *desk) choose(query string) {
	d.t.Helper()
	d.Key("ctrl+shift+p")
	d.see(focusRing)
	d.Type(query + "\n")
}

func TestTabs(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.run("mkdir sub; cd sub; me=a")
	d.Key("ctrl+shift+t")
	if dir := d.run("me=b; pwd"); dir != filepath.Join(d.home, "sub") {
		t.Errorf("the new tab is in %s", dir)
	}
	d.Key("ctrl+shift+t")
	d.name("c")
	d.Key("ctrl+shift+Prior", "ctrl+Tab") // a c b
	d.expect("b")
	d.window.Drag(image.Pt(100, 18), image.Pt(520, 18)) // c b a
	d.expect("a")
	d.window.Click(image.Pt(100, 18), xvfb.WheelUp, 1)
	d.expect("b")
	d.Key("ctrl+alt+1")
	d.expect("c")

	d.Key("ctrl+shift+r")
	d.Type("mine\n")
	d.await("the title", "mine", d.window.Title)
	d.seeNo(focusRing)
	d.choose("close other")
	d.seeNo(focusRing)
	d.Key("ctrl+Tab")
	d.expect("c")
	d.Type("exit\n")
	xvfb.Wait(t, "the window to close", d.window.Exited)
}

func TestSplits(t *testing.T) {
	d := newDesk(t)
	d.open("--size", "100x30")
	d.name("a")
	d.Key("ctrl+shift+d")
	d.name("b")
	d.Key("ctrl+shift+e")
	d.name("c")
	d.Key("alt+shift+Up")
	d.expect("b")
	d.Key("ctrl+shift+h", "alt+shift+Right") // b changes places with a
	d.expect("a")

	size := func() string { return d.run("stty size") }
	d.Key("ctrl+shift+z")
	d.await("the zoomed size", "30 100", size)
	d.Key("ctrl+shift+z")
	d.await("the size", "14 48", size)
	bounds := d.window.Bounds().Size()
	d.window.Drag(image.Pt(bounds.X/2, 100), image.Pt(bounds.X/4, 100))
	xvfb.Wait(t, "a wider pane", func() bool { return size() > "14 70" })

	d.Key("ctrl+shift+b")
	d.Type("touch heard-$me\n")
	xvfb.Wait(t, "all panes", func() bool { return d.exists("heard-a") && d.exists("heard-b") && d.exists("heard-c") })
	d.Key("ctrl+shift+b", "ctrl+shift+w")
	d.expect("c")
	d.window.Click(image.Pt(40, 200), xvfb.Left, 1)
	d.expect("b")
}

func TestBusyPaneAsksBeforeClosing(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.Type(`sh -c "printf '\033[48;2;255;0;255m \033[m'; cat >typed"` + "\n")
	d.see(magenta)
	d.Key("ctrl+shift+w")
	d.seeNo(magenta)
	d.Key("Escape")
	d.Type("still here\n")
	d.awaitFile("typed", "still here\n")
	d.Key("ctrl+shift+w", "Return")
	xvfb.Wait(t, "the window to close", d.window.Exited)
}

func TestWindowEndsWhileAFrameIsScheduled(t *testing.T) {
	d := newDesk(t)
	d.open("-o", "appearance.cursor_blink=true")
	d.Key("ctrl+shift+o", "ctrl+shift+q") // the first leaves a toast that is due to go
	xvfb.Wait(t, "the window to close", d.window.Exited)
}

func TestLayoutIsRestored(t *testing.T) {
	d := newDesk(t)
	d.open()
	d.run("mkdir a b c; cd a")
	d.Key("ctrl+shift+t")
	d.run("cd ../b")
	d.Key("ctrl+shift+e")
	size := d.run("cd ../c; stty size")
	d.Key("ctrl+shift+q")
	xvfb.Wait(t, "the window to close", d.window.Exited)

	d.open()
	d.await("the size", size, func() string { return d.run("stty size") })
	var dirs []string
	for _, key := range []string{"alt+shift+Up", "ctrl+Tab", "ctrl+Tab"} {
		dirs = append(dirs, filepath.Base(d.run("pwd")))
		d.Key(key)
	}
	if got := strings.Join(dirs, ""); got != "cba" {
		t.Errorf("the panes are in %s", got)
	}
}

func TestConfigIsReloadedAndABrokenOneIsNot(t *testing.T) {
	const errorRed = 0xf07878
	d := newDesk(t)
	d.open()
	d.name("first")
	d.write(".hearth/config.toml", "[colors]\ncursor = '#ff00ff'\n[keys]\nnew_tab = 'f2'\n[terminal]\nshell = 'env me=second bash'\n")
	d.see(magenta)
	d.write(".hearth/config.toml", "[colors]\nbackground = 'blue'\n")
	d.see(errorRed)
	d.see(magenta)
	d.Key("F2")
	d.expect("second")
	d.write(".hearth/config.toml", "")
	d.seeNo(errorRed)
	d.seeNo(magenta)
}

func TestSettingsScreenWritesTheFile(t *testing.T) {
	d := newDesk(t)
	d.write(".hearth/config.toml", "# mine\n")
	d.open()
	d.Key("ctrl+comma")
	const raised = 0x242832 // the button at the top, and the selects below it
	d.see(raised)
	d.Type("colors.background")
	xvfb.Wait(t, "the selects to be filtered out", func() bool { return d.find(raised).Dy() < 40 })
	d.Key("Tab")
	d.Type("red\n")
	d.see(0xf07878)
	d.Key("ctrl+a")
	d.Type("#ff00ff\n")
	d.awaitFile(".hearth/config.toml", "# mine\n\n[colors]\nbackground = \"#ff00ff\"\n")
	d.Key("ctrl+shift+w")
	d.see(magenta)
	d.run("true")
}

func TestShellThatCannotStartLeavesTheWindowOpen(t *testing.T) {
	d := newDesk(t)
	d.write(".hearth/config.toml", "[terminal]\nshell = '/no/such/shell'\n[colors]\npalette = '#000000 #000000 #000000 #ff00ff'\n")
	d.launch()
	d.see(magenta) // the explanation
	d.write(".hearth/config.toml", "[colors]\nbackground = '#00ff00'\n")
	d.see(0x00ff00)
	d.Key("ctrl+shift+t")
	d.run("true")
}

// A stopped window stands for a slow frame: it gets all of these keys at once.
func TestKeysAfterAShortcutGoWhereItLeads(t *testing.T) {
	d := agentDesk(t)
	server := d.serve(scripted.Say("Seen."))
	d.open()
	d.name("first")
	atOnce := func(press func()) {
		t.Helper()
		for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
			if err := syscall.Kill(d.window.Pid(), signal); err != nil {
				t.Fatal(err)
			}
			if signal == syscall.SIGSTOP {
				press()
			}
		}
	}
	d.Key("ctrl+shift+u")
	d.awaitTitle("Chat")
	atOnce(func() {
		d.Key("ctrl+shift+p")
		d.Type("new tab\n")
		d.Type("touch second\n")
		d.Key("ctrl+Prior")
		d.Type("a question\n")
		d.Key("ctrl+Prior")
		d.Type("echo $me >first\n")
	})
	d.awaitFile("first", "first\n")
	xvfb.Wait(t, "the new tab's command and the question", func() bool { return d.exists("second") && len(server.Requests()) > 0 })
	if sent := server.Requests()[0].Body; !strings.Contains(sent, `a question"`) || strings.Contains(sent, "new tab") {
		t.Errorf("the model got %s", sent)
	}
}

func TestDoctorKnowsThatThisBuildIsPatched(t *testing.T) {
	output, _ := newHome(t).command("doctor").Output() // its status depends on the computer
	if !strings.Contains(string(output), "ok    build     with Hearth's patches") {
		t.Errorf("doctor says:\n%s", output)
	}
}
