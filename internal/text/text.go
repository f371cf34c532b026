// Package text makes what commands and models print bounded, and safe to show.
package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"hearth/internal/sanitize"
)

// A string sequence without its terminator ends with the line, so that it cannot swallow the rest.
var escape = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\a\x1b\n]*(\a|\x1b\\)?|[ -/]*[0-~])`)

// A NUL separates names, as in /proc/1/cmdline.
var separators = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\x00", " ")

// Clean returns prose or output without escape sequences, control characters and invalid bytes.
func Clean(s string) string {
	s = strings.ToValidUTF8(sanitize.Unpadded(s), "\ufffd")
	if strings.Contains(s, "\x1b") {
		s = escape.ReplaceAllString(s, "")
	}
	// Replace copies even a text that has none, and piped input can be 256 MiB.
	if strings.Contains(s, "\r") || strings.Contains(s, "\x00") || strings.Contains(s, "\u2028") || strings.Contains(s, "\u2029") {
		s = separators.Replace(s)
	}
	return sanitize.Strip(s)
}

// Line is Clean, on one line of bounded length.
func Line(s string) string {
	const longest = 600
	s = strings.Join(strings.Fields(Clean(s)), " ")
	if len(s) > longest {
		return strings.ToValidUTF8(s[:longest], "") + "…"
	}
	return s
}

// Visible is for text that the user approves: nothing is dropped, and what could not be seen is spelled out.
func Visible(s string) string { return sanitize.Exact(s) }

var gapMark = regexp.MustCompile(`\n\[… (\d{1,15}) bytes left out …\]\n`)

func gap(bytes int64) string { return fmt.Sprintf("\n[… %d bytes left out …]\n", bytes) }

// Clip keeps the start and the end of s within limit bytes, or within 64 if limit is smaller.
func Clip(s string, limit int) string {
	limit = max(limit, 64)
	if len(s) <= limit {
		return s
	}
	half := (limit - 48) / 2
	head, tail := wholeHead(s[:half]), wholeTail(s[len(s)-half:])
	middle := s[len(head) : len(s)-len(tail)]
	left := int64(len(middle))
	if mark := gapMark.FindStringSubmatch(middle); mark != nil { // s was clipped before
		earlier, _ := strconv.ParseInt(mark[1], 10, 64)
		left += earlier - int64(len(mark[0]))
	}
	return head + gap(left) + tail
}

// wholeHead ends s at a line, or else at a word: half a secret is no longer recognised and masked.
func wholeHead(s string) string {
	for _, separator := range []byte{'\n', ' '} {
		if i := strings.LastIndexByte(s, separator); i > len(s)/2 {
			return s[:i]
		}
	}
	return s[:len(s)-partialRune(s)]
}

func wholeTail(s string) string {
	for _, separator := range []byte{'\n', ' '} {
		if i := strings.IndexByte(s, separator); i >= 0 && i < len(s)/2 {
			return s[i+1:]
		}
	}
	for i := 0; i < utf8.UTFMax-1 && s != "" && !utf8.RuneStart(s[0]); i++ {
		s = s[1:]
	}
	return s
}

// partialRune is the length of an unfinished character at the end of s.
func partialRune(s string) int {
	for n := 1; n < utf8.UTFMax && n <= len(s); n++ {
		if end := s[len(s)-n:]; utf8.RuneStart(end[0]) {
			if utf8.FullRuneInString(end) {
				break
			}
			return n
		}
	}
	return 0
}

// BeforeGap returns s up to where Clip or a Capture left something out.
func BeforeGap(s string) string {
	if at := gapMark.FindStringIndex(s); at != nil {
		return s[:at[0]+1]
	}
	return s
}

// Lines applies Line to the items, and returns the first that are not empty.
func Lines(items []string, most int) []string {
	safe := []string{}
	for _, item := range items {
		item = Line(item)
		if item != "" && len(safe) < most {
			safe = append(safe, item)
		}
	}
	return safe
}
