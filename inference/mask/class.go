package mask

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	joiner // _ -
	dot
	sign  // + / =
	blank // space, tab
	eol
	other

	letter    = lower | upper
	alnum     = letter | digit
	base64URL = alnum | joiner
	base64Std = alnum | sign
	nameByte  = alnum | joiner | dot
	opaque    = nameByte | sign
	visible   = opaque | other
)

var classes = func() (table [256]class) {
	for c := range table {
		table[c] = other
	}
	for kind, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		joiner: "_-", dot: ".", sign: "+/=", blank: " \t", eol: "\r\n\x00",
	} {
		for _, c := range []byte(members) {
			table[c] = kind
		}
	}
	return table
}()

func is(c byte, set class) bool { return classes[c]&set != 0 }

// skip returns the end of the run of set that starts at i.
func skip(s string, i int, set class) int {
	for i < len(s) && is(s[i], set) {
		i++
	}
	return i
}

// lookBehind bounds every backward search, which keeps the scan linear.
const lookBehind = 96

// skipBack returns the start of the run of set that ends at i.
func skipBack(s string, i int, set class) int {
	for limit := max(0, i-lookBehind); i > limit && is(s[i-1], set); {
		i--
	}
	return i
}

// byteAt returns s[i], or a line break if i is outside s, because the edges of a text count as line ends.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

// near returns at most n bytes of s from i.
func near(s string, i, n int) string { return s[i:min(len(s), i+n)] }

// oneOf is for short sets, where a loop is faster than a call.
func oneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// looksRandom tells a generated string from words by how often it changes
// between digits, capitals and small letters.
func looksRandom(s string) bool { return classChanges(near(s, 0, 64)) >= 3 }

func classChanges(s string) (changes int) {
	for i := 1; i < len(s); i++ {
		if is(s[i-1], alnum) && is(s[i], alnum) && classes[s[i-1]] != classes[s[i]] {
			changes++
		}
	}
	return changes
}
