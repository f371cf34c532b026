package snippetcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore"
	"hearth/agentcore/snippet"
	"hearth/agentcore/snippet/assist"
	"hearth/agentcore/textfile"
	"hearth/cmd/hearth/internal/agentcmd"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/cmd/hearth/internal/hostcmd"
	"hearth/inference"
	"hearth/sessions/hosts"
	"hearth/store/policy"
)

// openDocument opens a path, or HOST:PATH.
func (a *app) openDocument(ctx context.Context, arg string, mustExist bool) (d textfile.File, err error) {
	var target *hosts.Target
	host, name := hostcmd.SplitHost(arg)
	dir := ""
	if host == "" {
		dir, err = os.Getwd()
	} else {
		target = new(hosts.Target)
		*target, err = a.Core().Hosts.Resolve(ctx, host)
	}
	if err == nil {
		d, err = textfile.Open(ctx, a.Core().Machines, target, dir, name)
	}
	if err == nil && d.Missing && mustExist {
		err = errors.New("there is no file " + d.Name())
	}
	return d, err
}

// assistance is one AI action on the command line.
type assistance struct {
	assist.Request
	file, lines string
	yes, apply  bool
	pick        int

	cmd  *cobra.Command
	core *agentcore.Core
	// keep stores the new text. describe stores a description, which only a snippet has.
	keep, describe func(string) error
}

func (a *app) snippetAssistCommands() (all []*cobra.Command) {
	shorts := map[assist.Action]string{
		assist.Complete:     "write on at the end, or after --lines",
		assist.Review:       "list problems; --apply also fixes them",
		assist.Change:       "change it as --instruction says",
		assist.Secure:       "fix security problems",
		assist.Alternatives: "offer other ways to do the same",
		assist.Describe:     "say what it does; --apply keeps that as the description",
		assist.Correct:      "correct the wording of comments and messages",
		assist.Translate:    "translate comments and messages --into a language",
		assist.Diagram:      "print a Mermaid diagram of it",
		assist.Art:          "draw --instruction in ASCII, at the top or before --lines",
	}
	for _, action := range assist.Actions() {
		s := &assistance{Request: assist.Request{Action: action}}
		cmd := cmdutil.Requiring(&cobra.Command{
			Use: string(action) + " (NAME | --file FILE)", Short: "AI: " + shorts[action], Args: cobra.MaximumNArgs(1),
		}, policy.AI)
		flags := cmd.Flags()
		flags.StringVar(&s.file, "file", "", "work on this `FILE`: a path or HOST:PATH")
		flags.StringVar(&s.lines, "lines", "", "only on the lines `FROM-TO`")
		flags.StringVar(&s.Instruction, "instruction", "", "a `TEXT` that says more on what you want")
		flags.StringVar(&s.Profile, "profile", "", "the `NAME` of the profile, if not that of the action's role")
		flags.StringArrayVar(&s.Skills, "skill", nil, "also send the skill of this `NAME`; may be repeated")
		flags.BoolVarP(&s.yes, "yes", "y", false, "accept the change without asking")
		switch action {
		case assist.Review, assist.Describe:
			flags.BoolVar(&s.apply, "apply", false, "go on to change it")
		case assist.Alternatives:
			flags.IntVar(&s.pick, "pick", 0, "accept the alternative with this `NUMBER`")
		case assist.Translate:
			flags.StringVar(&s.HumanLanguage, "into", "", "the `LANGUAGE`, if not that of the setting snippets.language")
		case assist.Diagram:
			flags.StringVar(&s.Kind, "kind", "", "the `KIND`: "+strings.Join(assist.DiagramKinds(), ", "))
		}
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 == (s.file != "") {
				return cmdutil.UsageError(errors.New("name either a snippet or a --file"))
			}
			ctx, settings := a.Interruptible(cmd), a.Settings.Config.Snippets
			s.cmd, s.core, s.HumanLanguage, s.Count = cmd, a.Core(), cmp.Or(s.HumanLanguage, settings.Language), settings.Alternatives
			if err := a.loadAssistance(ctx, s, args); err != nil {
				return err
			} else if err := s.selectLines(); err != nil {
				return cmdutil.UsageError(err)
			}
			return s.run(ctx)
		}
		all = append(all, cmd)
	}
	return all
}

