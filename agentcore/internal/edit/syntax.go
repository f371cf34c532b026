package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// SyntaxError says why a JSON file or a shell script does not parse. It is nil for any other kind of file.
func SyntaxError(name, content string) error {
	content = strings.TrimPrefix(content, "\ufeff")
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		err := json.Unmarshal([]byte(content), new(json.RawMessage))
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("as JSON, line %d: %w", 1+strings.Count(content[:max(broken.Offset-1, 0)], "\n"), err)
		}
	case ".sh", ".bash":
		const largest = 64 << 10 // the parser's depth is bounded only by the size
		if len(content) > largest {
			return nil
		}
		if _, err := syntax.NewParser().Parse(strings.NewReader(content), ""); err != nil {
			return fmt.Errorf("as a bash script, at %w", err)
		}
	}
	return nil
}
