package event

import "time"

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Done      Outcome = "done"
	Blocked   Outcome = "blocked"  // the model gave up, or gave no usable decision
	Declined  Outcome = "declined" // an approval was declined or could not be asked
	Cancelled Outcome = "cancelled"
	Failed    Outcome = "failed"

	// These two are found only in the history.
	Running Outcome = "running"
	Stopped Outcome = "stopped" // its process died
)

// Ended closes a run. Answer is the model's; Reason is Hearth's, where there is no answer
// or the answer is a plan that was not carried out.
type Ended struct {
	Outcome Outcome `json:"outcome"`
	Answer  string  `json:"answer,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	// Unverified lists the values of the Answer that no output shows, or else says why it is in doubt.
	Unverified string  `json:"unverified,omitempty"`
	Turns      int     `json:"turns"`
	Tokens     int     `json:"tokens"`
	Seconds    float64 `json:"seconds"`
	Waited     float64 `json:"waited_seconds"` // the part of Seconds spent waiting for the user, or paused
	Masked     int     `json:"masked_distinct"`
	// Profile and FellBackFrom are those of the last reply.
	Profile      string `json:"profile,omitempty"`
	FellBackFrom string `json:"fell_back_from,omitempty"`
	// Run is as in Started, and Edits counts the files that undo can restore.
	Run   string `json:"run,omitempty"`
	Edits int    `json:"edits"`
	// Err is the cause of a failure, for errors.Is.
	Err error `json:"-"`
}

// StopError ends a run that has not failed.
type StopError struct {
	Outcome Outcome
	Reason  string
}

func (e StopError) Error() string { return e.Reason }

// Stop returns a StopError.
func Stop(outcome Outcome, reason string) error { return StopError{outcome, reason} }

// Seconds is a duration as events give it.
func Seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
