package workflow

import (
	"fmt"
	"regexp"
	"strings"

	"hearth/agentcore"
	"hearth/inference/mask"
)

// leak says where a script has a secret, or a mask in place of one, or returns "". Three asterisks count as a mask where a
// secret would be. If the work had a secret, they count everywhere but in a banner.
func leak(masker *mask.Masker, l Language, script string, hadSecret bool) string {
	if line, kind := masker.First(script); line > 0 {
		return fmt.Sprintf("line %d holds what looks like a secret (%s)", line, kind)
	}
	stars, marks := regexp.MustCompile(`(^|[^*])\*\*\*([^*]|$)`), regexp.MustCompile(`(?i)<(secret(_\d+)?|hidden)>`)
	banner := regexp.MustCompile(`(["'#]|(?i:echo|rem)) ?\*\*\* [^*]+ \*\*\*`)
	for i, line := range strings.Split(script, "\n") {
		comment := strings.HasPrefix(strings.TrimSpace(line), l.dialect().mark)
		if mask.HasPlaceholder(line) || hadSecret && stars.MatchString(banner.ReplaceAllString(line, "")) ||
			!comment && marks.MatchString(line) {
			return fmt.Sprintf("line %d has a mark in place of a secret", i+1)
		}
	}
	return ""
}

// Clean returns an error if a script, which the user may have edited, holds a secret or a mark for one.
func Clean(core *agentcore.Core, l Language, script string) error {
	masker, err := core.Gateway.Masker()
	if err != nil {
		return err
	}
	if found := leak(masker, l, script, false); found != "" {
		return fmt.Errorf("%s; read it from an environment variable instead", found)
	}
	return nil
}
