package chat

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearth/internal/bom"
	"hearth/internal/system"
	"hearth/internal/text"
	"hearth/knowledge"
	"hearth/sessions/hosts"
	"hearth/sessions/runner"
)

// FileName returns the name in a selection that looks like one file's, as ls prints it.
func FileName(selection string) (name string, ok bool) {
	const longest = 1024
	name = strings.TrimSuffix(strings.TrimSpace(selection), "*")
	switch {
	case len(name) > 2 && strings.ContainsAny(name[:1], `'"`) && name[0] == name[len(name)-1]:
		name = name[1 : len(name)-1]
	case strings.Contains(strings.ReplaceAll(name, `\ `, ""), " "):
		return "", false
	default:
		name = strings.ReplaceAll(name, `\ `, " ")
	}
	return name, name != "" && len(name) <= longest && !strings.ContainsFunc(name, unicode.IsControl) && !strings.HasSuffix(name, "/")
}

// ReadFile returns a text file as an attachment, or says why it cannot be one.
// name is relative to dir, on host or else on this computer, and room is in characters.
func (s Store) ReadFile(ctx context.Context, host *hosts.Target, dir, name string, room int) (Attachment, error) {
	var machine runner.Runner = runner.Local{}
	if host != nil {
		conn, err := s.Core.Hosts.Connect(ctx, *host)
		if err != nil {
			return Attachment{}, err
		}
		defer conn.Release()
		machine = conn.Runner()
	}
	full := name
	if !system.IsAbs(name) && !strings.HasPrefix(name, "~/") {
		full = path.Join(dir, name)
		if dir == "" {
			return Attachment{}, errors.New("the pane's folder is not known")
		}
	}
	if rest, ok := strings.CutPrefix(full, "~/"); ok {
		full = inHome(host, rest)
	}
	content, err := readText(ctx, machine, full, room)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("there is no such file in %s", text.Line(dir))
	case errors.Is(err, fs.ErrPermission):
		err = errors.New("you may not read it")
	case errors.Is(err, runner.ErrTooLarge), err == nil && utf8.RuneCountInString(content) > room:
		err = fmt.Errorf("it is over the %d characters that the profile's input limit leaves", room)
	case err == nil && (!utf8.ValidString(content) || strings.ContainsRune(content, 0)):
		err = errors.New("it is not UTF-8 text")
	}
	return Attachment{Name: name, File: true, Text: content}, err
}

// maxDocument is the size of the largest document that is attached, in bytes.
const maxDocument = 50 << 20

// readText returns a file as it is, or the text of a document such as a PDF.
func readText(ctx context.Context, machine runner.Runner, name string, room int) (string, error) {
	if !knowledge.IsDocument(name) && !strings.EqualFold(path.Ext(name), ".ipynb") {
		data, err := machine.ReadFile(ctx, name, int64(room)*utf8.UTFMax)
		return bom.Trim(string(data)), err
	}
	data, err := machine.ReadFile(ctx, name, maxDocument)
	if err != nil {
		return "", err
	}
	return knowledge.Condense(ctx, name, data, "", math.MaxInt)
}

// inHome returns the path of a file in the home folder, where a host's relative paths start.
func inHome(host *hosts.Target, name string) string {
	if home, err := os.UserHomeDir(); host == nil && err == nil {
		return filepath.Join(home, name)
	}
	return "./" + name
}

// Room returns how many characters of attachments the chat's profile takes in addition to others.
func (c *Chat) Room(others []Attachment) (int, error) {
	target, err := c.Target()
	if err != nil {
		return 0, err
	}
	room, err := c.chats.Core.Gateway.InputLimit(target.Profile)
	for _, a := range others {
		room -= utf8.RuneCountInString(a.Text)
	}
	return max(room, 0), err
}

// Recent returns the end of a pane's output, as much as a summary of it takes.
func Recent(output string) string {
	const kept = 16_384
	runes := []rune(strings.Trim(output[max(0, len(output)-kept*utf8.UTFMax):], "\n"))
	if len(runes) <= kept {
		return string(runes)
	}
	// Start at a line boundary, since half a secret is not recognised.
	end := string(runes[len(runes)-kept:])
	if _, rest, ok := strings.Cut(end, "\n"); ok && rest != "" {
		return rest
	}
	return end
}
