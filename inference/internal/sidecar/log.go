package sidecar

import (
	"bytes"
	"os"
	"strings"
	"unicode"
)

const (
	maxLog    = 1 << 20
	tailLines = 12
	tailWidth = 300
)

// logFile starts over when it is full. It is not safe for concurrent use.
type logFile struct {
	file *os.File
	size int64
	// threadDied is signalled when a Python thread dies, which leaves its process running.
	threadDied chan struct{}
}

func createLog(path string) (*logFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return &logFile{file: file, threadDied: make(chan struct{}, 1)}, err
}

// Write never fails, since a full disk should not stop the model.
func (l *logFile) Write(p []byte) (int, error) {
	if l.size > maxLog && l.file.Truncate(0) == nil {
		l.size = 0
	}
	n, _ := l.file.WriteAt(p, l.size)
	if len(l.threadDied) == 0 && bytes.Contains(p, []byte("Exception in thread")) {
		l.threadDied <- struct{}{}
	}
	l.size += int64(n)
	return len(p), nil
}

// logTail returns the end of the log, ready to follow an error's text.
func logTail(path string) string {
	text, err := os.ReadFile(path)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if err != nil || len(lines) == 0 {
		return ""
	}
	tail := "\nThe end of its log (" + path + "):"
	for _, line := range lines[max(0, len(lines)-tailLines):] {
		tail += "\n  " + strings.Map(printable, line[:min(len(line), tailWidth)])
	}
	return tail
}

func printable(r rune) rune {
	if !unicode.IsPrint(r) {
		return ' '
	}
	return r
}
