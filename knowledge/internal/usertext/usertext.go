// Package usertext cleans and checks the text of skills and rules, that users write for a model.
package usertext

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hearth/inference/mask"
	"hearth/internal/bom"
	"hearth/internal/sanitize"
	"hearth/sessions/sshconfig"
)

// ThisComputer stands for the local connection wherever a host is named.
const ThisComputer = "this computer"

// Masking returns a masker with the user's own pattern.
type Masking func() (*mask.Masker, error)

// Refuse returns an error if text holds a secret. The error names only its line and kind.
func (m Masking) Refuse(what, text string) error {
	masker, err := m()
	if err != nil {
		return err
	}
	if line, kind := masker.First(text); line > 0 {
		return fmt.Errorf("line %d of %s holds what may be a %s; take it out, or name where it is kept", line, what, kind)
	}
	return nil
}

// Decode returns a file's text, tidied.
func Decode(data []byte) (string, error) {
	data, err := bom.Decode(data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("it is not UTF-8 text; save it as that")
	}
	return Tidy(string(data)), nil
}

// Tidy gives text plain line ends, and takes out what the user could not see but a model would read.
func Tidy(text string) string {
	return strings.Map(func(r rune) rune {
		const tags = 0xE0000 // from here on, letters and selectors that have no glyph
		invisible := !unicode.Is(unicode.Join_Control, r) && unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
		if invisible || r >= tags && r < tags+0x1000 {
			return -1
		}
		return r
	}, sanitize.Strip(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(sanitize.StripEscapes(text))))
}

// Line is Tidy, on one line.
func Line(text string) string { return strings.Join(strings.Fields(Tidy(text)), " ") }

// Means reports whether name stands for host, which is empty for this computer. "web" also means "root@web:2222".
func Means(name, host string) bool {
	if host == "" {
		return strings.EqualFold(name, ThisComputer)
	}
	typed, err := sshconfig.ParseTarget(host)
	return strings.EqualFold(name, host) || err == nil && strings.EqualFold(name, typed.Host)
}

// MeansAny is Means for a host with several names.
func MeansAny(name string, hostNames []string) bool {
	return slices.ContainsFunc(hostNames, func(host string) bool { return Means(name, host) })
}
