package tool

import (
	"context"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/allow"
	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/powershell"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/snapshot"
	"hearth/inference/mask"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// command is a command as it is shown, with the exact text that will run.
type command struct {
	event.Command
	exact string
	// judged is exact in the form that the gate saw: without decorative asterisks.
	judged string
	reads  bool // nobody expects it to write, so it belongs in the sandbox
	// onlyReads is the gate's verdict, even for a command that the model wants confirmed.
	onlyReads    bool
	sudo         bool
	typed        bool // Hearth wrote it, for one of the other tools
	howToConfirm string
	fixes        []string // what was wrong with the line that the model wrote
	ended        bool     // its end has been reported
	wait         time.Duration
	targets      snapshot.Targets
	rule         *allow.Rule
	confirm      bool     // the model wants it confirmed
	earlier      []string // the lines that are approved with it, and run first
	// env is the place's variables, without those that could make the command do more than was judged. changedVariables names those.
	env              runner.Env
	changedVariables []string
}

var modelAsks = gate.Verdict{Level: gate.Ask, Reason: "the model asks for confirmation"}

// judge gives a command its ID and its verdict, which the model and the profile can raise but not lower.
func (s *Shell) judge(ctx context.Context, c command, purpose string) command {
	if !c.typed {
		c.env = s.Place.Env
	}
	judge := s.judgePOSIX
	if s.Place.UsesPowerShell() {
		judge = s.judgePowerShell
	}
	c = judge(ctx, c)
	c.ID, c.Line, c.Purpose = s.Run.NextID(), text.Visible(c.exact), text.Line(purpose)
	if !c.typed && c.Verdict.Level != gate.Refuse {
		c.Targets = s.findTargets(ctx, c)
	}
	if c.Verdict.Level == gate.Ask && !c.onlyReads && !s.Run.ReadOnly() {
		s.predictUndo(ctx, &c)
		s.recall(ctx, &c)
	}
	return c
}

// findTargets hides the known secrets, since a flag's value may come from any variable.
func (s *Shell) findTargets(ctx context.Context, c command) []event.Target {
	targets, masker := s.Place.Targets(ctx, c.exact, c.earlier...), mask.Masker{Shared: s.Secrets}
	for i := range targets {
		targets[i].Value = masker.Text(targets[i].Value)
	}
	return targets
}

// recall finds the remembered approval that covers a command, or else one that would.
func (s *Shell) recall(ctx context.Context, c *command) {
	if s.Place.UsesPowerShell() || s.Run.Unasked() {
		return
	}
	covers := func(rules ...allow.Rule) bool {
		rest, ok := allow.Cover(rules, c.exact)
		return ok && s.judgePOSIX(ctx, command{exact: rest, env: c.env}).Verdict.Level == gate.ReadOnly && s.secretRisk(ctx, c.exact) == ""
	}
	rules := slices.DeleteFunc(slices.Clone(s.Rules), func(rule allow.Rule) bool { return !rule.HoldsFor(c.TargetLines()) })
	if covers(rules...) {
		found := gate.InspectRemembered(ctx, s.gatePlace(c.env), c.exact)
		if found.Risk != "" {
			c.Verdict.Reason = "your remembered approval does not count here: " + found.Risk
			return
		}
		c.changedVariables = found.Changed
		var used []string
		for _, rule := range rules {
			if _, ok := allow.Cover([]allow.Rule{rule}, c.exact); ok {
				used = append(used, rule.Command()+" "+rule.Scope())
			}
		}
		c.Remembered = strings.Join(used, "; ")
	} else if rule, ok := allow.Suggest(c.exact); ok && s.MayRemember && covers(rule) {
		if gate.InspectRemembered(ctx, s.gatePlace(c.env), c.exact).Risk == "" {
			rule.Bound, rule.Targets = true, c.TargetLines()
			c.rule, c.Rememberable = &rule, rule.Command()
		}
	}
}

func (s *Shell) gatePlace(env runner.Env) gate.Place {
	return gate.Place{Machine: s.Place.Runner, Dir: s.Place.Dir, Env: env}
}

func (s *Shell) judgePOSIX(ctx context.Context, c command) command {
	c.judged = edit.WithoutDecoration(c.exact, s.Run.SawMask())
	c.Verdict, c.Category = gate.Check(c.judged), event.CategoryExecute
	if c.Verdict.Level == gate.Ask && s.Place.Probed.Sudo.NeedsPassword() {
		c.exact, c.judged = survey.BareSudo(c.exact), survey.BareSudo(c.judged)
		c.Verdict = gate.Check(c.judged)
	}
	reads := c.Verdict.Level == gate.ReadOnly
	if c.Verdict.Level != gate.Refuse { // it may be too large or too deep to parse
		c.Category = event.Category(survey.Category(c.judged, reads))
	}
	c.onlyReads, c.reads, c.sudo = reads, reads && !c.confirm, !reads && survey.UsesSudo(c.judged)
	if !reads {
		return c
	}
	if c.confirm {
		c.Verdict = modelAsks
	} else if !s.Run.Unasked() {
		found := gate.Inspect(ctx, s.gatePlace(c.env), c.judged)
		c.env, c.changedVariables = found.Env, found.Changed
		if found.Risk != "" {
			c.Verdict = gate.Verdict{Level: gate.Ask, Reason: found.Risk}
		}
	}
	if risk := s.secretRisk(ctx, c.judged); risk != "" {
		c.Verdict = gate.Verdict{Level: gate.Ask, Reason: risk + ", and the model is not on this computer"}
	}
	return c
}

func (s *Shell) judgePowerShell(_ context.Context, c command) command {
	line := c.exact
	c.judged = line
	c.Verdict, c.Category = gate.CheckPowerShell(line), event.CategoryExecute
	if c.Verdict.Level != gate.ReadOnly {
		return c
	}
	c.onlyReads = true
	c.reads = !c.confirm
	c.Category = event.CategoryRead
	if reading, _ := powershell.Check(line); c.confirm {
		c.Verdict = modelAsks
	} else if reading.Contents && s.Run.Remote() {
		c.Verdict = gate.Verdict{Level: gate.Ask, Reason: "it shows files, which may hold secrets, and the model is not on this computer"}
	}
	return c
}

// sweepLimit bounds all searches for secret files for one command. Past it, the user is asked.
const sweepLimit = 10 * time.Second

// secretRisk says why a line that only reads may show a secret file to a remote model, if it may.
func (s *Shell) secretRisk(ctx context.Context, line string) string {
	if !s.Run.Remote() {
		return ""
	}
	dir := s.Place.Dir
	line = survey.ExpandPaths(line, s.Place.Env.Get)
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
		look := runner.Command{Line: sweep.Listing(), Dir: "/", Sandboxed: s.Place.Probed.Sandbox != "", SystemOnly: true}
		_, err := s.Place.Runner.Run(ctx, look, &listing)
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
