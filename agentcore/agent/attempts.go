package agent

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"hearth/agentcore/conversation"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/pitfall"
	"hearth/agentcore/protocol"
	"hearth/agentcore/tool"
)

// maxAttempts allows a third attempt to break a tie between the first two.
const maxAttempts = 3

// attempts cross-checks a number that a small model got from a pattern that it wrote itself. Such a pattern is often
// wrong, and the number looks plausible anyway. The model starts again without seeing its earlier commands, until two
// results agree.
type attempts struct {
	// start is the conversation before the first command, or nil if the run does not cross-check.
	start *conversation.Conversation
	// known is the goal and the recipes.
	known          string
	made           int
	lines, numbers []string
}

var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)

// usesOwnPattern reports whether a line quotes a pattern or program that appears in neither the goal nor a recipe.
func (a *attempts) usesOwnPattern(line string) bool {
	return slices.ContainsFunc(quotedWord.FindAllStringSubmatch(line, -1), func(match []string) bool {
		return !strings.Contains(strings.ToLower(a.known), strings.ToLower(strings.Trim(match[1]+match[2], "*^")))
	})
}

// note records the result of a command, and reports whether the command counts as an attempt.
func (a *attempts) note(line string, result tool.Result) bool {
	number := strings.TrimSpace(result.Data)
	usable := onlyNumber.MatchString(number) && !result.Failed && !result.Empty && !result.Changed && result.Ran
	if a.start == nil || a.made == 0 && (!usable || !a.usesOwnPattern(line)) {
		return false
	}
	a.made, a.lines = max(a.made, 1), append(a.lines, line)
	if usable {
		a.numbers = append(a.numbers, number)
	}
	return true
}

// agreed returns the number that two attempts gave, or is empty.
func (a *attempts) agreed() string {
	for i, number := range a.numbers {
		if slices.Contains(a.numbers[:i], number) {
			return number
		}
	}
	return ""
}

func (a *attempts) wanted() bool {
	return a.start != nil && a.made > 0 && a.made < maxAttempts && a.agreed() == ""
}

// attemptAgain asks again for a first command. It reports false unless the reply is a new command that can run without approval.
func (r *run) attemptAgain(ctx context.Context) (_ protocol.Move, ok bool, _ error) {
	r.attempts.made++
	q := r.agentRequest(protocol.LookFirst)
	q.conversation, q.temperature = r.attempts.start.Fork(), 0.8
	reply, err := r.ask(ctx, q)
	if err != nil {
		return protocol.Move{}, false, ctx.Err() // the run can continue without this check
	}
	move, _ := q.protocol.Read(reply) // an invalid reply has no calls
	line, _ := pitfall.Fix(onlyCommand(move))
	if line == "" || gate.Check(line).Level != gate.ReadOnly {
		return protocol.Move{}, false, nil
	}
	if slices.Contains(r.attempts.lines, line) { // repeating the same command proves nothing
		r.attempts.made = maxAttempts
		return protocol.Move{}, false, nil
	}
	if _, flawed := pitfall.Check(line); flawed {
		return protocol.Move{}, false, nil
	}
	r.Emit(event.Notice{Text: "Checking that number with a fresh attempt."})
	r.conversation.Say("Check it.")
	return move, true, nil
}

// onlyCommand returns the command of a move that asks for nothing else, or is empty.
func onlyCommand(move protocol.Move) string {
	var call struct{ Command string }
	if len(move.Calls) == 1 && move.Calls[0].Name == protocol.Shell {
		_ = json.Unmarshal([]byte(move.Calls[0].Arguments), &call) // on an error, Command stays empty
	}
	return call.Command
}

// endAttempts tells the model the outcome of the attempts, and reports whether it has seen more than one.
func (r *run) endAttempts() bool {
	a := &r.attempts
	if a.start == nil || a.made == 0 {
		return false
	}
	a.start, r.progress.failures = nil, 0
	if len(a.lines) == 1 {
		return false
	}
	if agreed := a.agreed(); agreed != "" {
		r.conversation.Say("Two commands agree on " + agreed + ". Go on, or if that answers the goal, reply with ANSWER: and your answer.")
	} else {
		r.conversation.Say("Reply with ANSWER: and the result of the command that fits the goal best.")
	}
	return true
}
