package replace

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A temporary file is called .hearth-TIME-COMPUTER-PID-TARGET-RANDOM-CHECK and one of the suffixes. COMPUTER and TARGET
// are digests of names. CHECK is a digest of all before it, so that no user's file is taken for one of these.
const (
	prefix      = ".hearth-"
	draftSuffix = ".part"
	savedSuffix = ".old"
	lockSuffix  = ".lock"
)

// We cannot ask whether a process on another computer still runs, so its files count as abandoned after these times.
const (
	lockLifetime  = 10 * time.Minute
	draftLifetime = 24 * time.Hour
)

// inUse has the names of the temporary files that this process is working with.
var inUse sync.Map

func hold(name string)    { inUse.Store(path.Base(name), true) }
func release(name string) { inUse.Delete(path.Base(name)) }

// thisComputer names the set of processes whose IDs we can look up. A container has its own.
var thisComputer = sync.OnceValue(func() string {
	// Each of these is missing on some systems.
	host, _ := os.Hostname()
	machine, _ := os.ReadFile("/etc/machine-id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return digest(host + string(machine) + namespace)
})

func digest(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

// temporary is the parsed name of a temporary file.
type temporary struct {
	made     time.Time
	computer string
	pid      int
	target   string
	suffix   string
}

func (t temporary) name() string {
	random := strings.ToLower(rand.Text()[:8])
	stem := fmt.Sprintf("%s%d-%s-%d-%s-%s", prefix, t.made.UnixMilli(), t.computer, t.pid, t.target, random)
	return stem + "-" + digest(stem) + t.suffix
}

func parseTemporary(name string) (temporary, bool) {
	suffix := path.Ext(name)
	if !strings.HasPrefix(name, prefix) || suffix != draftSuffix && suffix != savedSuffix && suffix != lockSuffix {
		return temporary{}, false
	}
	fields := strings.Split(strings.TrimSuffix(name, suffix), "-")
	if len(fields) != 7 || fields[6] != digest(strings.Join(fields[:6], "-")) {
		return temporary{}, false
	}
	made, timeErr := strconv.ParseInt(fields[1], 10, 64)
	pid, pidErr := strconv.Atoi(fields[3])
	t := temporary{made: time.UnixMilli(made), computer: fields[2], pid: pid, target: fields[4], suffix: suffix}
	return t, timeErr == nil && pidErr == nil
}

func savedName(draft string) string { return strings.TrimSuffix(draft, draftSuffix) + savedSuffix }

// reserve returns a new name for a temporary file, which counts as in use until it is discarded or forgotten.
func (w *Writer) reserve(folder, target, suffix string) string {
	t := temporary{made: time.Now(), computer: thisComputer(), pid: os.Getpid(), target: digest(path.Base(target)), suffix: suffix}
	name := folder + t.name()
	hold(name)
	w.temporaries.Store(name, true)
	return name
}

func (w *Writer) forget(name string) {
	w.temporaries.Delete(name)
	release(name)
}

func (w *Writer) discard(name string) {
	if _, ours := w.temporaries.Load(name); !ours && path.Ext(name) != savedSuffix {
		return
	}
	// Where it may not be removed, it could not be made either.
	if err := w.system().Remove(name); err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		w.temporaries.Delete(name)
	}
	release(name)
}

// Leftovers returns the paths of the drafts that are still being written, or could not be removed.
func (w *Writer) Leftovers() []string {
	var names []string
	for name := range w.temporaries.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	return names
}

// Discard removes one of the Leftovers, after its job was cancelled.
func (w *Writer) Discard(leftover string) { w.discard(leftover) }

func (w *Writer) sweepOnce(folder, target string) {
	once, _ := w.swept.LoadOrStore(folder, new(sync.Once))
	once.(*sync.Once).Do(func() { w.sweep(folder, target) })
}

func (w *Writer) markSwept(folder string) {
	once, _ := w.swept.LoadOrStore(folder, new(sync.Once))
	once.(*sync.Once).Do(func() {})
}

// sweep clears a folder of abandoned temporary files, as far as it can. It returns the live locks on target.
func (w *Writer) sweep(folder, target string) (locks []string) {
	names, _ := w.system().Names(folder + ".") // a folder may be writable but not readable
	// A saved copy sorts before its draft, which it is compared with.
	slices.Sort(names)
	for _, name := range names {
		t, ok := parseTemporary(name)
		switch {
		case !ok:
		case !w.abandoned(folder, name, t):
			if t.suffix == lockSuffix && t.target == digest(path.Base(target)) {
				locks = append(locks, name)
			}
		case t.suffix == savedSuffix:
			w.settleSaved(folder+name, findTarget(t, target, folder, names))
		default:
			_ = w.system().Remove(folder + name) // it may be another user's, or gone already
		}
	}
	return locks
}

func (w *Writer) abandoned(folder, name string, t temporary) bool {
	here := t.computer == thisComputer()
	switch {
	case here && t.pid == os.Getpid():
		_, used := inUse.Load(name)
		return !used
	case here && !running(t.pid):
		return true
	case t.suffix == lockSuffix:
		return time.Since(t.made) > lockLifetime
	case time.Since(t.made) < draftLifetime:
		return false
	}
	// A very long transfer keeps its draft fresh.
	file, err := w.system().Resolve(folder + name)
	return err == nil && time.Since(file.Modified) > draftLifetime
}

// findTarget returns the path of the file that t belongs to, or "".
func findTarget(t temporary, current, folder string, names []string) string {
	if digest(path.Base(current)) == t.target {
		return current
	}
	for _, name := range names {
		if digest(name) == t.target {
			return folder + name
		}
	}
	return ""
}

// settleSaved deals with the copy that a killed write in place left. If the file is whole, as it was before or as it
// was meant to be, the copy is deleted. Otherwise it may be the only whole version, and gets a name that the user will
// see.
func (w *Writer) settleSaved(saved, target string) {
	if target == "" {
		return
	}
	draft := strings.TrimSuffix(saved, savedSuffix) + draftSuffix
	if w.sameFiles(target, saved) || w.sameFiles(target, draft) {
		_ = w.system().Remove(saved) // as in sweep
		return
	}
	stamp := time.Now().Format("20060102-150405")
	_ = w.system().RenameNew(saved, folderOf(saved)+path.Base(target)+".saved-"+stamp) // else it stays as it is
}

func (w *Writer) sameFiles(a, b string) bool {
	var sums [2][]byte
	for i, name := range []string{a, b} {
		// Opening a pipe would block.
		if file, err := w.system().Resolve(name); err != nil || !file.Mode.IsRegular() {
			return false
		}
		sum, err := w.checksum(name)
		if err != nil {
			return false
		}
		sums[i] = sum
	}
	return bytes.Equal(sums[0], sums[1])
}

func (w *Writer) checksum(name string) ([]byte, error) {
	file, err := w.system().Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
