package mask

import (
	"sort"
	"strings"

	"hearth/internal/sanitize"
)

// cut records that a number of bytes were removed from the text just before offset at of the plain text.
type cut struct{ at, removed int }

type cuts []cut

func (c cuts) original(offset int) int {
	if i := sort.Search(len(c), func(i int) bool { return c[i].at > offset }); i > 0 {
		return offset + c[i-1].removed
	}
	return offset
}

// plainText drops what is between the letters of a secret: the sequences that colour a text, which grep
// and others put inside a match, and the zero bytes of UTF-16. Strings such as a link's address stay, to be searched.
func plainText(text string) (string, cuts) {
	if !strings.Contains(text, "\x1b") && !strings.Contains(text, "\x00") {
		return text, nil
	}
	var plain strings.Builder
	plain.Grow(len(text))
	var all cuts
	kept := 0
	for i := 0; i < len(text); i++ {
		n := 0
		switch {
		case text[i] == 0x1b:
			n = escapeLength(text[i:])
		case text[i] == 0 && sanitize.PadsUTF16(text, i):
			n = 1
		}
		if n > 0 {
			plain.WriteString(text[kept:i])
			kept = i + n
			all = append(all, cut{plain.Len(), kept - plain.Len()})
			i = kept - 1
		}
	}
	plain.WriteString(text[kept:])
	return plain.String(), all
}

// escapeLength measures the control sequence or choice of character set that s starts with.
func escapeLength(s string) int {
	switch byteAt(s, 1) {
	case '[':
		n := 2
		for n < len(s) && (is(s[n], digit) || s[n] == ';' || s[n] == ':' || s[n] == '?') {
			n++
		}
		if is(byteAt(s, n), letter) {
			n++
		}
		return n
	case '(', ')':
		return min(3, len(s))
	}
	return 0
}
