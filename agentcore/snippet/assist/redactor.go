package assist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hearth/inference/mask"
)

var errMask = errors.New("the model wrote *** or a garbled stand-in where a secret may have been, " +
	"so its change is not offered; try again, or select a part without the secret")

// redactor replaces secrets with unique placeholders before a model sees them, and restores them in what it writes. With
// *** alone, the secrets could not be told apart.
type redactor struct {
	word    string // the placeholders' word, which does not occur in the user's text
	secrets []string
	count   int
}

func newRedactor(texts ...string) *redactor {
	v := &redactor{word: "SECRET_"}
	for all := strings.ToUpper(strings.Join(texts, "\n")); strings.Contains(all, v.word); {
		v.word = "HIDDEN_" + v.word
	}
	return v
}

func (r *redactor) placeholder(i int) string { return fmt.Sprintf("<%s%d>", r.word, i+1) }

// redact returns text without its secrets, and the new positions of from and to. Secrets are found in the whole text, and
// the range grows to include one that it would cut.
func (r *redactor) redact(masker *mask.Masker, text string, from, to int) (_ string, _, _ int) {
	var met []int
	redacted := masker.Swap(text, func(secret string) string {
		i := slices.Index(r.secrets, secret)
		if i < 0 {
			i, r.secrets = len(r.secrets), append(r.secrets, secret)
		}
		met = append(met, i)
		return r.placeholder(i)
	})
	r.count += len(met)
	at := 0
	for _, i := range met {
		at += strings.Index(redacted[at:], r.placeholder(i))
		was, is, caret := len(r.secrets[i]), len(r.placeholder(i)), from == to
		if to > at {
			to = max(to-was, at) + is
		}
		switch {
		case caret:
			from = to
		case from >= at+was:
			from += is - was
		default:
			from = min(from, at)
		}
		at += is
	}
	return redacted, from, to
}

func (r *redactor) replace(text string, with func(secret string) string) string {
	var pairs []string
	for i, secret := range r.secrets {
		pairs = append(pairs, r.placeholder(i), with(secret))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func (r *redactor) restore(text string) string {
	return r.replace(text, func(secret string) string { return secret })
}

// prose is for words about the text, which may be kept as a description.
func (r *redactor) prose(text string) string {
	return r.replace(text, func(string) string { return mask.Placeholder })
}

// check refuses to replace was with written if a mask could end up where a secret was. Both texts are redacted. masked
// means that the gateway hid further secrets, which cannot be restored.
func (r *redactor) check(was, written string, masked bool) error {
	switch {
	case len(r.secrets) > 0 && strings.Contains(strings.ToUpper(r.prose(written)), r.word):
		return errMask
	case was == "":
		return nil // nothing is replaced
	case strings.Count(written, mask.Placeholder) > strings.Count(was, mask.Placeholder):
		return errMask
	}
	for i := range r.secrets {
		masked = masked || strings.Count(written, r.placeholder(i)) < strings.Count(was, r.placeholder(i))
	}
	// The model may have removed a *** of the original text and added another.
	for line := range strings.Lines(written) {
		if masked && strings.Contains(line, mask.Placeholder) && !strings.Contains(was, strings.TrimSpace(line)) {
			return errMask
		}
	}
	return nil
}
