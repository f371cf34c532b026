package files

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"hearth/internal/testkit/sshd"
)

var (
	megabytes  = flag.Int("megabytes", 100, "the size of BenchmarkLargeFile's file")
	smallFiles = flag.Int("files", 100, "the number of BenchmarkSmallFiles' files")
)

func BenchmarkLargeFile(b *testing.B) {
	source := b.TempDir() + "/large"
	f, err := os.Create(source)
	check(b, err)
	block := noise(1e6)
	for range *megabytes {
		_, err := f.WriteString(block)
		check(b, err)
	}
	check(b, errors.Join(f.Sync(), f.Close()))
	besideOpenSSH(b, source, float64(*megabytes), "MB/s")
}

func BenchmarkSmallFiles(b *testing.B) {
	source := b.TempDir()
	for i := range *smallFiles {
		write(b, fmt.Sprintf("%s/%d/%d", source, i/50, i), noise(4000))
	}
	besideOpenSSH(b, source, float64(*smallFiles), "files/s")
}

// besideOpenSSH times scp -r and a Copy in turn, from before the login, through the same proxy.
func besideOpenSSH(b *testing.B, source string, amount float64, unit string) {
	server := sshd.Start(b, sshd.Options{})
	target := b.TempDir() + "/copy"
	timed := func(run func()) time.Duration {
		start := time.Now()
		run()
		took := time.Since(start)
		check(b, os.RemoveAll(target))
		return took
	}
	for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
		for _, verb := range []string{"put", "get"} {
			b.Run(fmt.Sprintf("%s/delay=%v", verb, delay), func(b *testing.B) {
				server.Proxy.Delay(delay)
				var ours, theirs time.Duration
				for b.Loop() {
					theirs += timed(func() {
						from, to := source, server.Alias+":"+target
						if verb == "get" {
							from, to = server.Alias+":"+source, target
						}
						if output, err := exec.Command("scp", "-qr", "-F", server.ConfigFile, from, to).CombinedOutput(); err != nil {
							b.Fatalf("scp: %v\n%s", err, output)
						}
					})
					ours += timed(func() {
						host, conn := connect(b, server)
						defer conn.Release()
						c := Copy{From: host, To: Local(), Items: []Item{{source, target}}}
						if verb == "put" {
							c.From, c.To = c.To, c.From
						}
						result, err := c.Run(b.Context())
						check(b, errors.Join(append(result.Problems, err)...))
					})
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(amount*float64(b.N)/ours.Seconds(), "hearth-"+unit)
				b.ReportMetric(amount*float64(b.N)/theirs.Seconds(), "openssh-"+unit)
				b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
			})
		}
	}
}
