package mask

import (
	"slices"
	"strings"
	"sync"
)

// Known is a set of secrets that are masked by value, wherever they occur. A conversation holds one, and
// gives it to everything that sends or stores its text. It lives in memory only.
//
// The zero value is an empty set, and a nil one can be read. It is safe for concurrent use.
type Known struct {
	mu        sync.RWMutex
	passwords []string
	index     index
	cache     batchCache
}

// NewKnown returns a set that holds the passwords.
func NewKnown(passwords ...string) *Known {
	k := new(Known)
	k.AddPasswords(passwords...)
	return k
}

// AddPasswords adds what the user typed for a login or for sudo. These are masked however short or ordinary they are.
func (k *Known) AddPasswords(passwords ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, password := range passwords {
		if password == "" || slices.Contains(k.passwords, password) {
			continue
		}
		k.passwords = append(k.passwords, password)
		k.index.add(password, anywhere)
		k.addForms(password)
	}
}

// Add adds secrets that are kept somewhere, such as the vault's. It skips those that are too short or
// too ordinary to be told from other text, such as "postgres".
func (k *Known) Add(secrets ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, secret := range secrets {
		k.add(secret, maxDecodings)
	}
}

// Learn adds the secrets that are recognised in text. Call it before a text is cut, since a cut can separate a secret
// from the context that identifies it.
func (k *Known) Learn(text string) {
	plain, _ := plainText(text)
	k.learn(plain, find(plain))
}

// Len grows whenever the set does.
func (k *Known) Len() int {
	if k == nil {
		return 0
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	return len(k.passwords) + len(k.index.values)
}

// HidePasswords masks only what AddPasswords was given. It is for the screen and for a local model, which may see the rest.
func (k *Known) HidePasswords(text string) string {
	if k == nil {
		return text
	}
	// Masking a password of a few letters would garble the text, and the pattern of masks would reveal the password.
	const shortest = 4
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, password := range k.passwords {
		if len(password) >= shortest {
			text = strings.ReplaceAll(text, password, Placeholder)
		}
	}
	return text
}

// learn adds the values at spans.
func (k *Known) learn(s string, spans []span) {
	if len(spans) == 0 {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, hit := range spans {
		if value := hit.in(s); canMaskByValue(s, hit) {
			k.add(value, maxDecodings)
			// Where a value may fill its line, the words after the first may not be part of it.
			if first, _, cut := strings.Cut(value, " "); cut && looksLikePassword(first) {
				k.add(first, maxDecodings)
			}
		}
	}
}

// canMaskByValue reports whether a match is certain enough to be masked everywhere by value. It rejects likely wrong
// guesses: the name of a variable, a piece of code, and a word after a blank.
func canMaskByValue(s string, hit span) bool {
	value := hit.in(s)
	if len(value) < 64 && strings.ContainsAny(value, "()[]{}") && !looksGenerated(value) || namesASecret(value) {
		return false
	}
	name := strings.TrimLeft(value, "&*$")
	if skip(name, 0, letter|dot|joiner) < len(name) || strings.Contains(name, "-") || looksGenerated(name) {
		return true
	}
	inYAML := strings.HasSuffix(s[:hit.start], ": ") && skip(value, 0, lower) == len(value) && is(byteAt(s, hit.end), eol)
	return !is(byteAt(s, hit.start-1), blank) && name == value || inYAML
}

// maxDecodings is how many encodings of a secret are undone, as for a key inside a kubeconfig.
const maxDecodings = 2

func (k *Known) add(secret string, decodings int) {
	secret = strings.TrimSpace(secret)
	if k.index.full() || k.index.has(secret) {
		return
	}
	if lines := strings.ReplaceAll(secret, `\n`, "\n"); strings.Contains(secret, "\n") || len(secret) > 128 && lines != secret {
		k.addLines(lines)
		return
	}
	where := reachOf(secret)
	if where == nowhere {
		return
	}
	secret = strings.Clone(secret) // or the set would keep the whole text alive
	k.index.add(secret, where)
	k.addForms(secret)
	for _, piece := range pieces(secret) {
		k.index.add(piece, anywhere)
	}
	if decodings > 0 {
		for _, decoded := range decodedForms(secret) {
			k.add(decoded, decodings-1)
		}
	}
}

// addLines adds a secret of several lines, such as a private key, so that each line is masked alone too.
func (k *Known) addLines(secret string) {
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		line = strings.TrimLeft(line[skipBack(line, len(line), opaque):], "+-") // without what grep or a diff put before it
		if len(line) >= 8 && looksGenerated(line) {
			k.index.add(strings.Clone(line), anywhere)
		}
	}
}

func (k *Known) addForms(secret string) {
	if len(secret) < minKnown || len(secret) > maxKnown {
		return
	}
	for _, form := range encodedForms(secret) {
		if form != secret {
			k.index.add(form, anywhere)
		}
	}
}

// appendMatches appends every place in s where a secret of the set occurs.
func (k *Known) appendMatches(spans []span, s string) []span {
	if k == nil {
		return spans
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	for _, password := range k.passwords {
		if len(password) < minKnown {
			spans = appendWords(spans, s, password)
		}
	}
	return k.index.appendMatches(spans, s)
}

func appendWords(spans []span, s, word string) []span {
	for from := 0; ; {
		i := strings.Index(s[from:], word)
		if i < 0 {
			return spans
		}
		hit := span{from + i, from + i + len(word)}
		if hit.isWord(s) {
			spans = append(spans, hit)
		}
		from = hit.end
	}
}
