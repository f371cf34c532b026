package snippetcmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/snippet"
	"hearth/agentcore/textfile"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/cmd/hearth/internal/hostcmd"
	"hearth/internal/sanitize"
)

func (a *app) snippetCommand() *cobra.Command {
	cmd := cmdutil.Group("snippet", "Keep commands and scripts, and have a model work on them",
		a.snippetListCommand(), a.snippetSaveCommand(true), a.snippetSaveCommand(false),
		a.snippetCategoryCommand(), a.snippetExportCommand(), a.snippetRunCommand(),
		cmdutil.ForEachName("remove", "Delete snippets", func(name string) error { return a.Core().Snippets.Remove(name) }),
		&cobra.Command{
			Use: "show NAME", Short: "Print a snippet's text", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				s, err := a.Core().Snippets.Find(args[0])
				if err != nil {
					return err
				}
				return printCode(cmd, s.Text)
			},
		},
	)
	cmd.AddCommand(a.snippetAssistCommands()...)
	return a.SSHConfigFlag(cmd)
}

// printCode writes the exact text to a pipe. For a terminal, it spells out control characters.
func printCode(cmd *cobra.Command, text string) error {
	if console.IsTerminal(cmd.OutOrStdout()) {
		text = strings.TrimSuffix(sanitize.Exact(text), "\n") + "\n"
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func (a *app) snippetListCommand() *cobra.Command {
	var query snippet.Query
	cmd := &cobra.Command{Use: "list [WORD…]", Aliases: []string{"search"}, Short: "List the snippets, or those that hold all the words"}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array, with the texts")
	cmd.Flags().StringVar(&query.Category, "category", "", "only those in this `CATEGORY`")
	cmd.Flags().StringVar(&query.Tag, "tag", "", "only those with this `TAG`")
	cmd.Flags().StringVar(&query.System, "system", "", "only those that run on this `SYSTEM`")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		query.Words = strings.Join(words, " ")
		all, err := a.Core().Snippets.List(query)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "No snippet was found. `hearth snippet add` adds one.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "NAME\tCATEGORY\tSYSTEM\tTAGS\tDESCRIPTION")
		for _, s := range all {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.60s\n", s.Name, cmp.Or(s.Category, "-"), cmp.Or(s.System, "any"),
				cmp.Or(strings.Join(s.Tags, ","), "-"), strings.Join(strings.Fields(s.Description), " "))
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) snippetSaveCommand(adds bool) *cobra.Command {
	var given snippet.Snippet
	cmd := &cobra.Command{Use: "set NAME", Short: "Change the fields of a snippet that flags name", Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	flags.StringVar(&given.Category, "category", "", "its `CATEGORY`; "+snippet.Headers+" holds the templates for headers")
	flags.StringSliceVar(&given.Tags, "tags", nil, "`WORDS` with commas between")
	flags.StringVar(&given.System, "system", "", "the `SYSTEM` that it runs on, such as Linux, or any")
	flags.StringVar(&given.Language, "language", "", "its `LANGUAGE`, if the name or the first line does not show it")
	flags.StringVar(&given.Description, "description", "", "a `TEXT` on what it is for")
	flags.StringVar(&given.Text, "text", "", "the `CODE` itself")
	flags.BoolVar(&given.Literal, "literal", false, "take {{name}} in the code as text, and not as a parameter")
	file := flags.String("file", "", "a `FILE` with the code: a path, HOST:PATH, or - for standard input")
	cmd.MarkFlagsMutuallyExclusive("text", "file")
	if adds {
		cmd.Use = "add [NAME] (--text CODE | --file FILE)"
		cmd.Short = "Add a snippet, and print its name; a name that is taken gets a number"
		cmd.Args = cobra.MaximumNArgs(1)
		cmd.MarkFlagsOneRequired("text", "file")
	} else {
		flags.StringVar(&given.Name, "name", "", "a new `NAME`")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("file") {
			if given.Text, err = a.readCode(cmd, *file); err != nil {
				return err
			}
		}
		if adds {
			given.Name = strings.Join(args, "")
			if given.Name == "" && *file != "" && *file != "-" {
				_, name := hostcmd.SplitHost(*file)
				given.Name = filepath.Base(name)
			}
			given.Name = cmp.Or(given.Name, snippet.Name(given.Text, cmp.Or(given.Language, snippet.Detect("", given.Text), "bash")))
			if given, err = a.Core().Snippets.Add(given); err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), given.Name)
			}
			return err
		}
		former, err := a.Core().Snippets.Find(args[0])
		if err != nil {
			return err
		}
		s := former
		for flag, field := range map[string][2]*string{
			"name": {&s.Name, &given.Name}, "category": {&s.Category, &given.Category},
			"system": {&s.System, &given.System}, "language": {&s.Language, &given.Language},
			"description": {&s.Description, &given.Description}, "text": {&s.Text, &given.Text}, "file": {&s.Text, &given.Text},
		} {
			if flags.Changed(flag) {
				*field[0] = *field[1]
			}
		}
		if flags.Changed("tags") {
			s.Tags = given.Tags
		}
		if flags.Changed("literal") {
			s.Literal = given.Literal
		}
		_, err = a.Core().Snippets.Save(s, former)
		return err
	}
	return cmd
}

