//go:build linux

package replace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary play another Hearth process.
func TestMain(m *testing.M) {
	name := os.Getenv("REPLACE_TEST_FILE")
	switch os.Getenv("REPLACE_TEST_ROLE") {
	case "append":
		if err := Update(name, func() ([]byte, error) { return []byte(read(name) + "x"), nil }); err != nil {
			panic(err)
		}
	case "draft":
		_ = WriteStream(name, stallingReader{}, Options{Overwrite: true})
	case "lock":
		_ = Update(name, func() ([]byte, error) { stall(); return nil, nil })
	default:
		os.Exit(m.Run())
	}
}

func stall() {
	fmt.Println("stalled")
	time.Sleep(time.Minute)
}

type stallingReader struct{}

func (stallingReader) Read([]byte) (int, error) {
	stall()
	return 0, io.ErrUnexpectedEOF
}

func process(t *testing.T, role, name string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "REPLACE_TEST_ROLE="+role, "REPLACE_TEST_FILE="+name)
	return cmd
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

func newFile(t *testing.T) string {
	name := filepath.Join(t.TempDir(), "f")
	check(t, os.WriteFile(name, []byte("old text"), 0o600))
	return name
}

func siblings(name string) []string {
	names, _ := Local{}.Names(filepath.Dir(name))
	return slices.Sorted(slices.Values(names))
}

func TestUpdatesOfManyProcessesAllHold(t *testing.T) {
	const writers = 20
	name := filepath.Join(t.TempDir(), "f")
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			if output, err := process(t, "append", name).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	running.Wait()
	if got := read(name); len(got) != writers || len(siblings(name)) != 1 {
		t.Errorf("it holds %q, in %q", got, siblings(name))
	}
}

func TestOnlyWhatADeadProcessLeftIsCleared(t *testing.T) {
	for _, role := range []string{"draft", "lock"} {
		name := newFile(t)
		users := []string{".hearth-1-aaaaaaaa-1-aaaaaaaa-aaaaaaaa-aaaaaaaa.part", ".hearth-notes", "video.part"}
		for _, user := range users {
			check(t, os.WriteFile(filepath.Join(filepath.Dir(name), user), nil, 0o600))
		}
		other := process(t, role, name)
		output, err := other.StdoutPipe()
		check(t, errors.Join(err, other.Start()))
		_, err = bufio.NewReader(output).ReadString('\n')
		check(t, err)

		check(t, WriteFile(name+"2", nil, Options{}))
		if len(siblings(name)) != len(users)+3 {
			t.Errorf("beside a live %s: %q", role, siblings(name))
		}
		check(t, other.Process.Kill())
		_ = other.Wait()
		check(t, Edit(t.Context(), Local{}, name, []byte("new"), Expect("old text", false)))
		if want := []string{users[0], users[1], "f", "f2", users[2]}; !slices.Equal(siblings(name), want) {
			t.Errorf("after a killed %s: %q", role, siblings(name))
		}
	}
}

func TestAnotherComputersDraftIsGivenADay(t *testing.T) {
	name := newFile(t)
	for age, stays := range map[time.Duration]bool{time.Hour: true, 25 * time.Hour: false} {
		made := time.Now().Add(-age)
		draft := folderOf(name) + temporary{made: made, computer: "other", pid: 1 << 30, target: "x", suffix: draftSuffix}.name()
		check(t, errors.Join(os.WriteFile(draft, nil, 0o600), os.Chtimes(draft, made, made)))
		check(t, WriteFile(name, nil, Options{Overwrite: true}))
		if _, err := os.Stat(draft); (err == nil) != stays {
			t.Errorf("after %v: %v", age, err)
		}
	}
}

// failingDisk writes in place, and stops the first writes to the file "f" after three bytes.
type failingDisk struct {
	Local
	failures *int
}

func (failingDisk) CopyAttributes(File, string) bool { return false }

func (d failingDisk) CopyContent(from, to string) error {
	if filepath.Base(to) != "f" || *d.failures == 0 {
		return d.Local.CopyContent(from, to)
	}
	*d.failures--
	return errors.Join(os.WriteFile(to, []byte(read(from)[:3]), 0), syscall.ENOSPC)
}

func TestAFailedWriteInPlaceIsReversed(t *testing.T) {
	name := newFile(t)
	err := Edit(t.Context(), failingDisk{failures: new(1)}, name, []byte("new text"), Precondition{})
	if !errors.Is(err, syscall.ENOSPC) || read(name) != "old text" || len(siblings(name)) != 1 {
		t.Errorf("%v: it holds %q, in %q", err, read(name), siblings(name))
	}
}

func TestTheOnlyWholeCopyIsNeverCleared(t *testing.T) {
	for _, repaired := range []bool{false, true} {
		name := newFile(t)
		err := Edit(t.Context(), failingDisk{failures: new(2)}, name, []byte("new text"), Precondition{})
		if torn, ok := errors.AsType[*TornError](err); !ok || read(torn.Saved) != "old text" {
			t.Fatalf("got %v", err)
		}
		if repaired {
			check(t, os.WriteFile(name, []byte("old text"), 0))
		}
		check(t, WriteFile(name+"2", nil, Options{}))
		saved, _ := filepath.Glob(name + ".saved-*")
		if repaired && len(siblings(name)) != 2 || !repaired && (len(saved) != 1 || read(saved[0]) != "old text") {
			t.Errorf("repaired %v: %q", repaired, siblings(name))
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAChangeDuringTheWriteStands(t *testing.T) {
	name := newFile(t)
	meddler := readerFunc(func([]byte) (int, error) {
		check(t, os.WriteFile(name, []byte("theirs"), 0))
		return 0, io.EOF
	})
	if err := WriteStream(name, meddler, Options{Overwrite: true}); err == nil || !strings.Contains(err.Error(), "changed it meanwhile") {
		t.Errorf("got %v", err)
	}
	if err := WriteFile(name, nil, Options{}); !errors.Is(err, fs.ErrExist) || read(name) != "theirs" {
		t.Errorf("%v: it holds %q", err, read(name))
	}
}
