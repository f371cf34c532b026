package gather

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"hearth/internal/text"
)

const (
	// maxSubject is how many bytes of a subject count: its start and its end.
	maxSubject = 16 << 10
	// maxClues bounds the searches that a subject costs.
	maxClues     = 4
	maxClueWords = 40
)

// failureWords are words that mark a line as reporting a failure, but say nothing of its cause.
var failureWords = strings.Fields(`alert abort aborted cannot crit critical e emerg err error errors exception fail
	failed failing fails failure
	fatal panic severe unable`)

// causeWords are words that mark such a line too, and are part of the cause.
var causeWords = strings.Fields(`denied refused timeout timed invalid missing expired killed unreachable forbidden unauthorized`)

// noiseWords is what logs and shells put around any message.
var noiseWords = strings.Fields(`info warn warning notice debug trace exit status code bash sh zsh sudo line
	jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun utc`)

// varying matches what differs from one failure to the next: times, addresses, counts and hashes. A status such as 502 is not among it.
var varying = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:\d+(?:[-:./,#T]\d+)+Z?|\d{1,2}|\d{4,}|0x[0-9a-f]+|[0-9a-f]{12,})\b`)
})

// clues returns the queries that find passages about a subject. No passage matches a whole screen of output, so each query
// is one line: those that report a failure, and then the first and the last.
func clues(subject string) []string {
	var failures, others []string
	for line := range strings.Lines(subject) {
		clue, failure := clueIn(line)
		switch {
		case clue == "":
		case failure:
			failures = append(failures, clue)
		default:
			others = append(others, clue)
		}
	}
	var found []string
	for _, clue := range slices.Concat(outerFirst(failures), outerFirst(others)) {
		if len(found) < maxClues && !slices.Contains(found, clue) {
			found = append(found, clue)
		}
	}
	return found
}

// clueIn returns a line's significant words, and whether it reports a failure.
func clueIn(line string) (clue string, failure bool) {
	separates := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && r != '_' }
	var kept []string
	for word := range strings.FieldsFuncSeq(varying().ReplaceAllString(line, " "), separates) {
		lower := strings.ToLower(word)
		alarm := slices.Contains(failureWords, lower)
		isErrorType := strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
		failure = failure || alarm || slices.Contains(causeWords, lower) || isErrorType
		if !alarm && !slices.Contains(noiseWords, lower) && len(kept) < maxClueWords {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " "), failure
}

// outerFirst orders lines from both ends inwards, since a cause usually comes first or last.
func outerFirst(lines []string) (ordered []string) {
	for first, last := 0, len(lines)-1; first <= last; first, last = first+1, last-1 {
		ordered = append(ordered, lines[first], lines[last])
	}
	return ordered
}

// subjectOf returns the part of a query's subject that counts. It is masked first, since a secret is no longer recognised
// once the text is split into words.
func (p *packer) subjectOf(q Query) string {
	if q.Subject == "" {
		return ""
	}
	return p.masker.Text(text.Clip(q.Secrets.HidePasswords(text.Clean(q.Subject)), maxSubject))
}
