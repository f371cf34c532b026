//go:build unix

package swarm

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
)

// BenchmarkBesideXargs has the built program and xargs with ssh take turns at one script on 200 connections.
// HEARTH_BENCH_HOSTS sets another number, and HEARTH_BENCH_PROGRAM another program than bin/hearth.
func BenchmarkBesideXargs(b *testing.B) {
	hosts := 200
	_, _ = fmt.Sscan(os.Getenv("HEARTH_BENCH_HOSTS"), &hosts) // unset keeps the default
	program := cmp.Or(os.Getenv("HEARTH_BENCH_PROGRAM"), "../../bin/hearth")
	server := sshd.Start(b, sshd.Options{Shell: "dash"})
	box, err := os.ReadFile(server.ConfigFile)
	must(b, err)
	var config strings.Builder
	direct := server.Client
	direct.Port = server.DirectPort
	config.WriteString(direct.Fleet(b, names(hosts)...))
	// OpenSSH's first choice of key exchange would cost it several times as much.
	fmt.Fprintf(&config, "Host *\n  KexAlgorithms curve25519-sha256\n%s", strings.Replace(string(box), "Host box", "", 1))
	configFile, script := filepath.Join(server.Dir, "fleet"), "uname -sr; df -P /; echo finished"
	must(b, os.WriteFile(configFile, []byte(config.String()), 0o600))

	for _, c := range []struct {
		parallel int
		script   string
	}{{16, script}, {hosts, "sleep 10; " + script}} { // the sleep keeps all connections open together
		b.Run(fmt.Sprint(c.parallel, "AtOnce"), func(b *testing.B) {
			timed := func(total *time.Duration, input string, argv ...string) *syscall.Rusage {
				cmd := exec.Command(argv[0], argv[1:]...)
				cmd.Stdin, cmd.Env = strings.NewReader(input), append(os.Environ(), "HEARTH_HOME="+b.TempDir())
				logins, start := strings.Count(server.Log(), "Accepted publickey"), time.Now()
				out, err := cmd.Output()
				*total += time.Since(start)
				logins = strings.Count(server.Log(), "Accepted publickey") - logins
				if err != nil || logins != hosts || strings.Count(string(out), "finished") != hosts {
					b.Fatalf("%s: %v after %d logins (`make build` makes the program)\n%.2000s", argv[0], err, logins, out)
				}
				return cmd.ProcessState.SysUsage().(*syscall.Rusage)
			}
			var ours, theirs time.Duration
			var peak, cpu float64
			for parallel := fmt.Sprint(c.parallel); b.Loop(); {
				usage := timed(&ours, c.script, program, "swarm", "-F", configFile, "--hosts", strings.Join(names(hosts), ","),
					"--parallel", parallel, "--yes", "--json", "--script", "-")
				peak = max(peak, float64(usage.Maxrss)*map[string]float64{"linux": 1024, "darwin": 1}[runtime.GOOS]/1e6)
				cpu += float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
				timed(&theirs, strings.Join(names(hosts), "\n"), "xargs", "-P", parallel, "-I",
					"HOST", "ssh", "-n", "-F", configFile, "HOST", c.script)
			}
			b.ReportMetric(ours.Seconds()/float64(b.N), "s-hearth")
			b.ReportMetric(theirs.Seconds()/float64(b.N), "s-xargs")
			b.ReportMetric(cpu/float64(b.N), "s-hearth-CPU")
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(0, "ns/op")
		})
	}
}
