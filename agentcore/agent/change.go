package agent

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"hearth/agentcore/internal/wording"
)

func (r *run) goal() wording.Goal { return wording.Goal(r.task.Goal) }

// changeIsPending reports whether a small model has not yet made the change that the goal asks for.
// Such models tend to describe it instead.
func (r *run) changeIsPending() bool {
	p := &r.progress
	if !r.model.guided() || r.task.Mode == ReadOnly || p.changed || p.steered || p.declined {
		return false
	}
	return r.goal().AsksForChange()
}

// answerSkipsChange reports whether the model answered without making the requested change, and without saying that none was needed.
func (r *run) answerSkipsChange(answer string) bool {
	return r.changeIsPending() && !strings.Contains(answer, "already")
}

// changesText reports whether a small model has yet to change or write the text of a file.
func (r *run) changesText() bool {
	return r.model.writesBlocks() && r.changeIsPending() && !r.goal().IsAboutWholeFiles()
}

// fileToEdit returns the file whose text must change, if the goal names exactly one. It excludes a file that is only the
// input for a new file, and a file whose path is not spelled out in the goal.
func (r *run) fileToEdit() string {
	file := r.pathPreview.File
	exact := strings.Contains(r.task.Goal, strings.TrimPrefix(file, "./"))
	if !r.changesText() || !exact || !isPlainPath(file) || r.goal().Creates() {
		return ""
	}
	return file
}

func isPlainPath(name string) bool {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
	}
	return name != "" && !strings.ContainsFunc(name, isSpecial)
}

// fileToWrite returns the file that a small model is to write whole, which must be short or new.
func (r *run) fileToWrite() string {
	if name := r.goal().NewFile(); name != "" && r.changesText() && !strings.Contains(r.pathPreview.Text, name) {
		return name
	}
	if r.pathPreview.Content == "" {
		return ""
	}
	return r.fileToEdit()
}

// fitWhole checks a whole file written by a small model, which may write a few lines and expect the rest to be kept.
func (r *run) fitWhole(name, before, after string) (string, error) {
	goal := r.goal()
	if r.pathPreview.HidesComments && path.Base(name) == path.Base(r.pathPreview.File) {
		after = goal.RestoreComments(before, after)
	}
	if dropped := goal.Dropped(before, after); dropped > 0 && !r.progress.steered {
		return "", fmt.Errorf("that would drop %d of its lines; write all of them again, with your change", dropped)
	}
	return after, nil
}

// languages maps a file extension to the language label of a code block.
var languages = map[string]string{
	".py": "python", ".js": "javascript", ".ts": "typescript", ".rb": "ruby", ".pl": "perl", ".php": "php", ".lua": "lua",
	".go": "go", ".rs": "rust", ".c": "c", ".cpp": "cpp", ".java": "java",
}

// isProgram reports whether a file holds code, where a change usually takes more than one line.
func isProgram(name, content string) bool {
	ending := path.Ext(name)
	return languages[ending] != "" || ending == ".sh" || ending == ".bash" || strings.HasPrefix(content, "#!")
}

// linesToPick returns the candidate lines of fileToEdit if the first step is to replace one line. This avoids having the
// model rewrite the whole file, in which case it also changes what it was not asked to.
func (r *run) linesToPick() []string {
	// The lines go into a schema, and schemas are not masked, so they must never reach a fallback profile.
	if r.turn != 1 || r.progress.followsUp || r.verification.draft != nil || r.model.target.Profile.Fallback != "" {
		return nil
	}
	if r.fileToEdit() == "" || r.pathPreview.Broken || isProgram(r.pathPreview.File, r.pathPreview.Content) || !r.goal().FitsOneLine() {
		return nil
	}
	candidates := r.pathPreview.Mentioned
	if len(slices.Compact(slices.Sorted(slices.Values(candidates)))) < len(candidates) { // with duplicates, the choice would be ambiguous
		return nil
	}
	if candidates == nil {
		candidates = strings.Split(r.goal().WithoutComments(r.pathPreview.Content), "\n")
	}
	var lines []string
	for _, line := range candidates {
		line = strings.TrimSpace(line)
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, r.session.secrets.HidePasswords(line))
		}
	}
	return lines
}

// nextReplyHint returns the instruction for the form of the next reply. A small model follows the most recent such instruction.
func (r *run) nextReplyHint() string {
	switch file := r.fileToWrite(); {
	case r.linesToPick() != nil:
		return `Reply in JSON: "old" is the line to change, and "new" is that line as the goal wants it.`
	case file != "" && file != r.pathPreview.File:
		return "Reply with the text of " + file + " in a block that starts with ```write " + file
	case r.changeIsPending() && r.progress.onlyPrinted:
		return "That sed only printed the new text. Give it -i to change the file."
	case file != "" && languages[path.Ext(file)] != "":
		return "Reply with all of the corrected " + file + " in one ```" + languages[path.Ext(file)] +
			" block. Change only what the goal asks for."
	case file != "":
		return "Reply with all of the corrected " + file + " in one code block, and no command. Change only what the goal asks for."
	case r.changeIsPending() && r.turn > 1:
		return "Make the change now, with a command or an edit."
	case r.pathPreview.Content != "" && !r.changeIsPending() && r.model.writesBlocks():
		return "Reply with one command, or with ANSWER: if the text above shows it."
	}
	return "Reply with one command."
}