func (a *app) loadAssistance(ctx context.Context, s *assistance, names []string) error {
	if s.file != "" {
		d, err := a.openDocument(ctx, s.file, true)
		s.Text, s.Language = d.Text, snippet.Detect(d.Path, d.Text)
		s.Host, _ = hostcmd.SplitHost(s.file)
		s.keep = func(text string) error { _, err := textfile.Save(ctx, s.core.Machines, d, text); return err }
		s.describe = func(string) error { return errors.New("only a snippet has a description") }
		return err
	}
	former, err := s.core.Snippets.Find(names[0])
	changed := former
	setting := func(field *string) func(string) error {
		return func(text string) error {
			*field = text
			_, err := s.core.Snippets.Save(changed, former)
			return err
		}
	}
	s.Text, s.Language, s.keep, s.describe = former.Text, former.Language, setting(&changed.Text), setting(&changed.Description)
	return err
}

func (s *assistance) selectLines() error {
	if s.lines == "" {
		if s.Action == assist.Complete {
			s.From, s.To = len(s.Text), len(s.Text)
		}
		return nil
	}
	first, last, _ := strings.Cut(s.lines, "-")
	from, _ := strconv.Atoi(first) // text that is not a number gives 0, which is refused
	to, _ := strconv.Atoi(cmp.Or(last, first))
	lines := slices.Collect(strings.Lines(s.Text))
	if from < 1 || to < from || to > len(lines) {
		return fmt.Errorf("--lines takes a line or a range within 1-%d, not %q", len(lines), s.lines)
	}
	s.From, s.To = len(strings.Join(lines[:from-1], "")), len(strings.Join(lines[:to], ""))
	return nil
}

func (s *assistance) run(ctx context.Context) error {
	out, status := s.cmd.OutOrStdout(), console.NewStatusLine(s.cmd.ErrOrStderr())
	status.Show("asking the model…")
	result, err := assist.Do(ctx, s.core, s.Request, func(e inference.Event) {
		activity := "thinking"
		switch e.Kind {
		case inference.EventStatus:
			activity = cmp.Or(e.Text, activity)
		case inference.EventText:
			activity = "writing"
		}
		status.Show(activity + "…")
	})
	status.Clear()
	if err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(s.cmd.ErrOrStderr(), "hearth:", note)
	}
	for i, finding := range result.Findings {
		fmt.Fprintf(out, "%d. %s\n", i+1, finding)
	}
	if result.Answer != "" {
		fmt.Fprintln(out, result.Answer)
	}
	switch {
	case len(result.Proposals) > 0:
		return s.offer(ctx, result.Proposals)
	case s.apply && s.Action == assist.Describe:
		return s.describe(result.Answer)
	case s.apply && len(result.Findings) > 0:
		s.Action, s.Findings = assist.Change, result.Findings
		return s.run(ctx)
	}
	return nil
}

func (s *assistance) offer(ctx context.Context, proposals []assist.Proposal) error {
	shown, question := agentcmd.NewProgress(s.cmd.OutOrStdout()), "Accept? [y/N] "
	for i, p := range proposals {
		if len(proposals) > 1 {
			shown.Line(console.StyleDim, "Alternative %d", i+1)
			question = fmt.Sprintf("Accept which? [1-%d/N] ", len(proposals))
		}
		if p.About != "" {
			fmt.Fprintln(s.cmd.OutOrStdout(), p.About)
		}
		shown.Diff(p.Diff)
	}
	if s.pick == 0 && !s.yes {
		if err := agreed(ctx, s.cmd, question, "nothing was changed", func(answer string) bool {
			s.pick, _ = strconv.Atoi(answer)
			return s.pick > 0 || console.IsYes(answer) && len(proposals) == 1
		}); err != nil {
			return err
		}
	}
	if s.pick < 0 || s.pick > len(proposals) {
		return fmt.Errorf("there is no alternative %d, so nothing was changed", s.pick)
	}
	return s.keep(proposals[max(s.pick, 1)-1].Text)
}
