package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"hearth/internal/bom"
)

// SyntaxError says why a file of JSON, YAML or TOML, a shell script or an nginx configuration does not parse. It is nil for any other.
func SyntaxError(name, content string) error {
	content = bom.Trim(content)
	const largest = 64 << 10 // a parser's depth is bounded only by the size
	if len(content) > largest {
		return nil
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		err := json.Unmarshal([]byte(content), new(json.RawMessage))
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("as JSON, line %d: %w", 1+strings.Count(content[:max(broken.Offset-1, 0)], "\n"), err)
		}
	case ".yaml", ".yml":
		if err := yaml.Unmarshal([]byte(content), new(yaml.Node)); err != nil && !isTemplate(content) {
			return fmt.Errorf("as YAML, which must be indented with spaces: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
	case ".toml":
		if _, err := toml.Decode(content, new(struct{})); err != nil && !isTemplate(content) {
			return fmt.Errorf("as TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
		}
	case ".conf":
		if !isTemplate(content) {
			return nginxError(content)
		}
	case ".sh", ".bash":
		if _, err := syntax.NewParser().Parse(strings.NewReader(content), ""); err != nil {
			return fmt.Errorf("as a bash script, at %w", err)
		}
	}
	return nil
}

// isTemplate reports whether a text seems to be for Helm, Jinja or the like, and so parses only once that has run.
func isTemplate(content string) bool {
	return strings.Contains(content, "{{") || strings.Contains(content, "{%") || strings.Contains(content, "<%")
}
