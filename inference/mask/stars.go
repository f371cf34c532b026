package mask

import "strings"

// dummySecret is a value that is recognised as a secret wherever one could be.
const dummySecret = "x7Kq2mZp9wT4vB8nR3"

// HasPlaceholder reports whether text that a person wrote or kept has a Placeholder where a secret would be. The stars of a
// banner, as in echo "*** done ***" or a row of them, do not count.
func HasPlaceholder(text string) bool {
	for line := range strings.Lines(text) {
		var filled strings.Builder
		opened, stars := false, false
		for i := 0; i < len(line); {
			end := i + len(line[i:]) - len(strings.TrimLeft(line[i:], "*"))
			if end-i != len(Placeholder) {
				end = max(end, i+1)
				filled.WriteString(line[i:end])
			} else {
				// What is left of a token or an option, as in ghp_*** or -p***, is right before.
				glued := is(byteAt(line, i-1), alnum|joiner) && byteAt(line, i-2) != '\\'
				if glued && !opened {
					return true
				}
				opened, stars = !opened, true
				filled.WriteString(dummySecret)
			}
			i = end
		}
		if stars && masksDummy(filled.String()) {
			return true
		}
	}
	return false
}

func masksDummy(line string) bool {
	for _, s := range find(line) {
		if strings.Contains(line[s.start:s.end], dummySecret) {
			return true
		}
	}
	return false
}
