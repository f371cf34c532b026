package agent

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// These read a goal's English words. Where they do not match, a small model only gets less help.
var (
	// orders matches a sentence that starts with the verb of a change, and is no question.
	orders = regexp.MustCompile(`(?i)(?:^|[.!?]\s+|\bplease\s+|^(?:in|on|for) \S+ )` +
		`(raise|lower|increase|decrease|bump|turn|switch|insert|edit|modify|uncomment|comment out|` +
		`fix|mend|repair|change|set|make (?:it|\S+ \S*able)|add|append|remove|delete|` +
		`create|rename|move|replace|update|enable|disable|install|restart|compress|write an? (?:\S+ )?(?:script|file))\s` +
		`(?:[^.!?]|[.!]\S)*(?:[.!]\s|[.!]?$)`)
	// onlyAsks matches a goal that wants a result or no change, whatever its verbs.
	onlyAsks = regexp.MustCompile(`(?i)\b(how many|how much|what is the|your (final )?answer|(tell|show|update) me|add (up|the numbers)|` +
		`(and|then) (show|print|count)|change nothing|without \w+ (anything|it|(the|any) files?)|(do not|don't) \w+ (anything|it|(the|any) files?))\b`)
	// onFiles matches a goal that is about files as wholes, and not about their text.
	onFiles = regexp.MustCompile(`(?i)\b(permission|runnable|executable|readable|chmod|owner|delete|rename|move|copy|backup of|compress|link|restart|install)`)
	// newFile matches the name of a file that is to be made.
	newFile = regexp.MustCompile(`(?i)\b(?:write|create) (?:an? (?:\w+ ){1,2})?(?:called |named )?([\w-]+\.[a-z]{1,4})\b`)
	// manyLines matches a change that one line in place of another cannot make.
	manyLines = regexp.MustCompile(`(?i)\b(add|append|insert|all|every|remove)\b`)
	adds      = regexp.MustCompile(`(?i)\b(add|append|insert)\b`)
	takesAway = regexp.MustCompile(`(?i)\b(remove|delete|drop|replace|rewrite|overwrite|empty|clear|shorten|simplify|dedup)`)
)

var (
	plainName = regexp.MustCompile(`^[\w./-]+$`)
	// remark matches a comment in prose, and not a setting that is commented out.
	remark = regexp.MustCompile(`^\s*(#|//|;)(\s+\S+){5}`)
)

// owesChange reports whether a small model has yet to make the change that the goal asks for. It tends to describe it instead.
func (r *run) owesChange() bool {
	p, goal := &r.progress, r.task.Goal
	if !r.model.guided() || r.task.Mode == ReadOnly || p.changed || p.steered || p.declined {
		return false
	}
	return orders.MatchString(goal) && !onlyAsks.MatchString(goal)
}

// fileToWrite returns the file whose text a small model is yet to change, if the goal names just one that is short or new.
func (r *run) fileToWrite() string {
	if !r.model.writesBlocks() || !r.owesChange() || onFiles.MatchString(r.task.Goal) {
		return ""
	}
	if match := newFile.FindStringSubmatch(r.task.Goal); match != nil && !strings.Contains(r.glance.Text, match[1]) {
		return match[1]
	}
	// A file that is only the input of a new one, or only has the name that the goal gives, is not the one to change.
	verb := strings.ToLower(orders.FindStringSubmatch(r.task.Goal)[1])
	exact := strings.Contains(r.task.Goal, strings.TrimPrefix(r.glance.File, "./"))
	if r.glance.Content == "" || !exact || !plainName.MatchString(r.glance.File) || verb == "create" || strings.HasPrefix(verb, "write") {
		return ""
	}
	return r.glance.File
}

// keepsLines refuses the text of a whole file that loses lines. A small model may write a few, and mean the rest to stay.
func (r *run) keepsLines(before, after string) error {
	if takesAway.MatchString(r.task.Goal) || r.progress.steered {
		return nil
	}
	lines, lost := 0, 0
	for line := range strings.Lines(strings.TrimPrefix(before, "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" {
			lines++
			if !strings.Contains(after, line) {
				lost++
			}
		}
	}
	shorter := strings.Count(strings.TrimSpace(after), "\n")+1 < lines
	if lost > 0 && (shorter || adds.MatchString(r.task.Goal) || lost == lines && lines > 1) {
		return errors.New("that would drop some of its lines; keep all of them, or use an edit block")
	}
	return nil
}

// linesToPick returns the lines of fileToWrite if the first step is to replace one of them. A model that
// writes the whole file again also changes what it was not asked to, and obeys the file's comments.
func (r *run) linesToPick() []string {
	// They go into a schema, which nothing masks, so no fallback may get them.
	if r.turn != 1 || r.progress.followsUp || r.verification.draft != nil || r.model.target.Profile.Fallback != "" {
		return nil
	}
	if r.glance.Content == "" || r.fileToWrite() != r.glance.File || r.glance.Broken || manyLines.MatchString(r.task.Goal) {
		return nil
	}
	lines := strings.Split(strings.ReplaceAll(r.session.secrets.HidePasswords(r.glance.Content), "\r", ""), "\n")
	return slices.DeleteFunc(lines, func(line string) bool {
		return strings.TrimSpace(line) == "" || remark.MatchString(line) && !strings.Contains(r.task.Goal, "comment")
	})
}

// howToGoOn names the form of the next reply. A small model follows the form that it was told last.
func (r *run) howToGoOn() string {
	switch file := r.fileToWrite(); {
	case r.linesToPick() != nil:
		return `Reply in JSON: "change" says in one sentence what must change, "old" is one line of the file, and "new" is what replaces it.`
	case file != "" && file != r.glance.File:
		return "Reply with the text of " + file + " in a block that starts with ```write " + file
	case file != "":
		return "Reply with the corrected text of " + file + " in one code block, and no command. Change only what the goal asks for."
	case r.owesChange() && r.turn > 1:
		return "Make the change now, with a command or an edit."
	case r.glance.Content != "" && !r.owesChange() && r.model.writesBlocks():
		return "Reply with one command, or with ANSWER: if the text above shows it."
	}
	return "Reply with one command."
}
