package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/BurntSushi/toml"

	"hearth/internal/replace"
)

// Save writes one setting to the file and leaves every other line as it is. It works under a lock, so that settings
// that are changed at the same time all hold. A file that does not load is not touched.
func (s Source) Save(key, value string) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	return replace.Update(s.Path, func() ([]byte, error) { return s.withSetting(strings.ToLower(key), value) })
}

// withSetting returns the file's text with one setting changed.
func (s Source) withSetting(key, value string) ([]byte, error) {
	text, err := readText(s.Path)
	var want Config
	if err == nil {
		want, _, err = parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("mend %s first: %w", s.Path, err)
	}
	if err := want.Set(key, value); err != nil {
		return nil, err
	}
	literal, err := want.literal(key, value)
	if err != nil {
		return nil, err
	}
	text = scanDocument(text).with(key, literal)
	if got, _, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
		return nil, fmt.Errorf("%s cannot be changed in the form that its section has; edit %s yourself", key, s.Path)
	}
	return []byte(text), nil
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
