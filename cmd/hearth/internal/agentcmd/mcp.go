package agentcmd

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/mcp"
	"hearth/internal/text"
)

func (a *app) mcpCommand() *cobra.Command {
	return cmdutil.Group("mcp", "Give the agent the tools of MCP servers",
		a.mcpAddCommand(), a.mcpSetCommand(), a.mcpListCommand(), a.mcpTestCommand(),
		a.mcpSwitchCommand("enable", "Switch on a server, some of its tools, or its use on a host", true),
		a.mcpSwitchCommand("disable", "Switch off a server, some of its tools, or its use on a host", false),
		a.mcpAllowCommand("allow", "Let tools run without a question, until the server changes them", true),
		a.mcpAllowCommand("revoke", "Make tools ask again", false),
		&cobra.Command{
			Use: "remove NAME", Short: "Forget a server and its secrets", Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return a.Core().MCP.Remove(args[0]) },
		},
	)
}

func (a *app) mcpListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [NAME]", Short: "List the servers, or the tools of one, and start none", Args: cobra.MaximumNArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array, or for one server an object")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			server, err := a.Core().MCP.Find(args[0])
			if err != nil {
				return err
			}
			return printMCPServer(cmd.OutOrStdout(), server, *asJSON)
		}
		servers, err := a.Core().MCP.List()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]mcp.Server{}, servers...))
		case len(servers) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "There are no MCP servers. Add one with `hearth mcp add NAME -- PROGRAM ARG…`.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "NAME\tSTATE\tTOOLS\tSERVER")
		for _, s := range servers {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, onOrOff(!s.Disabled), s.Summary(), text.Line(s.Address()))
		}
		return table.Flush()
	}
	return cmd
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func (a *app) mcpTestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test NAME", Short: "Start a server, and list and keep its tools", Args: cobra.ExactArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := a.Core().MCP.Find(args[0]); err != nil {
			return err
		}
		server, err := a.Core().MCP.Refresh(a.Interruptible(cmd), args[0])
		if err != nil {
			return fmt.Errorf("the MCP server %s does not work: %w", args[0], err)
		}
		return printMCPServer(cmd.OutOrStdout(), server, *asJSON)
	}
	return cmd
}

func printMCPServer(out io.Writer, s mcp.Server, asJSON bool) error {
	const longest = 90
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	fmt.Fprintf(out, "%s (%s; %s): %s\n", s.Name, onOrOff(!s.Disabled), s.Summary(), text.Line(s.Address()))
	if s.Trusted {
		fmt.Fprintln(out, "  trusted with secrets")
	}
	if s.TimeoutSeconds > 0 {
		fmt.Fprintf(out, "  time limit: %ds\n", s.TimeoutSeconds)
	}
	for _, v := range s.Variables {
		value := v.Value
		if v.Secret {
			value = "in the vault"
		}
		fmt.Fprintf(out, "  %s: %s\n", v.Name, text.Line(value))
	}
	for _, host := range slices.Sorted(maps.Keys(s.Hosts)) {
		fmt.Fprintf(out, "  %s for %s\n", onOrOff(s.Hosts[host]), text.Line(host))
	}
	table := console.NewTable(out)
	for _, t := range s.Tools {
		about := []rune(t.Description)
		if len(about) > longest {
			about = append(about[:longest], '…')
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", t.FullName, s.Permission(t), string(about))
	}
	return table.Flush()
}

func (a *app) mcpSwitchCommand(verb, short string, on bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME [TOOL…]", Short: short, Args: cobra.MinimumNArgs(1)}
	named := cmd.Flags().StringArray("host", nil, "only for runs on this `HOST`")
	here := cmd.Flags().Bool("here", false, "only for runs on this computer")
	others := cmd.Flags().Bool("other-hosts", false, "only for runs on hosts that have no switch of their own")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		hosts := *named
		for _, host := range hosts {
			if _, err := a.Core().Hosts.Resolve(cmd.Context(), host); err != nil {
				return err
			}
		}
		if *here {
			hosts = append(hosts, mcp.ThisComputer)
		}
		if *others {
			hosts = append(hosts, mcp.OtherHosts)
		}
		if len(hosts) > 0 && len(args) > 1 {
			return cmdutil.UsageError(fmt.Errorf("a host's switch is for the whole server, so %s takes tools or hosts, not both", verb))
		}
		return a.Core().MCP.Change(args[0], func(s *mcp.Server) error {
			tools, err := findMCPTools(*s, args[1:])
			for _, t := range tools {
				s.EnableTool(t, on)
			}
			for _, host := range hosts {
				s.EnableHost(host, on)
			}
			if len(tools)+len(hosts) == 0 {
				s.Disabled = !on
			}
			return err
		})
	}
	return cmd
}

func (a *app) mcpAllowCommand(verb, short string, allow bool) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME TOOL…", Short: short, Args: cobra.MinimumNArgs(1)}
	all := cmd.Flags().Bool("all", false, "all the tools that the server has now")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) > 1) {
			return cmdutil.UsageError(fmt.Errorf("name the tools, or give --all; `hearth mcp list %s` shows them", args[0]))
		}
		var changed mcp.Server
		err := a.Core().MCP.Change(args[0], func(s *mcp.Server) error {
			tools, err := findMCPTools(*s, args[1:])
			if *all {
				tools = s.Tools
			}
			for _, t := range tools {
				s.AllowTool(t, allow)
			}
			changed = *s
			return err
		})
		if why := a.Core().MCP.CheckAllowance(changed); err == nil && allow && why != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "hearth: for now the tools still ask: %v\n", why)
		}
		return err
	}
	return cmd
}

func findMCPTools(s mcp.Server, names []string) (tools []mcp.Tool, _ error) {
	for _, name := range names {
		t, found := s.FindTool(name)
		if !found {
			return nil, fmt.Errorf("%s has no tool %q; `hearth mcp test %[1]s` lists them", s.Name, name)
		}
		tools = append(tools, t)
	}
	return tools, nil
}
