package tool

import (
	"context"
	"strings"
	"time"

	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/snapshot"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// command is a command as it is shown, with the exact text that will run.
type command struct {
	event.Command
	exact string
	// judged is exact as the gate saw it, without asterisks that are only decoration.
	judged string
	reads  bool // nobody expects it to write, so it belongs in the sandbox
	// onlyReads is the gate's word, also for a command that the model wants confirmed.
	onlyReads bool
	sudo      bool
	typed     bool // Hearth wrote it, for one of the other tools
	native    bool
	ended     bool // its end has been reported
	wait      time.Duration
	targets   snapshot.Targets
	rule      *allow.Rule
}

var modelAsks = gate.Verdict{Level: gate.Ask, Reason: "the model asks for confirmation"}

// judge gives a command its ID and its verdict, which the model and the profile can raise but not lower.
func (s *Shell) judge(ctx context.Context, line, purpose string, confirm bool) command {
	judge := s.judgePOSIX
	if s.Place.UsesPowerShell() {
		judge = s.judgePowerShell
	}
	c := judge(ctx, line, confirm)
	c.ID, c.Line, c.Purpose = s.Run.NextID(), text.Visible(c.exact), text.Line(purpose)
	if c.Verdict.Level == gate.Ask && !c.onlyReads && !s.Run.ReadOnly() {
		s.foreseeUndo(ctx, &c)
		s.recall(ctx, &c)
	}
	return c
}

// recall finds the remembered approval that covers a command, or else one that would.
func (s *Shell) recall(ctx context.Context, c *command) {
	if s.Place.UsesPowerShell() || s.Run.Unasked() {
		return
	}
	covers := func(rules ...allow.Rule) bool {
		rest, ok := allow.Cover(rules, c.exact)
		return ok && s.judgePOSIX(ctx, rest, false).Verdict.Level == gate.ReadOnly && s.secretRisk(ctx, c.exact) == ""
	}
	if covers(s.Rules...) {
		var used []string
		for _, rule := range s.Rules {
			if _, ok := allow.Cover([]allow.Rule{rule}, c.exact); ok {
				used = append(used, rule.Command()+" "+rule.Scope())
			}
		}
		c.Remembered = strings.Join(used, "; ")
	} else if rule, ok := allow.Suggest(c.exact); ok && s.MayRemember && covers(rule) {
		c.rule, c.Rememberable = &rule, rule.Command()
	}
}

func (s *Shell) judgePOSIX(ctx context.Context, line string, confirm bool) command {
	c := command{exact: line, judged: edit.WithoutDecoration(line, s.Run.SawMask())}
	c.Verdict, c.Category = gate.Check(c.judged), event.CategoryExecute
	if c.Verdict.Level == gate.Ask && s.Place.Probed.Sudo.NeedsPassword() {
		c.exact, c.judged = survey.BareSudo(c.exact), survey.BareSudo(c.judged)
		c.Verdict = gate.Check(c.judged)
	}
	reads := c.Verdict.Level == gate.ReadOnly
	if c.Verdict.Level != gate.Refuse { // it may be too large or too deep to parse
		c.Category = event.Category(survey.Category(c.judged, reads))
	}
	c.onlyReads, c.reads, c.sudo = reads, reads && !confirm, !reads && survey.UsesSudo(c.judged)
	if !reads {
		return c
	}
	if confirm {
		c.Verdict = modelAsks
	} else if risk := s.folderRisk(ctx, c.judged); risk != "" {
		c.Verdict = gate.Verdict{Level: gate.Ask, Reason: risk}
	}
	if risk := s.secretRisk(ctx, c.judged); risk != "" {
		c.Verdict = gate.Verdict{Level: gate.Ask, Reason: risk + ", and the model is not on this computer"}
	}
	return c
}

func (s *Shell) judgePowerShell(_ context.Context, line string, confirm bool) command {
	c := command{exact: line, judged: line}
	c.Verdict, c.Category = gate.CheckPowerShell(line), event.CategoryExecute
	if c.Verdict.Level != gate.ReadOnly {
		return c
	}
	c.onlyReads, c.reads, c.Category = true, !confirm, event.CategoryRead
	if reading, _ := powershell.Check(line); confirm {
		c.Verdict = modelAsks
	} else if reading.Contents && s.Run.Remote() {
		c.Verdict = gate.Verdict{Level: gate.Ask, Reason: "it shows files, which may hold secrets, and the model is not on this computer"}
	}
	return c
}

// folderRisk says how the folder could make a line that only reads run a program, if it could.
func (s *Shell) folderRisk(ctx context.Context, line string) string {
	if s.Run.Unasked() {
		return ""
	}
	return gate.FolderRisk(ctx, s.Place.Runner, s.Place.Dir, line)
}

// sweepLimit is for all the looks that one command takes. Past it, the user is asked.
const sweepLimit = 10 * time.Second

// secretRisk says why a line that only reads may show a secret file to a remote model, if it may.
func (s *Shell) secretRisk(ctx context.Context, line string) string {
	if !s.Run.Remote() {
		return ""
	}
	dir := s.Place.Dir
	if file := survey.SecretFile(line, dir); file != "" {
		return text.Line(file) + " may hold secrets"
	}
	if s.Run.Unasked() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, sweepLimit)
	defer cancel()
	for _, sweep := range survey.Sweeps(line, dir) {
		var listing strings.Builder
		_, err := s.Place.Runner.Run(ctx, runner.Command{Line: sweep.Listing(), Dir: "/", Sandboxed: s.Place.Probed.Sandbox != ""}, &listing)
		files := strings.Split(listing.String(), "\n")
		for _, file := range files {
			if sweep.Reaches(file) {
				return "it also reads " + text.Line(strings.TrimPrefix(file, dir+"/")) + ", which may hold secrets"
			}
		}
		if err != nil || len(files) > survey.MostListed {
			return "it reads too many files to tell whether one holds secrets"
		}
	}
	return ""
}
