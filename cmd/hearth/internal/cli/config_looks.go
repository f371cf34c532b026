package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/colorscheme"
	"hearth/store/config"
	"hearth/store/lookimport"
)

func (a *app) schemesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schemes",
		Short: "List the colour schemes, and the family that has a dark and a light variant of each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := console.NewTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "NAME\tBACKGROUND\tFAMILY")
			for _, v := range colorscheme.Variants() {
				shade, family := "dark", "-"
				if v.Background.IsLight() {
					shade = "light"
				}
				if s, _ := colorscheme.Find(v.Family()); s.Dark != s.Light {
					family = s.Name
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", v.Name(), shade, family)
			}
			return table.Flush()
		},
	}
}

func (a *app) importLooksCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "import [alacritty|kitty|ghostty|FILE]",
		Short:   "Take the colours, font and opacity of another terminal",
		Example: "  hearth config import ghostty\n  hearth config import --dry-run ~/themes/nord.toml",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the changes, and make none")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := fileToImport(strings.Join(args, ""))
		if err != nil {
			return err
		}
		look, err := lookimport.Read(path)
		if err != nil {
			return err
		}
		for _, note := range look.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "hearth:", note)
		}
		saved := config.Source{Path: a.Source.Path}.Load().Config // without this start's -o
		changes := look.Changes(saved)
		if len(changes) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), "The settings are already as in", path)
			return nil
		}
		if !dryRun {
			if err := a.Source.SaveAll(changes...); err != nil {
				return err
			}
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lookimport.Describe(saved, changes), "\n"))
		return err
	}
	return cmd
}

// fileToImport takes a path, a terminal's name, or nothing if only one terminal has a configuration.
func fileToImport(argument string) (string, error) {
	found := lookimport.Find()
	var names []string
	for _, f := range found {
		if strings.EqualFold(argument, string(f.Terminal)) || argument == "" && len(found) == 1 {
			return f.Path, nil
		}
		names = append(names, strings.ToLower(string(f.Terminal)))
	}
	switch strings.ToLower(argument) {
	case "alacritty", "kitty", "ghostty":
		return "", fmt.Errorf("no configuration of %s was found; give the path of its file", argument)
	case "":
		if len(found) == 0 {
			return "", errors.New("no configuration of Alacritty, kitty or Ghostty was found; give the path of one")
		}
		return "", cmdutil.UsageError(fmt.Errorf("name the terminal to import from: %s", strings.Join(names, " or ")))
	}
	return argument, nil
}
