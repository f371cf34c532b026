package settings

import (
	"slices"
	"strings"

	"hearth/internal/text"
	"hearth/store/config"
)

// section is the settings under one heading.
type section struct {
	name     string
	settings []config.Setting
}

// firstSection is where the screen opens.
const firstSection = "Appearance"

// headings has the tables of config.toml whose heading is not their own name.
var headings = map[string]string{"colors": "Colours", "custom_scheme": "Colours", "keys": "Shortcuts"}

func headingOf(key string) string {
	table, _, _ := strings.Cut(key, ".")
	if heading, ok := headings[table]; ok {
		return heading
	}
	return text.Capitalize(strings.ReplaceAll(table, "_", " "))
}

// sectionsOf groups the settings that hold every word of a query.
func sectionsOf(settings []config.Setting, query string) []section {
	words := strings.Fields(strings.ToLower(query))
	sections := []section{{name: firstSection}}
	for _, setting := range settings {
		heading := headingOf(setting.Key)
		text := strings.ToLower(strings.Join([]string{heading, setting.Key, setting.Label, setting.Help, setting.Value.String()}, " "))
		if !holdsAll(text, words) {
			continue
		}
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == heading })
		if i < 0 {
			i, sections = len(sections), append(sections, section{name: heading})
		}
		sections[i].settings = append(sections[i].settings, setting)
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.settings) == 0 })
}

func holdsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
