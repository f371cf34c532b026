package chatcmd

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/chat"
	"hearth/agentcore/web"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/knowledge/manual"
)

func (a *app) manualCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "manual [PAGE[#SECTION]]", Short: "List, print, search or ask the manual", Args: cobra.MaximumNArgs(1), RunE: printManual,
	}
	search := &cobra.Command{Use: "search WORD…", Short: "List the sections that match, the best first", Args: cobra.MinimumNArgs(1)}
	search.RunE = func(cmd *cobra.Command, words []string) error {
		found := manual.Search(strings.Join(words, " "))
		if len(found) == 0 {
			return errors.New("nothing in the manual matches; try other words")
		}
		return listSections(cmd.OutOrStdout(), found[:min(10, len(found))])
	}
	asking := &cobra.Command{Use: "ask [--profile NAME] QUESTION", Short: "Have a model answer from the manual alone"}
	question := cmdutil.TakeSentence(asking, "question")
	name := asking.Flags().String("profile", "", "the `NAME` of the profile, if not that of the text role")
	asking.RunE = func(cmd *cobra.Command, _ []string) error {
		c := a.chats().New(chat.Info{Profile: *name, Origin: "From the manual", Manual: true})
		c.Add(chat.Exchange{Question: *question})
		return cmdutil.ExplainCancel(PrintAnswer(a.Interruptible(cmd), a.App, NewAnswerPrinter(cmd), c, "", web.Off))
	}
	cmd.AddCommand(search, asking)
	return cmd
}

func printManual(cmd *cobra.Command, args []string) error {
	var sections []manual.Section
	if len(args) == 0 {
		for _, page := range manual.Pages() {
			sections = append(sections, page.Sections[0])
		}
		return listSections(cmd.OutOrStdout(), sections)
	}
	page, section, ok := manual.Find("", args[0])
	if !ok {
		return fmt.Errorf("the manual has no %q; `hearth manual` lists its pages", args[0])
	}
	sections = manual.Pages()[page].Sections
	if section > 0 {
		sections = sections[section : section+1]
	}
	for _, s := range sections {
		if _, err := io.WriteString(cmd.OutOrStdout(), s.Text); err != nil {
			return err
		}
	}
	return nil
}

func listSections(out io.Writer, sections []manual.Section) error {
	table := console.NewTable(out)
	for _, s := range sections {
		fmt.Fprintf(table, "%s\t%s\n", s.Address, s.Name())
	}
	return table.Flush()
}
