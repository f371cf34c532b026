package swarm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearth/inference/mask"
)

// State is the status of a host, or of a whole swarm.
type State string

// The states of a host that has not ended.
const (
	Waiting    State = "waiting"
	Connecting State = "connecting"
	Working    State = "working"
	Asking     State = "needs you"
	Paused     State = "paused"
)

// The states of a host that has ended.
const (
	Done        State = "done"
	Failed      State = "failed"
	Blocked     State = "blocked"  // the agent is disabled or gave up, or nobody could answer a login prompt
	Declined    State = "declined" // an approval was declined or could not be asked
	Stopped     State = "stopped"
	Interrupted State = "interrupted" // Hearth was killed while it worked
	NotStarted  State = "not started"
)

// Ended reports whether nothing more will happen by itself.
func (s State) Ended() bool {
	return !slices.Contains([]State{Waiting, Connecting, Working, Asking, Paused}, s)
}

// Row is one host's part of a swarm. Its texts are safe to display.
type Row struct {
	Host  string `json:"host"`
	State State  `json:"state"`
	// Output is the agent's answer, or what the script printed. Reason is Hearth's explanation of a failure.
	Output string `json:"output"`
	Reason string `json:"reason,omitempty"`
	// Exit is that of a script that ended by itself.
	Exit *int `json:"exit,omitempty"`
	// Sum is a checksum of a script's whole output; Output itself may lack the middle, or a secret. If a secret was masked,
	// Sum is salted, and is comparable only with sums saved by the same Swarm.
	Sum uint32 `json:"sum,omitempty"`
	// Run is the agent's run in the History, and Profile the one that answered in it.
	Run     string `json:"run,omitempty"`
	Profile string `json:"profile,omitempty"`
	// Unverified says that no output of the run supports the answer.
	Unverified bool `json:"unverified,omitempty"`
	// Seconds leaves out the time spent waiting for the user.
	Seconds float64 `json:"seconds"`
	Tokens  int     `json:"tokens,omitempty"`
	Slow    bool    `json:"slow,omitempty"`

	secrets *mask.Known // of its login, and of its machine's files
}

// OK reports whether the host reached the goal, or its script ended with status 0.
func (r Row) OK() bool { return r.State == Done }

// Text is the output, with the reason if the output alone does not explain the result.
func (r Row) Text() string {
	if r.Reason == "" || r.Exit != nil && strings.TrimSpace(r.Output) != "" {
		return r.Output
	}
	return strings.TrimLeft(strings.TrimRight(r.Output, "\n")+"\n"+r.Reason, "\n")
}

// IsMarkdown reports whether Text is an agent's answer.
func (r Row) IsMarkdown() bool { return r.Run != "" && r.Output != "" }

// Verdict is the state, or for a script that failed its exit status.
func (r Row) Verdict() string {
	if r.Exit != nil && *r.Exit != 0 {
		return fmt.Sprint("exit ", *r.Exit)
	}
	return string(r.State)
}

// markSlow marks the rows that took over a minute, or over twice the median of those that are done.
func markSlow(rows []Row) {
	const always, never, enough = 60.0, 2.0, 3 // below two seconds, a difference is noise
	var times []float64
	for _, r := range rows {
		if r.OK() {
			times = append(times, r.Seconds)
		}
	}
	limit := always
	slices.Sort(times)
	if len(times) >= enough {
		limit = min(always, max(never, 2*times[(len(times)-1)/2]))
	}
	for i := range rows {
		rows[i].Slow = rows[i].Seconds > limit
	}
}

// Tally counts the rows by state, as in "17 done, 2 failed".
func Tally(rows []Row) string {
	counts := map[State]int{}
	for _, r := range rows {
		counts[r.State]++
	}
	var parts []string
	for _, s := range []State{
		Done, Failed, Blocked, Declined, Stopped, Interrupted, NotStarted, Asking, Working, Connecting, Paused, Waiting,
	} {
		if s == Asking && counts[s] > 1 {
			parts = append(parts, fmt.Sprint(counts[s], " need you"))
		} else if counts[s] > 0 {
			parts = append(parts, fmt.Sprint(counts[s], " ", s))
		}
	}
	return strings.Join(parts, ", ")
}

// Group is the hosts that gave one answer.
type Group struct {
	// Row is the first host's row, and Members are the row indexes of all of them.
	Row
	Members []int
	Hosts   []string
	// Outlier says that at least half of the hosts share another answer.
	Outlier bool
}

// Compare groups the rows that have ended. The usual answer, if there is one, comes last. Before it come failures and then
// successes, each with the rarest first. Hosts that never started gave no answer: they are not counted, and follow all the
// others.
func Compare(rows []Row) []Group {
	type answer struct {
		verdict, text string
		sum           uint32
		size          int
	}
	var groups []Group
	places, ended := map[answer]int{}, 0
	for i, r := range rows {
		if !r.State.Ended() {
			continue
		}
		key := answer{r.Verdict(), r.Reason, r.Sum, len(r.Output)}
		if r.Sum == 0 { // not a script's output: ignore spacing, letter case and a final full stop
			key.text, key.size = strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(r.Text()), " ")), "."), 0
		}
		index, known := places[key]
		if !known {
			index, groups = len(groups), append(groups, Group{Row: r})
			places[key] = index
		}
		g := &groups[index]
		g.Members, g.Hosts = append(g.Members, i), append(g.Hosts, r.Host)
		if r.State != NotStarted {
			ended++
		}
	}
	left := slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return g.State != NotStarted })
	groups = slices.DeleteFunc(groups, func(g Group) bool { return g.State == NotStarted })
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(len(a.Hosts), len(b.Hosts)) })
	unusual := groups
	if n := len(groups); n > 1 && 2*len(groups[n-1].Hosts) >= ended && len(groups[n-1].Hosts) > len(groups[n-2].Hosts) {
		unusual = groups[:n-1]
		for i := range unusual {
			unusual[i].Outlier = true
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(unusual, func(a, b Group) int { return rank[a.OK()] - rank[b.OK()] })
	return append(groups, left...)
}
