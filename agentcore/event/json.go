package event

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// Marshal returns the event as one line of JSON, with its Type as "type".
func Marshal(e Event) ([]byte, error) {
	var fields bytes.Buffer
	encoder := json.NewEncoder(&fields)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(e); err != nil {
		return nil, err
	}
	start, rest := fmt.Appendf(nil, `{"type":%q`, e.Type()), fields.Bytes()[1:]
	if rest[0] != '}' {
		start = append(start, ',')
	}
	return slices.Concat(start, rest), nil
}

// Unmarshal reads the fields of an event. An unknown type, from a later release, becomes a Notice.
func Unmarshal(kind string, fields []byte) (Event, error) {
	i := slices.IndexFunc(All, func(e Event) bool { return e.Type() == kind })
	if i < 0 {
		return Notice{fmt.Sprintf("A newer Hearth recorded %q here.", kind)}, nil
	}
	e := reflect.New(reflect.TypeOf(All[i]))
	err := json.Unmarshal(fields, e.Interface())
	return e.Elem().Interface().(Event), err
}

// Stored reports whether the history keeps an event. It leaves out those that only show progress.
func Stored(e Event) bool {
	switch e.(type) {
	case Output, Waiting:
		return false
	}
	return true
}

// All holds a zero value of each type of event.
var All = []Event{
	Started{}, Probed{}, Unsandboxed{}, PromptContext{}, Researched{}, Evidence{},
	Turn{}, Stage{}, Waiting{}, Replied{}, Notice{}, Paused{},
	Resumed{}, Questions{}, Clarified{}, Options{}, Pick{}, Plan{}, Acceptance{}, Intent{}, Approval{}, Answered{},
	PasswordNeeded{}, PasswordAccepted{}, Edited{}, CommandSkipped{}, CommandStarted{}, Output{}, CommandEnded{},
	CommandChanged{}, ToolSkipped{}, ToolStarted{}, ToolEnded{}, JobStarted{}, JobEnded{}, JobsLeft{},
	UserSaid{}, Summarised{}, LimitReached{}, Extended{}, InstructionsFound{}, InstructionsAnswered{}, Ended{},
}
