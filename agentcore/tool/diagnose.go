package tool

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/pitfall"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// quickLimit bounds a command that Hearth runs to explain another.
const quickLimit = 2 * time.Second

var (
	complaint  = regexp.MustCompile(`(?m)^(?:[\w/]*/)?([\w.-]+): .*$`)
	usageError = regexp.MustCompile(`(?i)(?:invalid|unrecognized|unknown|illegal|missing) (?:option|predicate|argument|flag|operand)|` +
		`requires an argument`)
	// searchesPhrase matches a lone grep for several words.
	searchesPhrase = regexp.MustCompile(`^grep (-\w+ )*['"]\pL+( \pL+)+['"][^|]*$`)
	option         = regexp.MustCompile("(?:^|[\\s'`‘\"])-+ ?'?([a-zA-Z][\\w-]*)")
)

// diagnose tells the model what is wrong with a command that has ended, if its output does not show it.
func (s *Shell) diagnose(ctx context.Context, c command, result *Result) {
	if c.typed || s.Place.UsesPowerShell() {
		return
	}
	if found, ok := pitfall.Check(c.exact); ok && c.onlyReads {
		result.Note += " Careful: " + found.Problem
	}
	program, said, rest := splitErrorOutput(c.exact, result.Data)
	if s.SmallModel && result.Failed && strings.HasPrefix(result.Data, "sudo: ") && !strings.Contains(result.Data, "not found") {
		result.Note += " sudo does not work here. Try the same without it."
	}
	nothing := rest == "" || rest == "0"
	switch {
	case said != "" && (nothing || strings.Trim(rest, "0123456789") == "" && !strings.Contains(said, "Permission denied")):
		if !result.Failed {
			result.Note += " But " + text.Line(program) + " failed, so that is no result."
		}
		result.Failed, result.StatusIsResult = true, false
		if usageError.MatchString(said) {
			s.addHelp(ctx, program, said, result)
		}
	case nothing && c.onlyReads && !s.Run.Remote(): // only locally: the first stages of a pipeline may print what the whole line did not
		result.Empty = true
		s.findEmptyStage(ctx, c.exact, result)
		if s.SmallModel && searchesPhrase.MatchString(c.exact) {
			result.Note += " The files may word it differently. Search for one short word, with grep -rni."
		}
	}
}

// splitErrorOutput separates the error messages of a line's own programs from the rest of its output.
func splitErrorOutput(line, output string) (program, first, rest string) {
	programs := append(pitfall.Programs(line), "bash", "sh")
	var others []string
	for one := range strings.SplitSeq(output, "\n") {
		match := complaint.FindStringSubmatch(one)
		switch {
		case match != nil && slices.Contains(programs, match[1]):
			if first == "" {
				program, first = match[1], one
			}
		case first == "" || strings.Trim(one, "0123456789 ") == "": // other text continues the error message
			others = append(others, one)
		}
	}
	return program, first, strings.TrimSpace(strings.Join(others, "\n"))
}

// addHelp adds those lines of a program's help that are about the option that it rejected.
func (s *Shell) addHelp(ctx context.Context, program, said string, result *Result) {
	const mostLines, stem = 6, 4
	help, ok := s.runQuietly(ctx, program+" --help")
	if !ok {
		return
	}
	var near []string
	for _, match := range option.FindAllStringSubmatch(said, -1) {
		if name := match[1]; len(name) > 1 {
			near = append(near, name[:min(len(name), stem)], name[max(0, len(name)-stem):])
		}
	}
	var usage, about, options []string
	for line := range strings.Lines(help) {
		line = text.Clip(strings.Join(strings.Fields(line), " "), 120)
		switch {
		case usage == nil && strings.HasPrefix(strings.ToLower(line), "usage:"):
			usage = []string{line}
		case !strings.HasPrefix(line, "-"):
		case slices.ContainsFunc(near, func(part string) bool { return strings.Contains(line, part) }):
			about = append(about, line)
		default:
			options = append(options, line)
		}
	}
	if about == nil {
		about = options
	}
	if lines := slices.Concat(usage, about); len(lines) > 0 {
		help := strings.Join(lines[:min(len(lines), mostLines)], "\n")
		result.Data = strings.TrimRight(result.Data, "\n") + "\nFrom " + program + " --help:\n" + help
	}
}

// findEmptyStage says at which stage a pipeline stops producing output.
func (s *Shell) findEmptyStage(ctx context.Context, line string, result *Result) {
	const mostStages = 4
	prefixes := pitfall.Prefixes(line)
	for i, prefix := range prefixes[:min(len(prefixes), mostStages)] {
		output, ok := s.runQuietly(ctx, prefix+" | head -n 2")
		if !ok {
			return
		}
		if output != "" {
			continue
		}
		programs := append([]string{"it"}, pitfall.Programs(prefix)...)
		note := "Nothing comes out of " + text.Line(programs[len(programs)-1]) + "."
		s.Run.Emit(event.Notice{Text: note})
		result.Note += " " + note
		if i > 0 {
			result.Note += " It does get input, so its pattern may be too strict."
		}
		return
	}
}

// runQuietly runs one of Hearth's own lines without showing it, but only if the model could run that line unasked.
func (s *Shell) runQuietly(ctx context.Context, line string) (output string, ran bool) {
	if !s.MayExplain {
		return "", false
	}
	c := s.judgePOSIX(ctx, command{exact: line, env: s.Place.Env})
	if c.Verdict.Level != gate.ReadOnly {
		return "", false
	}
	var captured text.Capture
	request := runner.Command{Line: line, Dir: s.Place.Dir, Limit: quickLimit, Sandboxed: true, Env: c.env}
	_, err := s.Place.Runner.Run(ctx, request, &captured)
	return s.Secrets.HidePasswords(captured.String()), err == nil
}

// review checks a small model's read-only command for known mistakes, since such a model trusts any number that it gets.
// It fixes what it can. It returns an error for a mistake that it cannot fix, unless the model repeats the line.
func (s *Shell) review(line string) (fixed string, problems []string, err error) {
	if !s.SmallModel || s.Place.UsesPowerShell() {
		return line, nil, nil
	}
	if file := pitfall.Clobbered(line); file != "" {
		return line, nil, MistakeError{"The > would empty " + text.Line(file) + " before it is read. Edit the file instead."}
	}
	fixed, problems = pitfall.Fix(line)
	if gate.Check(fixed).Level != gate.ReadOnly {
		return line, nil, nil
	}
	if found, ok := pitfall.Check(fixed); ok && !slices.Contains(s.sentBack, line) {
		s.sentBack = append(s.sentBack, line)
		return line, nil, MistakeError{found.Problem}
	}
	return fixed, problems, nil
}
