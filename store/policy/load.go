package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"hearth/internal/bom"
)

// ExtraVariable names a further file, which can only add to the system's restrictions.
const ExtraVariable = "HEARTH_POLICY"

const maxFileSize = 256 << 10

var (
	atStart  = sync.OnceValue(func() Policy { return find(SystemFile(), os.Getenv(ExtraVariable)) })
	narrowed atomic.Pointer[Policy]
)

// InForce returns the policy of this process. Only the first call reads files.
func InForce() Policy {
	if p := narrowed.Load(); p != nil {
		return *p
	}
	return atStart()
}

// Narrow adds further's restrictions to those in force, until undo is called.
func Narrow(further Policy) (undo func()) {
	both := InForce().And(further)
	before := narrowed.Swap(&both)
	return func() { narrowed.Store(before) }
}

func find(system, extra string) (p Policy) {
	// Only a file that is surely absent means no policy: not a dangling link, nor an unreadable folder.
	if _, err := os.Lstat(system); !errors.Is(err, fs.ErrNotExist) {
		p = Read(system)
	}
	if extra != "" {
		p = p.And(Read(extra))
	}
	return p
}

// Read returns what the file says, or a policy whose Err says why it cannot.
func Read(path string) (p Policy) {
	text, err := readText(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		p.Err = cause.Err
	} else if p.Err = err; err == nil {
		p = Parse(text)
	}
	p.Files = []string{path}
	if p.Err != nil {
		p.Err = fmt.Errorf("%s: %w", path, p.Err)
	}
	return p
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := bom.ReadAll(file, maxFileSize)
	if len(text) > maxFileSize {
		return "", fmt.Errorf("the file is over %d KiB", maxFileSize>>10)
	}
	return string(text), err
}
