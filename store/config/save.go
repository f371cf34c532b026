package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/google/renameio/v2/maybe"
)

// Save writes one setting to the file and leaves every other line as it is.
// A file that does not load is not touched.
func (s Source) Save(key, value string) error {
	key = strings.ToLower(key)
	text, err := readText(s.Path)
	var want Config
	if err == nil {
		want, _, err = parse(text)
	}
	if err != nil {
		return fmt.Errorf("mend %s first: %w", s.Path, err)
	}
	if err := want.Set(key, value); err != nil {
		return err
	}
	literal, err := want.literal(key, value)
	if err != nil {
		return err
	}
	text = scanDocument(text).with(key, literal)
	if got, _, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s cannot be changed in the form that its section has; edit %s yourself", key, s.Path)
	}
	path := s.target()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return maybe.WriteFile(path, []byte(text), 0o600)
}

// target follows a link, as config.toml often is one into a dotfiles folder.
func (s Source) target() string {
	if path, err := filepath.EvalSymlinks(s.Path); err == nil {
		return path
	}
	return s.Path
}

func (c *Config) literal(key, value string) (string, error) {
	if setting, ok := c.find(key); ok {
		value = setting.Value.String()
		switch setting.Value.(type) {
		case Switch, Count, Number:
			return value, nil
		}
	}
	quoted, err := toml.Marshal(value)
	return string(quoted), err
}
