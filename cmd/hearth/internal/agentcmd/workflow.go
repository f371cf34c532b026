package agentcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore"
	"hearth/agentcore/workflow"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/store/policy"
)

// workflowJob holds the flags and state of one `hearth workflow` command.
type workflowJob struct {
	workflow.Options
	languages                         []string
	output                            string
	swarm, guard, save, asJSON, force bool
}

func (a *app) workflowCommand() *cobra.Command {
	o := &workflowJob{Options: workflow.Defaults()}
	cmd := cmdutil.Requiring(&cobra.Command{
		Use: "workflow [--swarm] [ID]", Short: "Turn a successful run, or a swarm, into a script", Args: cobra.MaximumNArgs(1),
		Long: "Turn a successful run, or a swarm with its hosts, into a script, which is checked but never run.\n" +
			"Without an ID it takes the last one.",
		Example: "  hearth workflow last --output fix.sh\n  hearth workflow --swarm last --language ansible,python --save",
	}, policy.AI)
	flags := cmd.Flags()
	flags.BoolVar(&o.swarm, "swarm", false, "the ID is that of a swarm")
	flags.StringSliceVarP(&o.languages, "language", "l", nil,
		"`NAMES` of bash, python, perl, ruby, powershell, ansible, cmd, applescript; by default that of --output, or bash")
	flags.IntVar(&o.Suggestions, "suggestions", o.Suggestions, "the `NUMBER` of scripts in each language")
	flags.StringSliceVar(&o.Without, "without", nil,
		"leave out hardening: `NAMES` of "+strings.Join(workflow.Names(workflow.Hardening()), ", ")+", or all")
	flags.BoolVar(&o.guard, "input-hardening", false, "have the script check its input, with every guard")
	flags.StringSliceVar(&o.Guards, "guards", nil,
		"input hardening with only these `NAMES` of "+strings.Join(workflow.Names(workflow.Guards()), ", "))
	flags.IntVar(&o.MaxFileMB, "max-file-size", o.MaxFileMB, "the largest input file in `MB`, for the guard size; 0 is no limit")
	flags.StringVar(&o.Header, "header", "", "add this `SNIPPET` of the category Script-Header")
	flags.BoolVar(&o.Flowchart, "flowchart", false, "end with a Mermaid flowchart, as a comment")
	flags.StringVar(&o.Instruction, "instruction", "", "a `TEXT` that says more on what you want")
	flags.StringVar(&o.Profile, "profile", "", "the `NAME` of the profile, if not that of the coding role")
	flags.StringVar(&o.output, "output", "", "write a new file at `PATH`, or into that folder")
	flags.BoolVar(&o.force, "force", false, "overwrite a file that exists")
	flags.BoolVar(&o.save, "save", false, "keep it in the snippet library")
	flags.BoolVar(&o.asJSON, "json", false, "print an array of the scripts, with what the check found")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := o.settle(); err != nil {
			return cmdutil.UsageError(err)
		}
		if _, err := os.Lstat(o.output); err == nil && !o.intoFolder() {
			return fmt.Errorf("%s is there already; name another file, or remove it", o.output)
		} else if _, err := os.Stat(filepath.Dir(o.output)); err != nil {
			return fmt.Errorf("there is no folder for --output; make it first: %w", err)
		}
		load := workflow.FromRun
		if o.swarm {
			load = workflow.FromSwarm
		}
		source, err := load(a.Core(), append(args, "last")[0])
		if err != nil {
			return err
		}
		return o.fill(a.Interruptible(cmd), cmd, a.Core(), source)
	}
	return cmd
}

func (o *workflowJob) intoFolder() bool {
	info, err := os.Stat(o.output)
	return err == nil && info.IsDir()
}

// settle turns the flags into Options.
func (o *workflowJob) settle() error {
	if len(o.languages) > 0 {
		o.Languages = nil
	} else if l, err := workflow.ParseLanguage(strings.Replace(filepath.Ext(o.output), "yaml", "yml", 1)); err == nil && !o.intoFolder() {
		o.Languages = []workflow.Language{l}
	}
	for _, name := range o.languages {
		l, err := workflow.ParseLanguage(name)
		if err != nil {
			return err
		}
		o.Languages = append(o.Languages, l)
	}
	if slices.Contains(o.Without, "all") {
		o.Without = workflow.Names(workflow.Hardening())
	}
	if o.guard && len(o.Guards) == 0 {
		o.Guards = workflow.Names(workflow.Guards())
	}
	if err := o.Check(); err != nil {
		return err
	}
	if len(o.Variants()) > 1 && !o.intoFolder() && (o.output != "" || !o.save && !o.asJSON) {
		return errors.New("several scripts need --save, --json, or a folder as --output")
	}
	return nil
}

// fill generates the scripts. It delivers each as soon as it is ready, and continues after one fails.
func (o *workflowJob) fill(ctx context.Context, cmd *cobra.Command, core *agentcore.Core, source workflow.Source) error {
	status, scripts := console.NewStatusLine(cmd.ErrOrStderr()), []workflow.Script{}
	var failures []error
	for _, v := range o.Variants() {
		s, err := workflow.Write(ctx, core, source, o.Options, v, func(doing string) {
			status.Show(v.Language.Title() + ": " + doing + "…")
		})
		status.Clear()
		if err == nil {
			scripts = append(scripts, s)
			err = o.deliver(cmd, core, s)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", cmp.Or(s.Name, v.Language.Title()), err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	if o.asJSON {
		failures = append(failures, json.NewEncoder(cmd.OutOrStdout()).Encode(scripts))
	}
	return errors.Join(failures...)
}

func (o *workflowJob) deliver(cmd *cobra.Command, core *agentcore.Core, s workflow.Script) (err error) {
	for _, note := range slices.Concat(s.Notes, []string{s.Syntax.String(), s.Syntax.Problem}, s.Faults) {
		if note != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", s.Name, note)
		}
	}
	var places []string
	if o.output != "" {
		path := o.output
		if o.intoFolder() {
			path = filepath.Join(path, s.Name)
		}
		err = s.Create(core, path, o.force)
		if errors.Is(err, fs.ErrExist) && o.intoFolder() {
			for n := 2; errors.Is(err, fs.ErrExist); n++ {
				path = filepath.Join(o.output,
					fmt.Sprint(strings.TrimSuffix(s.Name, s.Language.Extension()), "-", n, s.Language.Extension()))
				err = s.Create(core, path, o.force)
			}
		}
		if errors.Is(err, fs.ErrExist) {
			err = cmdutil.ErrExportExists(path)
		}
		places = append(places, path)
	}
	if o.save && err == nil {
		saved, failure := core.Snippets.Add(s.Snippet())
		places, err = append(places, saved.Name), failure
	}
	switch {
	case o.asJSON:
	case err != nil || len(places) == 0: // a script that could not be kept is not lost
		fmt.Fprint(cmd.OutOrStdout(), s.Text)
	default:
		fmt.Fprintln(cmd.OutOrStdout(), strings.Join(places, "\n"))
	}
	if err == nil && !s.OK() {
		return errors.New("a problem remains after one repair; fix it yourself, or try again")
	}
	return err
}
