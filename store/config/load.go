package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"hearth/internal/bom"
)

const maxFileSize = 256 << 10

// Source is where the configuration comes from: a file, then the
// section.key=value overrides of this start.
type Source struct {
	Path      string
	Overrides []string
}

// Loaded is a usable configuration and the problems found while loading it.
type Loaded struct {
	Config Config
	// Err says why the file was not used. Config is then the defaults with
	// the overrides, and a caller that has a better one keeps that.
	Err error
	// Warnings name keys that this version does not know.
	Warnings []string
}

// CheckOverrides reports the first override that Load would ignore.
func (s Source) CheckOverrides() error {
	c := Default()
	return s.override(&c)
}

// Overridden reports whether an override sets key.
func (s Source) Overridden(key string) bool {
	return slices.ContainsFunc(s.Overrides, func(override string) bool {
		name, _, _ := strings.Cut(override, "=")
		return strings.EqualFold(strings.TrimSpace(name), key)
	})
}

// Load reads the file; a missing one is the defaults.
func (s Source) Load() Loaded {
	var loaded Loaded
	text, err := readText(s.Path)
	if err == nil {
		loaded.Config, loaded.Warnings, err = parse(text)
	}
	if err != nil {
		loaded = Loaded{Config: Default(), Err: fmt.Errorf("%s: %w", s.Path, err)}
	}
	for i, warning := range loaded.Warnings {
		loaded.Warnings[i] = s.Path + ": " + warning
	}
	loaded.Err = errors.Join(loaded.Err, s.override(&loaded.Config))
	return loaded
}

func (s Source) override(c *Config) error {
	for _, override := range s.Overrides {
		key, value, ok := strings.Cut(override, "=")
		if !ok {
			return fmt.Errorf("-o %s: write it as section.key=value", override)
		}
		if err := c.Set(strings.TrimSpace(key), value); err != nil {
			return fmt.Errorf("-o %w", err)
		}
	}
	return nil
}

// Set changes one setting, or with keys.ACTION one action's shortcuts.
func (c *Config) Set(key, value string) error {
	key = strings.ToLower(key)
	if action, ok := strings.CutPrefix(key, "keys."); ok {
		keys := map[string]Shortcuts{} // copies of a Config share the old map
		maps.Copy(keys, c.Keys)
		keys[action] = Shortcuts(value)
		c.Keys = keys
		return nil
	}
	setting, ok := c.find(key)
	if !ok {
		return fmt.Errorf("%s: no such setting; `hearth config` lists them", key)
	}
	if err := setting.Value.Set(value); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (c *Config) find(key string) (Setting, bool) {
	for _, setting := range c.Settings() {
		if setting.Key == key {
			return setting, true
		}
	}
	return Setting{}, false
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := bom.ReadAll(file, maxFileSize)
	if len(text) > maxFileSize {
		return "", fmt.Errorf("the file is over %d KiB; is it really Hearth's configuration?", maxFileSize>>10)
	}
	return string(text), err
}

func parse(text string) (Config, []string, error) {
	c := Default()
	meta, err := toml.Decode(text, &c)
	if err != nil {
		return c, nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	doc := scanDocument(text)
	seen := map[string]bool{}
	for _, key := range meta.Keys() {
		name := strings.ToLower(key.String())
		if seen[name] && meta.Type(key...) != "Hash" {
			return c, nil, fmt.Errorf("%s%s is set twice, in different letter case; remove one", doc.where(name), name)
		}
		seen[name] = true
	}
	for _, setting := range c.Settings() {
		if err := setting.Value.Set(setting.Value.String()); err != nil {
			return c, nil, fmt.Errorf("%s%s: %w", doc.where(setting.Key), setting.Key, err)
		}
	}
	keys := map[string]Shortcuts{}
	for action, shortcuts := range c.Keys {
		keys[strings.ToLower(action)] = shortcuts
	}
	if len(keys) > 0 {
		c.Keys = keys
	}
	var warnings []string
	for _, key := range meta.Undecoded() {
		if name := strings.ToLower(key.String()); meta.Type(key...) != "Hash" {
			warnings = append(warnings, fmt.Sprintf("%s%s is not a setting; `hearth config` lists them", doc.where(name), name))
		}
	}
	return c, warnings, nil
}

// Get returns the value of a setting as text, or "" if there is no such setting.
func (c *Config) Get(key string) string {
	if setting, ok := c.find(key); ok {
		return setting.Value.String()
	}
	return ""
}
