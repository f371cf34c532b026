package tool

import (
	"context"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/internal/survey"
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
	sudo   bool
	typed  bool // Hearth wrote it, for one of the other tools
	native bool
	ended  bool // its end has been reported
	wait   time.Duration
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
	return c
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
	c.reads, c.sudo = reads && !confirm, !reads && survey.UsesSudo(c.judged)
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
	c.reads, c.Category = !confirm, event.CategoryRead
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
