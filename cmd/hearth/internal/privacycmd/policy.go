package privacycmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/internal/sanitize"
	"hearth/store/policy"
)

func (a *app) policyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "policy [--json] [FILE]",
		Short: "Show the administrator's policy that is in force, or check a file",
		Args:  cobra.MaximumNArgs(1),
		Long: "Show the policy in force, from " + policy.SystemFile() +
			".\nWith FILE, show what that would say, or the line that is wrong in it, with status 1.",
		PersistentPreRunE: a.PrepareDespiteBadSettings,
	}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON object")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		p := policy.InForce()
		if len(files) > 0 {
			p = policy.Read(files[0])
		} else if p.Err != nil {
			return errors.New(sanitize.Strip(p.Check(policy.AI).Error()))
		}
		switch {
		case p.Err != nil:
			return errors.New(sanitize.Strip(p.Err.Error()))
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(struct {
				Files   []string      `json:"files"`
				Contact string        `json:"contact"`
				Items   []policy.Item `json:"items"`
			}{append([]string{}, p.Files...), p.Contact, p.Items()})
		}
		fmt.Fprintln(cmd.ErrOrStderr(), sanitize.Strip(PolicySource(p)))
		table := console.NewTable(cmd.OutOrStdout())
		for _, item := range p.Items() {
			fmt.Fprintf(table, "%s\t%s\n", item.Key, item.Value)
		}
		if p.Contact != "" {
			fmt.Fprintf(table, "contact\t%s\n", p.Contact)
		}
		return table.Flush()
	}
	return cmd
}

// PolicySource names the files that a policy comes from, or says that there are none.
func PolicySource(p policy.Policy) string {
	return cmp.Or(strings.Join(p.Files, " and "), "there is no "+policy.SystemFile()+", so nothing is restricted")
}
