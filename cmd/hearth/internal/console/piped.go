package console

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"hearth/internal/ask"
	"hearth/internal/bom"
	"hearth/store/vault"
)

const (
	// maxPiped bounds input that is read whole, so that an endless pipe is refused.
	maxPiped = 256 << 20
	// maxPipedInMemory is how much of it is held in memory before its end is known.
	maxPipedInMemory = 16 << 20
)

// ReadPiped reads all of in as text. UTF-16 is decoded, since the masker would not find secrets in it.
func ReadPiped(in io.Reader) (string, error) {
	decoded := io.LimitReader(bom.NewReader(in), maxPiped+1)
	start, err := io.ReadAll(io.LimitReader(decoded, maxPipedInMemory))
	if err != nil {
		return "", fmt.Errorf("cannot read standard input: %w", err)
	}
	if len(start) < maxPipedInMemory {
		return string(start), nil
	}
	rest, err := newSpool(decoded)
	if err != nil {
		return "", fmt.Errorf("cannot hold standard input (%w); narrow it with tail or grep, or set TMPDIR", err)
	}
	defer rest.close()
	size := len(start) + int(rest.size)
	if size > maxPiped {
		return "", fmt.Errorf("standard input is over the limit of %d MiB; narrow it with tail or grep", maxPiped>>20)
	}
	var text strings.Builder
	text.Grow(size)
	text.Write(start)
	_, err = io.Copy(&text, rest.reader())
	return text.String(), err
}

// spool is a temporary file. Input may hold secrets, so it is encrypted under a key that is only in memory.
type spool struct {
	file  *os.File
	size  int64
	block cipher.Block
}

func newSpool(content io.Reader) (*spool, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "hearth-input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // so that a kill leaves nothing; Windows refuses, and close tries again
	s := &spool{file: file, block: block}
	if s.size, err = io.Copy(cipher.StreamWriter{S: s.keyStream(), W: file}, content); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// keyStream can start at zero, since the key encrypts one text only.
func (s *spool) keyStream() cipher.Stream { return cipher.NewCTR(s.block, make([]byte, aes.BlockSize)) }

func (s *spool) reader() io.Reader {
	return cipher.StreamReader{S: s.keyStream(), R: io.NewSectionReader(s.file, 0, s.size)}
}

func (s *spool) close() {
	s.file.Close()
	_ = os.Remove(s.file.Name()) // it is gone already, except on Windows
}

// AskOrReadSecret asks for a secret if in is a terminal, and otherwise reads it from in.
func AskOrReadSecret(ctx context.Context, in io.Reader, title string) (string, error) {
	if IsTerminal(in) {
		typed, err := ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Secret, Title: title})
		return typed.Text, err
	}
	piped, err := bom.ReadAll(in, vault.MaxSecret)
	return string(piped), err
}

// OpenInput opens a file, or for - standard input.
func OpenInput(cmd *cobra.Command, name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(name)
}

// ReadKey returns an API key, typed at the terminal or piped in.
func ReadKey(cmd *cobra.Command, whose string) (key string, err error) {
	typed, err := AskOrReadSecret(cmd.Context(), cmd.InOrStdin(), "API key for "+whose)
	if words := strings.Fields(typed); err == nil && len(words) == 1 {
		return words[0], nil
	}
	return "", cmp.Or(err, errors.New("give the key alone, as one word"))
}
