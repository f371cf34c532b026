package config

import (
	"fmt"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Value reads and writes one field as the text that a user would type.
// Set leaves the field alone when it returns an error.
type Value interface {
	String() string
	Set(text string) error
}

// Text is any string.
type Text struct{ Field *string }

func (v Text) String() string { return *v.Field }

// Set implements Value.
func (v Text) Set(text string) error {
	*v.Field = text
	return nil
}

// Program is the name or the path of a program on this computer, or empty.
type Program struct {
	Text
	// TakesArguments makes it a command line, which is quoted as in a shell.
	TakesArguments bool
}

// Word is a name that every shell reads as one plain word, or empty.
type Word struct{ Field *string }

func (v Word) String() string { return *v.Field }

// Set implements Value.
func (v Word) Set(text string) error {
	text = strings.TrimSpace(text)
	if !regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_-]{0,31})?$`).MatchString(text) {
		return fmt.Errorf("%q is not one word of up to 32 letters, digits, _ and - that starts with a letter", text)
	}
	*v.Field = text
	return nil
}

// Pattern is a regular expression, or empty.
type Pattern struct{ Field *string }

func (v Pattern) String() string { return *v.Field }

// Set implements Value.
func (v Pattern) Set(text string) error {
	if _, err := regexp.Compile(text); err != nil {
		return fmt.Errorf("that is no regular expression (%w)", err)
	}
	*v.Field = text
	return nil
}

// FeatureList is OpenType features with spaces or commas between: a tag, with - before it or =NUMBER after it.
type FeatureList struct{ Field *string }

func (v FeatureList) String() string { return *v.Field }

// Set implements Value.
func (v FeatureList) Set(text string) error {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if !regexp.MustCompile(`^[+-]?[A-Za-z0-9]{4}(=[0-9]{1,2})?$`).MatchString(word) {
			return fmt.Errorf("%q is not a font feature; write a tag of four characters, such as ss01, -liga or cv02=3", word)
		}
	}
	*v.Field = text
	return nil
}

// Switch is on or off.
type Switch struct{ Field *bool }

func (v Switch) String() string { return strconv.FormatBool(*v.Field) }

// Set implements Value.
func (v Switch) Set(text string) error {
	on, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return fmt.Errorf("%q is not true or false", text)
	}
	*v.Field = on
	return nil
}

// Count is a whole number within limits.
type Count struct {
	Field    *int
	Min, Max int
}

func (v Count) String() string { return strconv.Itoa(*v.Field) }

// Set implements Value.
func (v Count) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < v.Min || n > v.Max {
		return fmt.Errorf("%q is not a whole number from %d to %d", text, v.Min, v.Max)
	}
	*v.Field = n
	return nil
}

// Number is a number within limits.
type Number struct {
	Field    *float64
	Min, Max float64
}

func (v Number) String() string { return strconv.FormatFloat(*v.Field, 'f', -1, 64) }

// Set implements Value.
func (v Number) Set(text string) error {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := n >= v.Min && n <= v.Max; err != nil || !inRange {
		return fmt.Errorf("%q is not a number from %g to %g", text, v.Min, v.Max)
	}
	*v.Field = n
	return nil
}

// Choice is one of a few words, in any letter case.
type Choice struct {
	Field   *string
	Options []string
}

func (v Choice) String() string { return *v.Field }

// Set implements Value.
func (v Choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(v.Options, word) {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(v.Options, ", "))
	}
	*v.Field = word
	return nil
}

// ColorList is up to Max colours with spaces or commas between.
type ColorList struct {
	Field *string
	Max   int
}

func (v ColorList) String() string { return *v.Field }

// Set implements Value.
func (v ColorList) Set(text string) error {
	colors, err := ParseColors(text)
	if err != nil {
		return err
	}
	if len(colors) > v.Max {
		return fmt.Errorf("%d colours are given, and the most is %d", len(colors), v.Max)
	}
	*v.Field = text
	return nil
}

// ParseColors reads the text of a ColorList.
func ParseColors(text string) ([]color.NRGBA, error) {
	var colors []color.NRGBA
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		digits := strings.TrimPrefix(word, "#")
		n, err := strconv.ParseUint(digits, 16, 32)
		if err != nil || len(digits) != 6 {
			return nil, fmt.Errorf("%q is not a colour; write it as #rrggbb", word)
		}
		colors = append(colors, color.NRGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 0xff})
	}
	return colors, nil
}
