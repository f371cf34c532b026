package mask

import (
	"strings"
	"sync"
)

// filter rejects most of a text quickly, so that the recognisers see little of it. It works on codes of five bits: one
// for both cases of a letter, one for all digits, and zero for any other byte.
type filter struct {
	bytes [256]byteInfo
	// trigrams is set for the last three codes of each entry of grams.
	trigrams [trigramMask + 1]uint8
	// grams has a bit for the hash of four codes that lie in a stem, or that start a keyword or a token.
	grams [1 << gramBits / 64]uint64
	// stems has, by three codes, the place in stemList of the stem that starts with them, from 1.
	stems    [trigramMask + 1]uint8
	stemList []string
	// keywords has a bit for the hash of each keyword's first part.
	keywords [1 << gramBits / 64]uint64
}

type byteInfo struct {
	code   uint8
	inWord uint8 // all ones for a letter or a digit
	sign   uint8 // set for the punctuation at which a recogniser starts
	_      uint8
}

const (
	trigramMask = 1<<15 - 1
	gramBits    = 17
	digitCode   = 27
	signs       = "\\\n:@${*|-<"
)

var filters = sync.OnceValue(newFilter)

func hashOf(codes uint32) uint32 { return codes * 0x9E3779B1 >> (32 - gramBits) }

func setBit(bits *[1 << gramBits / 64]uint64, i uint32) { bits[i/64] |= 1 << (i % 64) }

func hasBit(bits *[1 << gramBits / 64]uint64, i uint32) bool { return bits[i/64]&(1<<(i%64)) != 0 }

// encode returns the codes of the last six bytes of text.
func (f *filter) encode(text string) (codes uint32) {
	for i := range len(text) {
		codes = codes<<5 | uint32(f.bytes[text[i]].code)
	}
	return codes
}

func newFilter() *filter {
	f := &filter{stemList: strings.Fields(stems)}
	for c := range byte(128) {
		switch {
		case is(c, letter):
			f.bytes[c] = byteInfo{code: c & 31, inWord: 0xff}
		case is(c, digit):
			f.bytes[c] = byteInfo{code: digitCode, inWord: 0xff}
		case oneOf(c, signs):
			f.bytes[c].sign = 1
		}
	}
	addGram := func(codes uint32) {
		setBit(&f.grams, hashOf(codes<<12))
		f.trigrams[codes&trigramMask] = 1
	}
	for i, stem := range f.stemList {
		f.stems[f.encode(stem[:3])] = uint8(i + 1)
		for before := range uint32(digitCode + 1) {
			if len(stem) == 3 {
				addGram(before<<15 | f.encode(stem))
			}
		}
		addGram(f.encode(near(stem, 0, 4)))
	}
	for before := range uint32(digitCode + 1) {
		addGram(before<<15 | f.encode("pw "))
		addGram(before<<15 | f.encode("pw1"))
	}
	addStart := func(word string) { addGram(f.encode((word + " ")[:3])) }
	addKeyword := func(name string) {
		addStart(name)
		setBit(&f.keywords, hashOf(f.encode(name[:skip(name, 0, alnum)])))
	}
	for name := range keywords() {
		addKeyword(name)
	}
	for name := range clients() {
		addKeyword(name)
	}
	addStart("eyJ")
	for _, format := range formats {
		for prefix := range strings.FieldsSeq(format.prefixes) {
			addStart(prefix)
		}
	}
	return f
}

// next returns the first place from i on that a recogniser may want: a sign, or the start of a word.
func (f *filter) next(s string, i int) int {
	from := i
	var state progress
	for ; ; i++ {
		i, state = f.advance(s, i, state)
		if i == len(s) {
			return i
		}
		switch {
		case state.length == minEncodedWord, hasBit(&f.grams, hashOf(state.codes<<12)):
			return f.wordStart(s, from, i)
		case f.bytes[s[i]].sign != 0 && startsSomething(s, i):
			return i
		}
	}
}

type progress struct {
	codes  uint32 // of the last bytes
	length uint8  // of the word so far
}

// advance is the loop that sees every byte. It has no branch that depends on where words end, which is what makes it fast.
func (f *filter) advance(s string, i int, p progress) (int, progress) {
	for ; uint(i) < uint(len(s)); i++ {
		b := &f.bytes[s[i]]
		p.codes = p.codes<<5 | uint32(b.code)
		p.length = (p.length + 1) & b.inWord
		if f.trigrams[p.codes&trigramMask]|b.sign != 0 || p.length == minEncodedWord {
			break
		}
	}
	return i, p
}

// wordStart returns the start of the word that the four codes up to i begin in, but nothing before from.
func (f *filter) wordStart(s string, from, i int) int {
	i = max(from, i-2)
	for i > from && f.bytes[s[i]].code != 0 && f.bytes[s[i-1]].code != 0 {
		i--
	}
	return i
}

// startsSomething skips the colons of a time and the dashes of a date, so that the recognisers do not see them.
func startsSomething(s string, i int) bool {
	switch s[i] {
	case ':':
		return i+1 < len(s) && (s[i+1] == '/' || s[i+1] == 'A')
	case '<':
		return strings.HasPrefix(s[i:], "<<<") && byteAt(s, i+3) != '<'
	case '-':
		return i == 0 || !is(s[i-1], alnum)
	}
	return true
}

// look returns the end of the word at i, whether it holds a stem, and whether it may be a keyword.
func (f *filter) look(s string, i int) (end int, hasStem, mayBeKeyword bool) {
	var codes uint32
	for end = i; end < len(s) && f.bytes[s[end]].code != 0; end++ {
		codes = codes<<5 | uint32(f.bytes[s[end]].code)
		if n := f.stems[codes&trigramMask]; n != 0 && !hasStem {
			hasStem = startsWithAny(s[end-2:], f.stemList[n-1])
		}
	}
	hasStem = hasStem || endsWithAny(s[i:max(i, skipBack(s, end, digit))], "pw")
	return end, hasStem, hasBit(&f.keywords, hashOf(codes))
}
