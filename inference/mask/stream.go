package mask

import "strings"

// Stream masks a text that comes in pieces, each of whole lines and free of escape sequences. A secret is masked also
// if the context that identifies it was in an earlier piece.
type Stream struct {
	Masker *Masker
	before string
}

// Next returns the next piece with its secrets masked.
func (s *Stream) Next(piece string) string {
	whole := s.before + piece
	var spans []span
	for _, hit := range s.Masker.secrets(whole) {
		hit = (span{max(hit.start-len(s.before), 0), hit.end - len(s.before)})
		if hit.found() {
			spans = append(spans, hit)
		}
	}
	keep := 2 << 10
	if tail := whole[max(0, len(whole)-maxKey):]; strings.Contains(tail, "PRIVATE KEY") || strings.Contains(tail, "Private-Lines: ") {
		keep = maxKey
	}
	s.before = strings.Clone(whole[max(0, len(whole)-keep):]) + "\n"
	return s.Masker.replace(piece, piece, nil, spans, func(string) string { return Placeholder })
}
