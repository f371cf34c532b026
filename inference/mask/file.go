package mask

import (
	"strings"

	"hearth/internal/bom"
	"hearth/internal/sanitize"
)

// LearnFile adds the secrets of a file that is kept for secrets. There, more counts as one than in
// other text: a generated value under any name, and a file that is one word.
func (k *Known) LearnFile(name, content string) {
	content = bom.Trim(sanitize.Unpadded(content))
	for _, hit := range find(content) {
		k.Add(content[hit.start:hit.end])
	}
	if words := strings.Fields(content); len(words) == 1 && !strings.ContainsAny(strings.TrimRight(words[0], "="), "=:") {
		k.Add(words[0])
	}
	isEnv := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env")
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		switch {
		case name == ".pgpass":
			k.Add(pgpassPassword(line))
		case isEnv:
			k.Add(generatedValue(line))
		}
	}
}

// pgpassPassword returns the fifth field of host:port:database:user:password.
func pgpassPassword(line string) string {
	fields := 1
	for i := 0; i < len(line) && line[0] != '#'; i++ {
		switch line[i] {
		case '\\':
			i++
		case ':':
			fields++
		}
		if fields == 5 {
			return line[i+1:]
		}
	}
	return ""
}

// generatedValue returns the value of NAME=value if it looks generated, and the name does not say that it is public.
func generatedValue(line string) string {
	name, value, _ := strings.Cut(line, "=")
	for word := range strings.SplitSeq(strings.TrimSpace(name), "_") {
		if equalsAny(word, "id", "public", "host", "name", "bucket", "image", "tag", "version", "commit", "sha", "model", "path", "dir") {
			return ""
		}
	}
	value, _, _ = strings.Cut(value, " #")
	value = strings.Trim(value, ` "'`)
	if len(value) < 12 || strings.ContainsAny(value, " :@") || strings.Count(value, ".") > 1 || classChanges(value) < len(value)/4 {
		return ""
	}
	return value
}
