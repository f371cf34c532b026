//go:build patched && soak && linux

package gui

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/internal/testkit/xvfb"
	"hearth/store/config"
)

var soakFor = flag.Duration("soak", time.Hour, "how long TestSoak goes on")

// With an ssh config in this variable, the test binary is the window, since only that can count its goroutines.
const soakedVariable = "HEARTH_TEST_SOAKED"

// vitals are the window's, at rest.
type vitals struct{ heapKB, residentKB, goroutines, descriptors int }

func TestSoak(t *testing.T) {
	if sshConfig := os.Getenv(soakedVariable); sshConfig != "" {
		beSoaked(t, sshConfig)
		return
	}
	const tabs, panesInATab = 6, 5
	d, server := agentDesk(t), sshd.Start(t, sshd.Options{})
	model := d.serve()
	self, _ := os.Executable() // if it is unknown, starting it fails
	cmd := exec.Command(self, "-test.run=^TestSoak$", "-test.timeout=0")
	cmd.Dir, cmd.Env = d.home, slices.Concat(d.env, []string{soakedVariable + "=" + server.ConfigFile, builtProgram + "=" + program})
	cmd.Env = append(cmd.Env, "GODEBUG="+os.Getenv("GODEBUG"))
	d.window = d.Run(cmd)
	t.Cleanup(func() {
		if t.Failed() {
			d.keepShot("")
			_ = syscall.Kill(d.window.Pid(), syscall.SIGQUIT) // it prints its goroutines, unless it has ended
			xvfb.Wait(t, "the window to end", d.window.Exited)
			t.Log(d.window.Output())
		}
	})
	reach := func(tab int) {
		if tab < tabs/2 {
			d.reachRemote(server)
		} else {
			d.run("true")
		}
	}
	for tab := range tabs {
		if tab >= tabs/2 {
			d.Key("ctrl+shift+t")
		} else if tab > 0 {
			d.Key("ctrl+alt+shift+t")
		}
		// Two columns of two, and a whole one, which ends up active. It is tall enough for the agent and for another split.
		for _, keys := range [panesInATab - 1][]string{
			{"ctrl+shift+d"}, {"ctrl+shift+e"}, {"alt+shift+Left", "ctrl+shift+d"}, {"ctrl+shift+e"},
		} {
			reach(tab)
			d.Key(keys...)
		}
		reach(tab)
		d.Key("alt+shift+Left")
		reach(tab)
	}

	var laps []vitals
	for start := time.Now(); time.Since(start) < *soakFor; {
		for tab := range tabs {
			d.Key(fmt.Sprint("ctrl+alt+", tab+1))
			reach(tab)
			d.Key("ctrl+shift+b")
			d.Type(`seq -f $'\e[33m%g\e[m a line of a flood' 50000` + "\n")
			d.Key("ctrl+shift+b")
			d.window.Resize(900+tab*20, 600+tab*10)
			reach(tab)
			answer := fmt.Sprintf("Lap %d, tab %d.", len(laps), tab)
			model.Add(proposes("ls -la /"), answers(answer))
			d.Key("ctrl+shift+z")
			reach(tab)
			time.Sleep(time.Second)      // for the prompt
			d.Type("agent --new look\n") // one conversation would keep all its turns
			d.seeResult(answer)
			d.Key("ctrl+shift+z", "ctrl+shift+e")
			reach(tab)
			d.Type("exit\n")
			time.Sleep(time.Second)
		}
		server.Proxy.Cut()
		time.Sleep(time.Second)
		for tab := range tabs / 2 { // Enter ends the pause, which grows for a link that keeps dropping
			d.Key(fmt.Sprint("ctrl+alt+", tab+1), "ctrl+shift+b", "Return", "ctrl+shift+b")
			reach(tab)
		}
		time.Sleep(5 * time.Second)
		laps = append(laps, d.vitals(len(laps)))
		t.Logf("%5.0f s: %+v", time.Since(start).Seconds(), laps[len(laps)-1])
	}

	// The first third fills the scrollback and the caches. The least of each later third is free of passing work.
	least := func(laps []vitals, of func(vitals) int) int {
		return of(slices.MinFunc(laps, func(a, b vitals) int { return of(a) - of(b) }))
	}
	for name, of := range map[string]func(vitals) int{
		"heap": func(v vitals) int { return v.heapKB }, "resident memory": func(v vitals) int { return v.residentKB },
		"goroutines": func(v vitals) int { return v.goroutines }, "descriptors": func(v vitals) int { return v.descriptors },
	} {
		if middle, last := least(laps[len(laps)/3:len(laps)*2/3], of), least(laps[len(laps)*2/3:], of); last > middle+middle/50 {
			t.Errorf("%s grew from %d to %d", name, middle, last)
		}
	}
}

// vitals also leaves a screenshot and a heap profile of the lap, if HEARTH_TEST_SHOTS names a folder.
func (d *desk) vitals(lap int) (v vitals) {
	d.keepShot("-lap")
	_ = os.Remove(filepath.Join(d.home, "vitals")) // the first time there is none
	if err := syscall.Kill(d.window.Pid(), syscall.SIGUSR1); err != nil {
		d.t.Fatal(err)
	}
	xvfb.Wait(d.t, "the vitals", func() bool {
		_, err := fmt.Sscanln(d.read("vitals"), &v.heapKB, &v.residentKB, &v.goroutines, &v.descriptors)
		return err == nil
	})
	if dir := os.Getenv("HEARTH_TEST_SHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint("heap-", lap, ".prof")), []byte(d.read("heap")), 0o600); err != nil {
			d.t.Error(err)
		}
	}
	return v
}

func beSoaked(t *testing.T, sshConfig string) {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	go func() {
		for range asked {
			runtime.GC()
			debug.FreeOSMemory()
			var memory runtime.MemStats
			var profile strings.Builder
			var size, pages int
			runtime.ReadMemStats(&memory)
			// Whatever fails here leaves the test without vitals, and so fails it.
			statm, _ := os.ReadFile("/proc/self/statm")
			open, _ := os.ReadDir("/proc/self/fd")
			if _, err := fmt.Sscan(string(statm), &size, &pages); err == nil && pprof.WriteHeapProfile(&profile) == nil {
				_ = os.WriteFile("heap", []byte(profile.String()), 0o600)
				_ = os.WriteFile("vitals",
					fmt.Appendln(nil, memory.HeapAlloc>>10, pages*os.Getpagesize()>>10, runtime.NumGoroutine(), len(open)), 0o600)
			}
		}
	}()
	dirs := config.DirsUnder(os.Getenv("HEARTH_HOME"))
	source := config.Source{Path: dirs.File()}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	if _, err := Run(ctx, Options{Dirs: dirs, Source: source, Settings: source.Load(), Host: "box", SSHConfig: sshConfig}); err != nil {
		t.Fatal(err)
	}
}
