package index

// Terms returns the words of a text as they are indexed.
func Terms(text string) (terms []string) {
	words(text, func(word string) { terms = append(terms, stem(word)) })
	return terms
}
