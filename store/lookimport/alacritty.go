package lookimport

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"

	"hearth/internal/colorscheme"
)

// alacrittyFile is the part of alacritty.toml, or of the older alacritty.yml, that is imported.
type alacrittyFile struct {
	Import  []string
	General struct{ Import []string }
	Font    struct {
		Normal struct{ Family string }
		Size   float64
	}
	Window struct{ Opacity *float64 }
	Colors struct {
		Primary        struct{ Foreground, Background string }
		Cursor         struct{ Cursor string }
		Selection      struct{ Background string }
		Normal, Bright alacrittyRow
	}
}

type alacrittyRow struct{ Black, Red, Green, Yellow, Blue, Magenta, Cyan, White string }

func (row alacrittyRow) list() []string {
	return []string{row.Black, row.Red, row.Green, row.Yellow, row.Blue, row.Magenta, row.Cyan, row.White}
}

func (r *reader) alacritty(path, text string) error {
	set := colors{}
	var parse func(path, text string) error
	parse = func(path, text string) error {
		file, err := decodeAlacritty(path, text)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// A file overrides those that it imports.
		for _, name := range slices.Concat(file.Import, file.General.Import) {
			if err := r.include(resolve(path, name), parse); err != nil {
				return err
			}
		}
		if err := r.applyAlacritty(file, set); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
	if err := r.within(path, text, parse); err != nil {
		return err
	}
	if len(set) > 0 {
		r.look.Variants = []colorscheme.Variant{set.over(alacrittyDefaults)}
	}
	return nil
}

func decodeAlacritty(path, text string) (file alacrittyFile, err error) {
	extension := strings.ToLower(filepath.Ext(path))
	isYAML := extension == ".yml" || extension == ".yaml" || extension != ".toml" && regexp.MustCompile(`(?m)^\w+:`).MatchString(text)
	if isYAML {
		err = yaml.Unmarshal([]byte(text), &file)
	} else {
		err = toml.Unmarshal([]byte(text), &file)
	}
	return file, err
}

func (r *reader) applyAlacritty(file alacrittyFile, set colors) error {
	if family := file.Font.Normal.Family; family != "" {
		r.setFont(family)
	}
	if file.Font.Size > 0 {
		r.look.FontSize = file.Font.Size
	}
	if opacity := file.Window.Opacity; opacity != nil && *opacity >= 0 {
		r.look.Opacity = opacity
	}
	c := file.Colors
	inSlotOrder := slices.Concat(c.Normal.list(), c.Bright.list(),
		[]string{c.Primary.Foreground, c.Primary.Background, c.Cursor.Cursor, c.Selection.Background})
	for i, value := range inSlotOrder {
		if value == "" {
			continue
		}
		if err := set.set(slot(i), value); err != nil {
			return err
		}
	}
	return nil
}
