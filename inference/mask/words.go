package mask

import (
	"strings"
	"sync"
)

// maxWord is above the length of any word in a table.
const maxWord = 32

// lookUp finds word, in any case, in a table of lower-case words.
func lookUp[T any](table map[string]T, word string) (value T, ok bool) {
	var buf [maxWord]byte
	if len(word) > maxWord {
		return value, false
	}
	for i := range len(word) {
		buf[i] = word[i]
		if is(word[i], upper) {
			buf[i] |= 0x20
		}
	}
	value, ok = table[string(buf[:len(word)])]
	return value, ok
}

// wordSet returns a test for the words of a list, in any case. The table is made at its first use.
func wordSet(list string) func(word string) bool {
	table := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool {
		_, ok := lookUp(table(), word)
		return ok
	}
}

func equalsAny(s string, words ...string) bool {
	for _, word := range words {
		if len(s) == len(word) && (s == "" || s[0]|0x20 == word[0]|0x20) && strings.EqualFold(s, word) {
			return true
		}
	}
	return false
}

// endsWithAny is strings.HasSuffix for several suffixes, in any case.
func endsWithAny(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(s) >= len(suffix) && s[len(s)-1]|0x20 == suffix[len(suffix)-1]|0x20 && strings.EqualFold(s[len(s)-len(suffix):], suffix) {
			return true
		}
	}
	return false
}

func startsWithAny(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) >= len(prefix) && s[0]|0x20 == prefix[0]|0x20 && strings.EqualFold(s[:len(prefix)], prefix) {
			return true
		}
	}
	return false
}

// lastWord splits off the last word of DB_PASSWORD, api-key, clientSecret or TOKEN_2. Digits do not count as words.
func lastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !is(name[end-1], letter) {
		end--
	}
	start := skipBack(name, end, lower)
	if start == end {
		start = skipBack(name, end, upper)
	} else if is(byteAt(name, start-1), upper) {
		start--
	}
	return name[:start], name[start:end]
}