// readCode reads a path, HOST:PATH or standard input.
func (a *app) readCode(cmd *cobra.Command, from string) (string, error) {
	in := cmd.InOrStdin()
	if host, _ := hostcmd.SplitHost(from); host != "" {
		d, err := a.openDocument(a.Interruptible(cmd), from, true)
		return d.Text, err
	} else if from != "-" {
		file, err := os.Open(from)
		if err != nil {
			return "", err
		}
		defer file.Close()
		in = file
	}
	const most = 4 * snippet.MaxText // UTF-16 and CRLF shrink
	data, err := io.ReadAll(io.LimitReader(in, most+1))
	if err != nil {
		return "", err
	} else if len(data) > most {
		return "", fmt.Errorf("%s is larger than %d MiB; keep it as a file", from, snippet.MaxText>>20)
	}
	text, err := snippet.Decode(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", from, err)
	}
	return text, err
}

func (a *app) snippetExportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export NAME FILE", Short: "Write a snippet to a path or to HOST:PATH", Args: cobra.ExactArgs(2)}
	replace := cmd.Flags().Bool("replace", false, "replace a file that is there, keeping its mode, owner and line ends")
	cmd.Flags().BoolVar(replace, "force", false, "the same as --replace")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := a.Core().Snippets.Find(args[0])
		if err != nil {
			return err
		}
		ctx := a.Interruptible(cmd)
		d, err := a.openDocument(ctx, args[1], false)
		if err == nil && !d.Missing && !*replace {
			err = errors.New(d.Name() + " exists; --replace replaces it")
		}
		if err == nil {
			_, err = textfile.Save(ctx, a.Core().Machines, d, s.Text)
		}
		return err
	}
	return cmd
}

func (a *app) snippetCategoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "category", Short: "List the categories", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := a.Core().Snippets.List(snippet.Query{})
			if err != nil {
				return err
			}
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "CATEGORY\tSNIPPETS")
			for _, name := range snippet.Categories(all) {
				fmt.Fprintf(table, "%s\t%d\n", name, len(snippet.Query{Category: name}.Filter(all)))
			}
			return table.Flush()
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use: "rename OLD NEW", Short: "Rename a category, or merge it into another", Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return a.Core().Snippets.RenameCategory(args[0], args[1]) },
	}, &cobra.Command{
		Use: "remove NAME", Short: "Remove a category; its snippets stay, without one", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.Core().Snippets.RenameCategory(args[0], "") },
	})
	return cmd
}
