package agentcmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/cmd/hearth/internal/console"
	"hearth/inference/mcp"
	"hearth/internal/ask"
	"hearth/internal/bom"
)

// mcpFlags says how a server is reached.
type mcpFlags struct {
	url                      string
	env, headers             []string
	secretEnv, secretHeaders []string
	unset                    []string
	trusted                  bool
	timeout                  time.Duration
}

func newMCPFlags(cmd *cobra.Command) *mcpFlags {
	f, flags := &mcpFlags{}, cmd.Flags()
	flags.StringVar(&f.url, "url", "", "the `URL` of a server over HTTP")
	flags.StringArrayVar(&f.env, "env", nil, "set an environment variable of the program, as `NAME=VALUE`")
	flags.StringArrayVar(&f.headers, "header", nil, "send a header to the URL, as `'NAME: VALUE'`")
	flags.StringArrayVar(&f.secretEnv, "secret-env", nil, "ask for the variable `NAME`, or read a line of input, and keep it in the vault")
	flags.StringArrayVar(&f.secretHeaders, "secret-header", nil, "the same for the header `NAME`, such as Authorization")
	flags.BoolVar(&f.trusted, "trusted", false, "the server keeps everything on this computer, so it may get secrets and work offline")
	flags.DurationVar(&f.timeout, "timeout", mcp.DefaultTimeout, "how long a call may take")
	return f
}

// nameAndProgram accepts NAME, and after -- a program.
func nameAndProgram(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash == 1 || dash < 0 && len(args) == 1 {
		return nil
	}
	return errors.New("give one name, and then -- and the program with its arguments, or --url")
}

func (a *app) mcpAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME [--url URL | -- PROGRAM ARG…]", Short: "Add a server, and list its tools", Args: nameAndProgram,
		Example: "  hearth mcp add git -- uvx mcp-server-git\n" +
			"  hearth mcp add tickets --url https://mcp.example.org/mcp --secret-header Authorization",
	}
	flags := newMCPFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.saveMCPServer(cmd, flags, mcp.Server{Name: args[0]}, args[1:], a.Core().MCP.Add)
	}
	return cmd
}

func (a *app) mcpSetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set NAME [-- PROGRAM ARG…]", Short: "Change how a server is reached", Args: nameAndProgram}
	flags := newMCPFlags(cmd)
	cmd.Flags().StringArrayVar(&flags.unset, "unset", nil, "remove the variable or header `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := a.Core().MCP.Find(args[0])
		if err != nil {
			return err
		}
		return a.saveMCPServer(cmd, flags, server, args[1:], a.Core().MCP.Update)
	}
	return cmd
}

func (a *app) saveMCPServer(
	cmd *cobra.Command, f *mcpFlags, s mcp.Server, program []string, save func(context.Context, mcp.Server) error,
) error {
	if err := f.apply(cmd, &s, program); err != nil {
		return cmdutil.UsageError(err)
	}
	ctx := a.Interruptible(cmd)
	if err := f.readSecrets(ctx, cmd, &s); err != nil {
		return err
	}
	if err := save(ctx, s); err != nil {
		return err
	}
	listed, err := a.Core().MCP.Refresh(ctx, s.Name)
	if err != nil {
		const warning = "hearth: %s is saved, but does not work yet: %v\nOnce that is fixed, run `hearth mcp test %[1]s`.\n"
		fmt.Fprintf(cmd.ErrOrStderr(), warning, s.Name, err)
		return nil
	}
	if err := printMCPServer(cmd.OutOrStdout(), listed, false); err != nil {
		return err
	}
	if len(listed.Allowed) == 0 && len(listed.Tools) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "Each tool asks before it runs. `hearth mcp allow %s TOOL` lets one run unasked.\n", s.Name)
	}
	return nil
}

// apply changes s as the flags say. Secrets get their names, but no values yet.
func (f *mcpFlags) apply(cmd *cobra.Command, s *mcp.Server, program []string) (err error) {
	if len(program) > 0 || f.url != "" {
		if (s.URL == "") != (f.url == "") {
			s.Variables = nil // environment variables and headers are not interchangeable
		}
		s.Command = program
		s.URL = f.url
		s.Dir = ""
		s.Trusted = false
	}
	if len(program) > 0 {
		if s.Dir, err = os.Getwd(); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("trusted") {
		s.Trusted = f.trusted
	}
	if cmd.Flags().Changed("timeout") {
		if f.timeout <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		s.TimeoutSeconds = int(math.Ceil(f.timeout.Seconds()))
	}
	for _, name := range f.unset {
		if !s.UnsetVariable(name) {
			return fmt.Errorf("%s has no variable or header %q", s.Name, name)
		}
	}
	plain, secret, between, form := f.env, f.secretEnv, "=", "--env takes NAME=VALUE"
	switch {
	case s.URL == "" && len(f.headers)+len(f.secretHeaders) > 0:
		return errors.New("headers are for a server with --url; a program takes --env and --secret-env")
	case s.URL != "" && len(f.env)+len(f.secretEnv) > 0:
		return errors.New("environment variables are for a program; a server with --url takes --header and --secret-header")
	case s.URL != "":
		plain, secret, between, form = f.headers, f.secretHeaders, ":", "--header takes 'NAME: VALUE'"
	}
	for _, pair := range plain {
		name, value, ok := strings.Cut(pair, between)
		if !ok {
			return errors.New(form)
		}
		s.SetVariable(mcp.Variable{Name: name, Value: strings.TrimSpace(value)})
	}
	for _, name := range secret {
		s.SetVariable(mcp.Variable{Name: name, Secret: true})
	}
	err = s.Check()
	if errors.Is(err, mcp.ErrPlainSecret) {
		return fmt.Errorf("%w (--secret-env NAME or --secret-header NAME)", err)
	}
	return err
}

// readSecrets asks for each secret, or reads one line for each from a pipe.
func (f *mcpFlags) readSecrets(ctx context.Context, cmd *cobra.Command, s *mcp.Server) error {
	lines := bufio.NewScanner(bom.NewReader(cmd.InOrStdin()))
	for _, name := range append(f.secretEnv, f.secretHeaders...) {
		value := ""
		if console.IsTerminal(cmd.InOrStdin()) {
			typed, err := ask.From(ctx).Ask(ctx, ask.Question{Kind: ask.Secret, Title: name + " for " + s.Name})
			if err != nil {
				return err
			}
			value = strings.TrimSpace(typed.Text)
		}
		for !console.IsTerminal(cmd.InOrStdin()) && value == "" && lines.Scan() {
			value = strings.TrimSpace(lines.Text())
		}
		if value == "" {
			return errors.Join(fmt.Errorf("no value was given for %s; type it, or pipe in one line for each secret", name), lines.Err())
		}
		s.SetVariable(mcp.Variable{Name: name, Value: value, Secret: true})
	}
	return nil
}
