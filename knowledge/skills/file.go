package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"hearth/internal/replace"
	"hearth/knowledge/internal/usertext"
)

// formatKey marks an export. It is korTTY's, so that skills move between the two programs.
const formatKey = "kortty-ai-skill"

type frontMatter struct {
	Format      int      `yaml:"kortty-ai-skill"`
	Name        string   `yaml:"name"`
	Description string   `yaml:"description"`
	Enabled     bool     `yaml:"enabled"`
	Target      string   `yaml:"target"`
	Tags        []string `yaml:"tags,flow"`
}

// Markdown is the skill as a file, without its hosts.
func (s Skill) Markdown() string {
	front := frontMatter{1, s.Name, s.Description, s.Enabled, strings.ToUpper(string(s.Target)), s.Tags}
	head, _ := yaml.Marshal(front) // plain values always encode
	return "---\n" + string(head) + "---\n\n" + s.Body + "\n"
}

// Export writes the skill to a new file in dir, and returns its path. It replaces no file.
func (s Skill) Export(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	stem := filepath.Join(dir, cmp.Or(strings.Join(strings.Fields(words(s.Name)), "-"), "skill"))
	for n, path := 2, stem+".md"; ; n, path = n+1, fmt.Sprintf("%s-%d.md", stem, n) {
		if err := replace.WriteFile(path, []byte(s.Markdown()), replace.Options{}); !errors.Is(err, os.ErrExist) {
			return path, err
		}
	}
}

// Import saves the skill in a file, or in a folder's SKILL.md. The skill is disabled unless the file is an export.
func (l *Library) Import(path string, overwrite bool) (Skill, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "SKILL.md")
	}
	text, err := ReadFile(path)
	if err != nil {
		return Skill{}, err
	}
	if err := l.masking.Refuse(path, text); err != nil {
		return Skill{}, err
	}
	s, err := parse(path, text)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	former := ""
	if old, err := l.Find(s.Name); err == nil && overwrite {
		former, s.Hosts = old.Name, old.Hosts
	}
	return s, l.Save(s, former)
}

// ReadFile returns the text of a file that is small enough for a skill.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 2*maxBody+1))
	if err != nil {
		return "", err
	} else if len(data) > 2*maxBody {
		return "", fmt.Errorf("%s is too large for a skill, which has at most %d KiB; add it to a knowledge store", path, maxBody>>10)
	}
	text, err := usertext.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func parse(path, text string) (Skill, error) {
	s := Skill{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Body: strings.TrimSpace(text)}
	if whole, err := filepath.Abs(path); err == nil && strings.EqualFold(s.Name, "skill") {
		s.Name = filepath.Base(filepath.Dir(whole))
	}
	if first, _, _ := strings.Cut(s.Body, "\n"); strings.TrimSpace(first) == "---" {
		parts := regexp.MustCompile(`(?m)^---[ \t]*$`).Split(s.Body, 3)
		if len(parts) < 3 {
			return s, errors.New("its front matter has no end; close it with a line of ---")
		}
		s.Body = parts[2]
		if err := s.takeFrontMatter(parts[1]); err != nil {
			return s, err
		}
	}
	return s.normalized()
}

func (s *Skill) takeFrontMatter(head string) error {
	var fields map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(head), &fields); err != nil {
		return fmt.Errorf("its front matter is not valid; write a value that has a colon in quotes: %w", err)
	}
	known := map[string]yaml.Node{}
	for key, node := range fields {
		known[id(key)] = node
	}
	s.Name, s.Description, s.Tags = cmp.Or(known["name"].Value, s.Name), known["description"].Value, []string{known["tags"].Value}
	for _, tag := range known["tags"].Content {
		s.Tags = append(s.Tags, tag.Value)
	}
	format, exported := known[formatKey]
	if !exported {
		return nil
	} else if format.Value != "1" {
		return fmt.Errorf("it has format %q, and this Hearth reads 1; update Hearth", format.Value)
	}
	s.Target, s.Enabled = Target(known["target"].Value), true
	if enabled, set := known["enabled"]; set && enabled.Decode(&s.Enabled) != nil {
		return fmt.Errorf("enabled is %q; write true or false", enabled.Value)
	}
	return nil
}
