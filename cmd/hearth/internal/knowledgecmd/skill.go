package knowledgecmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/knowledge/skills"
)

func (a *app) skillCommand() *cobra.Command {
	cmd := a.skillListCommand("skill")
	cmd.Short = "Manage the instructions that go with matching requests"
	cmd.AddCommand(a.skillListCommand("list"), a.skillSaveCommand(true),
		a.skillSaveCommand(false), a.skillImportCommand(), a.skillMatchCommand(),
		cmdutil.ForEachName("enable", "Switch skills on", func(name string) error { return a.Core().Skills.Enable(name, true) }),
		cmdutil.ForEachName("disable", "Switch skills off", func(name string) error { return a.Core().Skills.Enable(name, false) }),
		cmdutil.ForEachName("remove", "Delete skills; a built-in one goes back to how it came",
			func(name string) error { return a.Core().Skills.Remove(name) }),
		&cobra.Command{
			Use: "show NAME", Short: "Print a skill as its file", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				s, err := a.Core().Skills.Find(args[0])
				if err == nil {
					_, err = io.WriteString(cmd.OutOrStdout(), s.Markdown())
				}
				return err
			},
		},
		&cobra.Command{
			Use:   "export FOLDER [NAME…]",
			Short: "Write skills, or all of them, to new files",
			Args:  cobra.MinimumNArgs(1),
			RunE:  a.exportSkills,
		},
	)
	return cmd
}

func (a *app) skillListCommand(use string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: "List the skills with their sizes, their use, and hints on which to review", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stats, err := a.Core().Skills.Stats()
			if err != nil {
				return err
			} else if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(stats)
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "NAME\tSTATE\tTARGET\tTOKENS\tUSES\tLAST USED\tNOTES")
			for _, s := range stats {
				state, last := "off", "never"
				if s.Enabled {
					state = "on"
				}
				if s.Count > 0 {
					last = s.Last.Local().Format(time.DateOnly)
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\t%s\n",
					s.Name, state, s.Target, s.Tokens, s.Count, last, strings.Join(append(s.Remarks(), s.Hints...), "; "))
			}
			return table.Flush()
		},
	}
	if use == "list" {
		cmd.Aliases = []string{"stats"}
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (a *app) skillSaveCommand(adds bool) *cobra.Command {
	var given skills.Skill
	var file string
	cmd := &cobra.Command{Use: "set NAME", Short: "Change the fields of a skill that flags name", Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	if adds {
		cmd.Use, cmd.Short = "add NAME (--text TEXT | --file FILE)", "Add a skill"
	} else {
		flags.StringVar(&given.Name, "name", "", "a new `NAME`")
	}
	flags.StringVar(&given.Description, "description", "", "what it is for, as a `TEXT` that is matched too")
	flags.StringSliceVar(&given.Tags, "tags", nil, "`WORDS` or phrases with commas between, any of which makes it match")
	flags.StringVar((*string)(&given.Target), "target", "", "`WHO` gets it: chat, agent, or both as for a new skill")
	flags.StringSliceVar(&given.Hosts, "hosts", nil, "`HOSTS` that get it with every request; \"this computer\" is one")
	flags.StringVar(&given.Body, "text", "", "the instructions, as Markdown `TEXT`")
	flags.StringVar(&file, "file", "", "a `FILE` with the instructions")
	cmd.MarkFlagsMutuallyExclusive("text", "file")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		s, former := skills.Skill{Name: args[0], Enabled: true}, ""
		if !adds {
			former = args[0]
			s, err = a.Core().Skills.Find(former)
		}
		if err == nil && file != "" {
			given.Body, err = skills.ReadFile(file)
			s.Body = given.Body
		}
		if err != nil {
			return err
		}
		s.Name, s.Target, s.Body = cmp.Or(given.Name, s.Name), cmp.Or(given.Target, s.Target), cmp.Or(given.Body, s.Body)
		if flags.Changed("description") {
			s.Description = given.Description
		}
		if flags.Changed("tags") {
			s.Tags = given.Tags
		}
		if flags.Changed("hosts") {
			s.Hosts = given.Hosts
		}
		err = a.Core().Skills.Save(s, former)
		if errors.Is(err, skills.ErrExists) {
			err = fmt.Errorf("%w; choose another name, or change that one with `hearth skill set`", err)
		}
		return err
	}
	return cmd
}

func (a *app) skillImportCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use:   "import FILE…",
		Short: "Import exports, SKILL.md or plain Markdown; all but exports come in disabled",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (failed error) {
			for _, path := range paths {
				switch s, err := a.Core().Skills.Import(path, replace); {
				case errors.Is(err, skills.ErrExists):
					failed = errors.Join(failed, fmt.Errorf("%w; --replace replaces it", err))
				case err != nil:
					failed = errors.Join(failed, err)
				case s.Enabled:
					fmt.Fprintf(cmd.OutOrStdout(), "Imported %s.\n", s.Name)
				default:
					fmt.Fprintf(cmd.OutOrStdout(), "Imported %s, disabled. Read it with `hearth skill show`, then enable it.\n", s.Name)
				}
			}
			return failed
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "replace a skill of the same name")
	return cmd
}

func (a *app) exportSkills(cmd *cobra.Command, args []string) error {
	chosen, err := a.Core().Skills.List()
	if names := args[1:]; len(names) > 0 {
		chosen = nil
		for _, name := range slices.Compact(names) {
			s, missing := a.Core().Skills.Find(name)
			chosen, err = append(chosen, s), errors.Join(err, missing)
		}
	}
	if err != nil {
		return err
	}
	for _, s := range chosen {
		path, err := s.Export(args[0])
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), path)
	}
	return nil
}

func (a *app) skillMatchCommand() *cobra.Command {
	var agent bool
	request := skills.Request{Target: skills.Chat}
	cmd := &cobra.Command{
		Use: "match QUESTION", Short: "Name the skills that a question would get, without asking a model", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			settings := a.Settings.Config.Skills
			if !settings.Enabled {
				return errors.New("skills are switched off; set skills.enabled to use them")
			}
			request.Text, request.All = strings.Join(words, " "), !settings.OnlyMatching
			if agent {
				request.Target = skills.Agent
			}
			all, err := a.Core().Skills.List()
			for _, s := range skills.Pick(all, request) {
				fmt.Fprintln(cmd.OutOrStdout(), s.Name)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&agent, "agent", false, "as the goal of a run")
	cmd.Flags().StringVar(&request.Host, "host", "", "on this `HOST`")
	return cmd
}
