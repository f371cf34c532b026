package skills

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hearth/knowledge/internal/usertext"
)

const (
	bestMatches = 2
	// One tag makes a match, and so do three significant words of the description.
	tagScore = 3
)

// common words tell nothing about a skill. Those under four letters are left out anyway.
var common = words(`about after also asks been before being best could does each file files from have help helps into just like make
	more most need needs only other should skill some such than that their them then there these they this tool used user users uses using
	want wants what when where which while will with work working would your`)

// Request is the text that skills are matched against.
type Request struct {
	Text string
	// Subject is what Text is about, such as a selection. A match there counts less.
	Subject string
	Target  Target
	// Host is empty for this computer. OtherNames lead to the same machine.
	Host       string
	OtherNames []string
	// All takes every skill of the target, matching or not.
	All bool
}

func (r Request) isOn(host string) bool {
	return usertext.Means(host, r.Host) || usertext.MeansAny(host, r.OtherNames)
}

// Chosen returns the named skills, whatever their target. One that is disabled is an error, as it may never have been read.
func (l *Library) Chosen(names []string) (chosen []Skill, _ error) {
	for _, name := range names {
		switch s, err := l.Find(name); {
		case err != nil:
			return nil, err
		case !s.Enabled:
			return nil, fmt.Errorf("the skill %q is disabled; read it, and enable it under Skills or with `hearth skill enable`", s.Name)
		case index(chosen, s.Name) < 0:
			chosen = append(chosen, s)
		}
	}
	return chosen, nil
}

// Pick returns the host's own skills, and then the two that match best.
func Pick(all []Skill, r Request) (picked []Skill) {
	text, subject, scores := words(r.Text), words(r.Subject), map[string]int{}
	var matches []Skill
	for _, s := range all {
		switch {
		case !s.Enabled || s.Target != Both && s.Target != r.Target:
		case slices.ContainsFunc(s.Hosts, r.isOn):
			picked = append(picked, s)
		default:
			asked, seen := s.score(text), s.score(subject)
			scores[s.Name] = 2*asked + min(seen, 2*tagScore-1)
			if asked >= tagScore || seen >= tagScore || r.All {
				matches = append(matches, s)
			}
		}
	}
	// At a tie, the user's own come first.
	slices.SortStableFunc(matches, func(a, b Skill) int { return cmp.Or(scores[b.Name]-scores[a.Name], b.Saved.Compare(a.Saved)) })
	if !r.All {
		matches = matches[:min(bestMatches, len(matches))]
	}
	return append(picked, matches...)
}

func (s Skill) score(text string) (score int) {
	tags := s.Tags
	if len(tags) == 0 {
		tags = []string{s.Name}
	}
	for _, tag := range tags {
		phrase := words(tag)
		plural := strings.TrimSuffix(phrase, " ") + "s "
		if phrase != " " && (strings.Contains(text, phrase) || len(tag) > 3 && strings.Contains(text, plural)) {
			score += tagScore
		}
	}
	for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(words(s.Description)))) {
		if spaced := " " + word + " "; len(word) > 3 && !strings.Contains(common, spaced) && strings.Contains(text, spaced) {
			score++
		}
	}
	return score
}

// words returns those of text in lower case, with a space on either side of each.
// In a script that joins its words, each character is a word.
func words(text string) string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '+' || r == '#':
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	return " " + strings.Join(append(strings.Fields(spaced.String()), ""), " ")
}
