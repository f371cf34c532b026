package ssh

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
)

// BenchmarkBesideOpenSSH times the transport alone, login included. HEARTH_BENCH_MB sets the size.
func BenchmarkBesideOpenSSH(b *testing.B) {
	size := int64(128)
	_, _ = fmt.Sscan(os.Getenv("HEARTH_BENCH_MB"), &size) // unset keeps the default
	size <<= 20
	s := sshd.Start(b, sshd.Options{Shell: "dash"})
	file := filepath.Join(s.Home, "file")
	write(b, file, "")
	check(b, os.Truncate(file, size))
	openSSH := func(input string, argv ...string) {
		cmd := exec.Command(argv[0], append([]string{"-F", s.ConfigFile, "-oKexAlgorithms=curve25519-sha256"}, argv[1:]...)...)
		cmd.Stdin = strings.NewReader(input)
		check(b, cmd.Run())
	}
	for _, job := range []struct {
		name   string
		ours   func(*Conn)
		theirs func()
	}{
		{"terminal", func(c *Conn) {
			must(io.Copy(io.Discard, must(c.Shell(b.Context(), Size{Cols: 80, Rows: 24}, nil, "cat file"))))
		}, func() { openSSH("", "ssh", "-tt", s.Alias, "cat file") }},
		{"download", func(c *Conn) {
			local := must(os.Create(file + ".copy"))
			must(must(must(c.SFTP(b.Context())).Open(file)).WriteTo(local))
			check(b, local.Close())
		}, func() { openSSH("get "+file+" "+file+".copy", "sftp", "-b-", s.Alias) }},
		{"upload", func(c *Conn) {
			local := must(os.Open(file))
			must(must(must(c.SFTP(b.Context())).Create(file + ".copy")).ReadFrom(local))
			check(b, local.Close())
		}, func() { openSSH("put "+file+" "+file+".copy", "sftp", "-b-", s.Alias) }},
	} {
		for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
			b.Run(fmt.Sprint(job.name, "/", delay), func(b *testing.B) {
				s.Proxy.Delay(delay)
				var ours, theirs time.Duration
				timed := func(total *time.Duration, work func()) {
					check(b, os.RemoveAll(file+".copy"))
					start := time.Now()
					work()
					*total += time.Since(start)
				}
				for b.Loop() {
					timed(&ours, func() { job.ours(open(b, settings(b, s), nil)) })
					timed(&theirs, job.theirs)
				}
				b.ReportMetric(float64(size*int64(b.N))/1e6/ours.Seconds(), "MB/s")
				b.ReportMetric(theirs.Seconds()/ours.Seconds(), "×OpenSSH")
			})
		}
	}
}
