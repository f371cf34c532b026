package sanitize

import "strings"

// PadsUTF16 reports whether the zero byte at i is half of a UTF-16 character, and does not separate names
// as in /proc/1/cmdline. It goes by the bytes nearby, since one command's output can hold both.
func PadsUTF16(s string, i int) bool {
	const enough = 4
	padded := func(at int) bool { return at > 0 && at < len(s) && s[at] == 0 && s[at-1] != 0 }
	count := 1
	for at := i - 2; count < enough && padded(at); at -= 2 {
		count++
	}
	for at := i + 2; count < enough && padded(at); at += 2 {
		count++
	}
	return count == enough
}

var byteOrderMarks = strings.NewReplacer("\xff\xfe", "", "\xfe\xff", "")

// Unpadded makes the ASCII in UTF-16 output readable, and so its secrets recognisable. Other text stays as it is.
func Unpadded(s string) string {
	if !strings.Contains(s, "\x00") {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for i := range len(s) {
		if s[i] != 0 || !PadsUTF16(s, i) {
			b.WriteByte(s[i])
		}
	}
	if b.Len() == len(s) {
		return s
	}
	return byteOrderMarks.Replace(b.String())
}
