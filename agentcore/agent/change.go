package agent

import (
	"regexp"
	"slices"
	"strings"
)

// These read a goal's English words. Where they do not match, a small model only gets less help.
var (
	// orders matches a sentence that starts with the verb of a change.
	orders = regexp.MustCompile(`(?i)(?:^|[.!?]\s+|\bplease\s+)(?:fix|mend|repair|change|set|make (?:it|\S+ \S*able)|add|append|remove|delete|` +
		`create|rename|move|replace|update|enable|disable|install|restart|compress|write an? (?:\S+ )?(?:script|file))\s`)
	// asksForValue matches a goal whose verbs, such as "add up" or "remove duplicates", only say how to get a result.
	asksForValue = regexp.MustCompile(`(?i)\b(how many|how much|what is the|your (final )?answer|tell me|add up)\b`)
	// onFiles matches a goal that is about files as wholes, and not about their text.
	onFiles  = regexp.MustCompile(`(?i)\b(permission|runnable|executable|readable|chmod|owner|delete|rename|move|copy|compress|link|restart|install)`)
	creates  = regexp.MustCompile(`(?i)\b(write|create)\b`)
	addLines = regexp.MustCompile(`(?i)\b(add|append|insert|all|every)\b`)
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
	return orders.MatchString(goal) && !asksForValue.MatchString(goal)
}

// fileToWrite returns the file whose text a small model is yet to change, if the goal names just one that is short or new.
func (r *run) fileToWrite() string {
	file := r.glance.Absent
	if r.glance.Content != "" {
		file = r.glance.File
	} else if !creates.MatchString(r.task.Goal) {
		return ""
	}
	if !r.model.writesBlocks() || !r.owesChange() || onFiles.MatchString(r.task.Goal) || !plainName.MatchString(file) {
		return ""
	}
	return file
}

// linesToPick returns the lines of fileToWrite if the first step is to replace one of them. A model that
// writes the whole file again also changes what it was not asked to, and obeys the file's comments.
func (r *run) linesToPick() []string {
	// They go into a schema, which nothing masks, so no fallback may get them.
	if r.turn != 1 || r.progress.followsUp || r.verification.draft != nil || r.model.target.Profile.Fallback != "" {
		return nil
	}
	if r.fileToWrite() == "" || r.glance.Content == "" || r.glance.Broken || addLines.MatchString(r.task.Goal) {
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
	case file != "" && r.glance.Content == "":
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
