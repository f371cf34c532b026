//go:build unix

package store

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// With a folder in one of these variables, the test binary is a process that the tests need.
const (
	writerVariable = "STORE_TEST_WRITER"
	fillerVariable = "STORE_TEST_FILLER"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		writeUntilKilled(dir)
	} else if dir := os.Getenv(fillerVariable); dir != "" {
		fillTheDisk(dir)
		return
	}
	os.Exit(m.Run())
}

// valueOf is large enough that Pebble flushes and compacts during a test.
func valueOf(key string) string { return strings.Repeat(key, 100) }

// writeUntilKilled prints each key that is acknowledged, and now and then leaves in good order.
func writeUntilKilled(dir string) {
	for s, i := New(dir), 1; ; i++ {
		key := fmt.Sprintf("%d-%d/%d", os.Getpid(), time.Now().UnixNano(), i)
		ok(s.Batch(put("a/"+key, valueOf(key)), put("b/"+key, "twin")))
		fmt.Println(key)
		if i%20 == 0 {
			ok(s.Close())
			s = New(dir)
		}
	}
}

func TestAcknowledgedWritesOutliveKills(t *testing.T) {
	const writers, killsOfEach = 8, 25
	dir := t.TempDir()
	acknowledged := make([][]string, writers)
	var all sync.WaitGroup
	for w := range writers {
		all.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(w)))
			for range killsOfEach {
				cmd := exec.CommandContext(t.Context(), must(os.Executable()))
				cmd.Env, cmd.Stderr = append(os.Environ(), writerVariable+"="+dir), os.Stderr
				lines := bufio.NewScanner(must(cmd.StdoutPipe()))
				ok(cmd.Start())
				// With none to wait for, the kill meets it as it starts, creates the store or takes over.
				for n := random.IntN(4) * 8; n > 0 && lines.Scan(); n-- {
					acknowledged[w] = append(acknowledged[w], lines.Text())
				}
				time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
				ok(cmd.Process.Kill())
				for lines.Scan() {
					acknowledged[w] = append(acknowledged[w], lines.Text())
				}
				_ = cmd.Wait()
				if cmd.ProcessState.Exited() {
					t.Error("a writer failed by itself")
					return
				}
			}
		})
	}
	all.Wait()
	s := open(t, dir)
	for _, keys := range acknowledged {
		for _, key := range keys {
			if value, err := s.Get("a/" + key); string(value) != valueOf(key) {
				t.Fatalf("%s is lost: %v", key, err)
			}
		}
	}
	if first, second := len(must(s.Scan("a/"))), len(must(s.Scan("b/"))); first != second || first < 1000 {
		t.Errorf("%d batches have their first half, and %d their second", first, second)
	}
}

func TestARealFullDiskLosesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		return // only Linux can make a small disk without privileges
	}
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "bwrap", "--dev-bind", "/", "/",
		"--size", fmt.Sprint(12<<20), "--tmpfs", dir, must(os.Executable()))
	cmd.Env = append(os.Environ(), fillerVariable+"="+dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// fillTheDisk lets another program take all the room, then the store itself, and then one write that is too large.
func fillTheDisk(dir string) {
	s, written, ballast := New(filepath.Join(dir, "data")), map[string]string{}, filepath.Join(dir, "ballast")
	write := func(size int) error {
		value := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{byte(len(written))}).Read(value) // what does not compress
		key := fmt.Sprint(len(written))
		err := s.Batch(put(key, string(value)))
		if err == nil {
			written[key] = string(value)
		} else if !strings.Contains(err.Error(), "space") {
			panic(err)
		}
		return err
	}
	reopenAndCheck := func() {
		ok(s.Close())
		s = New(s.dir)
		for key, value := range written {
			if string(must(s.Get(key))) != value {
				panic(key + " has changed")
			}
		}
	}
	ok(write(1000))
	if os.WriteFile(ballast, make([]byte, 20<<20), 0o600) == nil || write(1000) == nil {
		panic("the disk is not full")
	}
	reopenAndCheck()
	ok(os.Truncate(ballast, 4<<20))
	if write(6<<20) == nil {
		panic("a write was taken that leaves no room to flush it")
	}
	for err := write(1000); err == nil; {
		err = write(50_000)
	}
	reopenAndCheck()
	ok(errors.Join(os.Remove(ballast), write(1000)))
	reopenAndCheck()
}
