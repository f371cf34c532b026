package event

// Target is something that a command acts on, and that its variables or settings choose.
type Target struct {
	// Name is a kind of target, such as "Kubernetes context".
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (t Target) String() string { return t.Name + ": " + t.Value }

// TargetLines returns each of a command's targets as a line for the user.
func (c Command) TargetLines() []string {
	var lines []string
	for _, t := range c.Targets {
		lines = append(lines, t.String())
	}
	return lines
}
