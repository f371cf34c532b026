package hostcmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hearth/cmd/hearth/internal/console"
	"hearth/internal/ask"
	"hearth/internal/sanitize"
	"hearth/sessions/durable"
	"hearth/sessions/files"
	"hearth/sessions/hosts"
	"hearth/sessions/ssh"
)

// connectBriefly logs in for one job, without opening the host's forwards. The caller releases the connection.
func (a *app) connectBriefly(ctx context.Context, name string) (*ssh.Conn, error) {
	target, err := a.Core().Hosts.Resolve(ctx, name)
	if err != nil {
		return nil, err
	}
	target.NoTunnels = true
	return a.Core().Hosts.Connect(ctx, target)
}

func (a *app) hostSessionsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sessions HOST", Short: "List the durable sessions on a host, or end one", Args: cobra.ExactArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	end := cmd.Flags().String("end", "", "end the session with this `ID`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := a.Interruptible(cmd)
		conn, err := a.connectBriefly(ctx, args[0])
		if err != nil {
			return err
		}
		defer conn.Release()
		if cmd.Flags().Changed("end") {
			err = durable.End(ctx, conn, *end)
			if errors.Is(err, durable.ErrGone) {
				return fmt.Errorf("there is no session %q; leave out --end to list them", *end)
			}
			return err
		}
		all, err := durable.List(ctx, conn)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(append([]durable.Info{}, all...))
		case len(all) == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "No sessions.")
			return nil
		}
		table := console.NewTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "ID\tSTATE\tSTARTED\tPROGRAM\tFOLDER")
		for _, s := range all {
			state := "detached"
			if s.Attached {
				state = "attached"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
				s.ID, state, humanize.Time(s.Started), sanitize.Strip(s.Program), sanitize.Strip(s.Dir))
		}
		return table.Flush()
	}
	return cmd
}

func (a *app) hostKeyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "key HOST", Short: "Make a key if there is none, and let it log in to a host", Args: cobra.ExactArgs(1)}
	file := cmd.Flags().String("file", hosts.UsualKeyFile, "the private key's `FILE`; one that exists is used as it is")
	open := cmd.Flags().Bool("no-passphrase", false, "make the key without a passphrase")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, key := a.Interruptible(cmd), hosts.Key{File: *file}
		name, err := files.Expand(files.Local(), key.File)
		if err != nil {
			return err
		}
		if _, err := files.Local().Stat(name); errors.Is(err, fs.ErrNotExist) && !*open {
			answer, err := ask.From(ctx).Ask(ctx, ask.Question{
				Kind: ask.NewSecret, Title: "Passphrase for the new key", Accept: "Make the key",
			})
			if err != nil {
				return fmt.Errorf("%w; --no-passphrase makes a key without one", err)
			}
			key.Passphrase = answer.Text
		}
		fingerprint, err := a.Core().Hosts.InstallKey(ctx, args[0], key)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s now takes the key %s.\n", sanitize.Strip(args[0]), fingerprint)
		}
		return err
	}
	return cmd
}
