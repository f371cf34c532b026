package index

import (
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// joining is how a script sets its words apart. Where spaces do not, a text is indexed in
// pieces of a few characters, which needs no dictionary and finds a word inside a longer run.
type joining int

const (
	spaced joining = iota
	// ideographic is Chinese and Japanese: pairs, and each ideograph.
	ideographic
	// hangul puts particles and endings on its words: pairs, and the first syllable, which may be the word.
	hangul
	// syllabic is Thai and its neighbours, without spaces, and the scripts of South India, with long endings: pairs.
	syllabic
	// affixed is Arabic and Hebrew, which join articles and prepositions to a word: triples, without the optional vowel marks.
	affixed
)

func joiningOf(r rune) joining {
	const longVowel = 'ー'
	switch {
	case r < 0x590 || !unicode.IsLetter(r):
		return spaced
	case r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo, unicode.Yi):
		return ideographic
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Ethiopic):
		return affixed
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tai_Tham, unicode.Tai_Le, unicode.New_Tai_Lue,
		unicode.Tai_Viet, unicode.Javanese, unicode.Balinese, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam):
		return syllabic
	}
	return spaced
}

// pieces yields the terms of a run of letters. A letter counts as one with its marks.
func (j joining) pieces(run string, yield func(string)) {
	run = norm.NFC.String(run) // which makes syllables of Hangul's letters again
	size := 2
	if j == affixed {
		size = 3
	}
	var bounds []int
	for at, r := range run {
		if !unicode.IsMark(r) {
			bounds = append(bounds, at)
		}
	}
	count := len(bounds)
	bounds = append(bounds, len(run))
	if count < size {
		yield(run)
		return
	}
	for i := range count {
		letter := run[bounds[i]:bounds[i+1]]
		if j == hangul && i == 0 || j == ideographic && unicode.Is(unicode.Han, []rune(letter)[0]) {
			yield(letter)
		}
		if i+size <= count {
			yield(run[bounds[i]:bounds[i+size]])
		}
	}
}
