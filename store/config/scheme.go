package config

import (
	"fmt"
	"strings"

	"hearth/internal/colorscheme"
)

// Custom is the name of the scheme in the [custom_scheme] section.
const Custom = "custom"

// SchemeName names a colour scheme.
type SchemeName struct {
	Field    *string
	Optional bool
}

func (v SchemeName) String() string { return *v.Field }

// Set implements Value.
func (v SchemeName) Set(text string) error {
	name := strings.ToLower(strings.TrimSpace(text))
	if name == Custom || name == "" && v.Optional {
		*v.Field = name
		return nil
	}
	scheme, ok := colorscheme.Find(name)
	if !ok {
		return fmt.Errorf("%q is not a colour scheme; `hearth config schemes` lists them", text)
	}
	*v.Field = scheme.Name
	return nil
}

// schemeColors is the number of colours in a SchemeColors, not counting the optional one for selected text.
const schemeColors = 3 + 16

// SchemeColors is all the colours of a variant, or empty.
type SchemeColors struct{ Field *string }

func (v SchemeColors) String() string { return *v.Field }

// Set implements Value.
func (v SchemeColors) Set(text string) error {
	colors, err := ParseColors(text)
	if err != nil {
		return err
	}
	if n := len(colors); n != 0 && n != schemeColors && n != schemeColors+1 {
		return fmt.Errorf("%d colours are given; give text, background, cursor, the 16 of the palette, and optionally the selection", n)
	}
	*v.Field = text
	return nil
}

// FormatVariant returns the text of a SchemeColors.
func FormatVariant(v colorscheme.Variant) string {
	words := []string{v.Foreground.String(), v.Background.String(), v.Cursor.String()}
	for _, c := range v.ANSI {
		words = append(words, c.String())
	}
	if v.Selection != 0 {
		words = append(words, v.Selection.String())
	}
	return strings.Join(words, " ")
}

func parseVariant(title, text string) (colorscheme.Variant, bool) {
	colors, _ := ParseColors(text)
	v := colorscheme.Variant{Title: title}
	if len(colors) < schemeColors {
		return v, false
	}
	v.Foreground = colorscheme.FromColor(colors[0])
	v.Background = colorscheme.FromColor(colors[1])
	v.Cursor = colorscheme.FromColor(colors[2])
	for i := range v.ANSI {
		v.ANSI[i] = colorscheme.FromColor(colors[3+i])
	}
	if len(colors) > schemeColors {
		v.Selection = colorscheme.FromColor(colors[schemeColors])
	}
	const blue = 4
	v.Accent = v.ANSI[blue]
	return v, true
}

// Variants returns those of the custom scheme that are set, the dark one first.
func (s CustomScheme) Variants() (variants []colorscheme.Variant) {
	if dark, ok := parseVariant("Custom Dark", s.Dark); ok {
		variants = append(variants, dark)
	}
	if light, ok := parseVariant("Custom Light", s.Light); ok {
		variants = append(variants, light)
	}
	return variants
}

// WantsLight reports whether the theme is light, given what the desktop prefers.
func (a Appearance) WantsLight(desktopIsLight bool) bool {
	return a.Theme == "light" || a.Theme == "system" && desktopIsLight
}

// Variant returns the colours of a dark or a light theme, without those of the [colors] section.
func (c *Config) Variant(light bool) colorscheme.Variant {
	name := c.Appearance.Scheme
	if light && c.Appearance.LightScheme != "" {
		name = c.Appearance.LightScheme
	}
	scheme, ok := colorscheme.Find(name)
	if custom := c.CustomScheme.Variants(); name == Custom && len(custom) > 0 {
		scheme = colorscheme.Scheme{Dark: custom[0], Light: custom[len(custom)-1]}
	} else if !ok {
		scheme, _ = colorscheme.Find(Default().Appearance.Scheme)
	}
	if light {
		return scheme.Light
	}
	return scheme.Dark
}

// Clearing returns the changes that empty the [colors] section, so that a scheme shows as it is.
func (c Colors) Clearing() (changes []Change) {
	withColors := Config{Colors: c}
	for _, setting := range withColors.Settings() {
		if strings.HasPrefix(setting.Key, "colors.") && setting.Value.String() != "" {
			changes = append(changes, Change{Key: setting.Key})
		}
	}
	return changes
}
