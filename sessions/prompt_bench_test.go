package sessions

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
	"hearth/vt"
)

// BenchmarkPrompt gives the time from Enter to the next prompt, with and without the integration.
func BenchmarkPrompt(b *testing.B) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		for _, integrated := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/local/integrated=%t", name, integrated), func(b *testing.B) {
				timePrompts(b, startWith(b, Spec{Program: []string{name}, ScriptDir: scriptDir(b, integrated)}))
			})
			b.Run(fmt.Sprintf("%s/50ms/integrated=%t", name, integrated), func(b *testing.B) {
				server := sshd.Start(b, sshd.Options{Shell: name})
				u := connectWith(b, server, scriptDir(b, integrated))
				u.seePrompt()
				server.Proxy.Delay(50 * time.Millisecond)
				timePrompts(b, u)
			})
		}
	}
}

func scriptDir(b *testing.B, integrated bool) string {
	if !integrated {
		return ""
	}
	return b.TempDir()
}

func timePrompts(b *testing.B, u *user) {
	u.seePrompt()
	for n := 0; b.Loop(); n++ {
		word := fmt.Sprint("n", n, "n")
		b.StopTimer()
		u.keys("echo " + word)
		u.see(word)
		b.StartTimer()
		u.keys("\r")
		for shown := false; !shown; time.Sleep(50 * time.Microsecond) {
			u.With(func(term *vt.Terminal) {
				shown = strings.HasSuffix(term.BeforeCursor(), u.prompt+" ")
			})
		}
	}
}
