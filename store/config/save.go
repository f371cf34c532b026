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

// Change is a new value for a setting, as a user would type it.
type Change struct{ Key, Value string }

// With returns a copy of c with the changes made.
func (c Config) With(changes ...Change) (Config, error) {
	for _, change := range changes {
		if err := c.Set(change.Key, change.Value); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Save writes one setting to the file and leaves every other line as it is. It works under a lock, so that settings
// that are changed at the same time are all kept. A file that does not load is not touched.
func (s Source) Save(key, value string) error { return s.SaveAll(Change{key, value}) }

// SaveAll is Save for several settings. It writes all of them or none.
func (s Source) SaveAll(changes ...Change) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	return replace.Update(s.Path, func() ([]byte, error) { return s.withChanges(changes) })
}

// withChanges returns the file's text with some settings changed.
func (s Source) withChanges(changes []Change) ([]byte, error) {
	text, err := readText(s.Path)
	var want Config
	if err == nil {
		want, _, err = parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("fix %s first: %w", s.Path, err)
	}
	for _, change := range changes {
		key := strings.ToLower(change.Key)
		if err := want.Set(key, change.Value); err != nil {
			return nil, err
		}
		literal, err := want.literal(key, change.Value)
		if err != nil {
			return nil, err
		}
		text = scanDocument(text).with(key, literal)
		if got, _, err := parse(text); err != nil || !reflect.DeepEqual(got, want) {
			return nil, fmt.Errorf("%s cannot be changed in the form that its section has; edit %s yourself", key, s.Path)
		}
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
