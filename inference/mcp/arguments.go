package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hearth/inference/mask"
)

const maxArguments = 1 << 20

// Arguments holds tool arguments that are safe to send. Only [Registry.Screen] makes it, so that no call can skip the masking.
type Arguments struct {
	// Masked is the number of secrets that were replaced.
	Masked int

	text        string
	screenedFor time.Time // the server's Saved
}

// Screen masks a call's arguments for a server that is not trusted. known is the conversation's secrets.
//
// A program is not sent masked arguments: it works on this computer's files, where a mask would overwrite the secret.
func (r *Registry) Screen(s Server, arguments string, known *mask.Known) (Arguments, error) {
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	switch {
	case len(arguments) > maxArguments:
		return Arguments{}, fmt.Errorf("the arguments are larger than %d MiB", maxArguments>>20)
	case arguments[0] != '{' || !json.Valid([]byte(arguments)):
		return Arguments{}, errors.New("the arguments are not a valid JSON object")
	case s.Trusted:
		return Arguments{text: arguments, screenedFor: s.Saved}, nil
	}
	general, err := r.gateway.Masker()
	if err != nil {
		return Arguments{}, err
	}
	masked := arguments
	// Passing known as Shared preserves its cache of the conversation's masked texts.
	for _, masker := range []*mask.Masker{general, {Shared: known}} {
		masked = masker.Batch([]mask.Item{{Text: masked, Format: mask.Arguments}})[0]
	}
	switch {
	case masked == arguments:
		return Arguments{text: arguments, screenedFor: s.Saved}, nil
	case s.URL == "" || !json.Valid([]byte(masked)):
		return Arguments{}, errors.New("the arguments hold a secret, and the user has not marked this server as trusted with secrets")
	}
	count := strings.Count(masked, mask.Placeholder) - strings.Count(arguments, mask.Placeholder)
	return Arguments{Masked: max(count, 1), text: masked, screenedFor: s.Saved}, nil
}
