package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Limits are the settings that the gateway applies to a profile's requests, whatever the provider.
type Limits struct {
	// Preset names the model family whose format hints are added; see Presets.
	// Empty goes by the model's name.
	Preset string `json:"preset,omitempty"`
	// InputLimit is in characters. Zero means DefaultInputLimit, or more where
	// the context is known to hold more.
	InputLimit int `json:"input_limit,omitempty"`
	// Tokenizer counts tokens where the server does not; see Tokenizers. Empty estimates.
	Tokenizer string `json:"tokenizer,omitempty"`
	// TimeoutMinutes is zero to follow models.timeout_minutes, or NoTimeout.
	TimeoutMinutes int   `json:"timeout_minutes,omitempty"`
	Quota          Quota `json:"quota,omitzero"`
	// Fallback names the profile that is used when this local one fails or the input does not fit. The user is asked
	// first, unless FallbackUnasked.
	Fallback        string `json:"fallback,omitempty"`
	FallbackUnasked bool   `json:"fallback_unasked,omitempty"`
	// Web is empty to follow web.enabled, or WebOn or WebNever.
	Web string `json:"web,omitempty"`
}

// The values of Limits.Web.
const (
	// WebOn stands for web.enabled; a chat or a command can still turn the web off.
	WebOn = "on"
	// WebNever applies even if a chat or a command asks for the web.
	WebNever = "never"
)

// Quota is a budget of tokens, and their price. Zero fields take the defaults.
type Quota struct {
	// Tokens may be used in one cycle; zero sets no limit.
	Tokens int64 `json:"tokens,omitempty"`
	// WarnAt and AlarmAt are percentages of Tokens: 75 and 90.
	WarnAt  int `json:"warn_at,omitempty"`
	AlarmAt int `json:"alarm_at,omitempty"`
	// A cycle lasts Days (30), counted from the date From (2006-01-02; the day the profile was added).
	Days int    `json:"days,omitempty"`
	From string `json:"from,omitempty"`
	// Prices are for a million tokens, in the user's currency.
	InputPrice  float64 `json:"input_price,omitempty"`
	OutputPrice float64 `json:"output_price,omitempty"`
}

const (
	// DefaultInputLimit is in characters.
	DefaultInputLimit = 100_000
	// NoTimeout as TimeoutMinutes lets a request take as long as it needs.
	NoTimeout = -1

	minInput, maxInput = 4000, 50_000_000
	maxTimeout         = 24 * 60
	maxDays            = 3660
)

// Check reports what is wrong with l.
func (l Limits) Check() error {
	q := l.Quota
	_, dateErr := time.Parse(time.DateOnly, q.From)
	warn, alarm := q.thresholds()
	switch {
	case l.Preset != "" && !slices.Contains(Presets(), l.Preset):
		return fmt.Errorf("%q is no prompt preset; choose one of %s", l.Preset, strings.Join(Presets(), ", "))
	case l.Tokenizer != "" && !slices.Contains(Tokenizers(), l.Tokenizer):
		return fmt.Errorf("%q is no tokenizer; choose one of %s", l.Tokenizer, strings.Join(Tokenizers(), ", "))
	case l.Web != "" && l.Web != WebOn && l.Web != WebNever:
		return fmt.Errorf("%q is no web access; choose on, never, or default to follow the setting web.enabled", l.Web)
	case l.InputLimit != 0 && (l.InputLimit < minInput || l.InputLimit > maxInput):
		return fmt.Errorf("the input limit must be from %d to %d characters", minInput, maxInput)
	case l.TimeoutMinutes < NoTimeout || l.TimeoutMinutes > maxTimeout:
		return fmt.Errorf("the timeout must be from 1 to %d minutes, or none", maxTimeout)
	case q.Tokens < 0:
		return errors.New("the quota cannot be negative; 0 sets no limit")
	case warn < 1 || warn > alarm || alarm > 100:
		return errors.New("the quota's warnings must be from 1 to 100 percent, and the second no lower than the first")
	case q.Days < 0 || q.Days > maxDays:
		return fmt.Errorf("the quota's cycle must last from 1 to %d days", maxDays)
	case q.From != "" && dateErr != nil:
		return fmt.Errorf("%q is no date for the quota's start; write it as 2027-01-31", q.From)
	case !isPrice(q.InputPrice) || !isPrice(q.OutputPrice):
		return errors.New("a price must be a number from 0 up")
	}
	return nil
}

func isPrice(price float64) bool { return price >= 0 && !math.IsInf(price, 1) }

// thresholds fills in the defaults, so that setting one never contradicts the other.
func (q Quota) thresholds() (warn, alarm int) {
	alarm = cmp.Or(q.AlarmAt, max(90, q.WarnAt))
	return cmp.Or(q.WarnAt, min(75, alarm)), alarm
}

// Presets lists the values of Limits.Preset.
func Presets() []string {
	return []string{"auto", "generic", "llama", "qwen", "mistral", "gemma", "deepseek", "phi", "gpt-oss"}
}

// Tokenizers lists the values of Limits.Tokenizer.
func Tokenizers() []string { return []string{"estimate", "cl100k", "o200k"} }
