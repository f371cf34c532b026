package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/agentcore"
	"hearth/agentcore/schedule"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/bom"
	"hearth/store"
	"hearth/store/backup"
	"hearth/store/config"
)

const passphraseFlag = "passphrase-file"

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup [FILE|FOLDER]", Short: "Save the settings, records, vault and journals in one file", Args: cobra.MaximumNArgs(1),
		Long: "Save the settings, records, vault and journals in one new zip file, and print its name. Hearth may be running.\n" +
			"If the system's keychain guards the vault, you choose a passphrase that opens its secrets on another computer.\n" +
			"Models and the contents of knowledge stores are left out, since they can be made again.",
		RunE: a.writeBackup,
	}
	cmd.Flags().String(passphraseFlag, "", "read the passphrase, or the master password, from this `FILE`; - is standard input")
	cmd.Flags().Bool("no-secrets", false, "leave out the vault")
	return cmd
}

func (a *app) writeBackup(cmd *cobra.Command, args []string) error {
	name := cmp.Or(strings.Join(args, ""), ".")
	if name == "-" {
		return errors.New("a backup cannot go to standard output; name a file or a folder")
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, time.Now().Format("hearth-backup-2006-01-02-150405.zip"))
	}
	passphrase, err := readPassphrase(cmd)
	if err != nil {
		return err
	}
	noSecrets, _ := cmd.Flags().GetBool("no-secrets") // the flag exists
	core := agentcore.Open(a.Dirs, config.Default())
	defer core.Close()
	sealOldCopies(core)
	records := store.New(a.Dirs.Data)
	defer records.Close()
	written, err := backup.Write(a.Interruptible(cmd), name, a.Dirs, records, backup.Options{Passphrase: passphrase, NoSecrets: noSecrets})
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Saved %s. Only the vault and the copies for undo are encrypted, so keep the file private.\n",
		english.Plural(written.Records, "record", ""))
	if written.RunsWithoutUndo > 0 {
		runs := english.Plural(written.RunsWithoutUndo, "run", "")
		fmt.Fprintf(cmd.ErrOrStderr(), "The copies for undo of %s are left out, since they go only under a passphrase (--%s).\n",
			runs, passphraseFlag)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), name)
	return err
}

// sealOldCopies encrypts the undo copies that format 1 left in plain text. Listing the runs has that effect.
func sealOldCopies(core *agentcore.Core) {
	_, _ = core.History.List() // a backup leaves out a copy that is still plain
}

// readPassphrase returns the one line of the file that the flag names, or "" without the flag.
func readPassphrase(cmd *cobra.Command) (string, error) {
	const limit = 4 << 10
	if !cmd.Flags().Changed(passphraseFlag) {
		return "", nil
	}
	name := cmd.Flag(passphraseFlag).Value.String()
	file, err := console.OpenInput(cmd, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := bom.ReadAll(file, limit)
	if err != nil {
		return "", err
	}
	passphrase := strings.Trim(string(data), "\r\n")
	if passphrase == "" || len(data) > limit || strings.ContainsAny(passphrase, "\r\n") {
		return "", fmt.Errorf("--%s %s must hold the passphrase alone, as one line of up to %d KiB", passphraseFlag, name, limit>>10)
	}
	return passphrase, nil
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Put a backup in place, and move what is there aside", Args: cobra.ExactArgs(1),
		RunE: a.restoreBackup,
	}
	cmd.Flags().String(passphraseFlag, "", "read the backup's passphrase from this `FILE`; - is standard input")
	return cmd
}

func (a *app) restoreBackup(cmd *cobra.Command, args []string) error {
	passphrase, err := readPassphrase(cmd)
	if err != nil {
		return err
	}
	ctx := a.Interruptible(cmd)
	var advice []string
	restored, err := backup.Restore(ctx, args[0], a.Dirs, backup.Options{Passphrase: passphrase}, func(dirs config.Dirs) (err error) {
		core := agentcore.Open(dirs, config.Default())
		sealOldCopies(core)
		advice, err = resetAfterRestore(ctx, core)
		return errors.Join(err, core.Close())
	})
	if err != nil {
		return err
	}
	if restored.Aside != "" {
		advice = append(advice, "What it replaced is in "+restored.Aside+".")
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Restored the backup of %s.\n", restored.Made.Local().Format("2006-01-02 15:04"))
	for _, line := range append(restored.Notes, advice...) {
		fmt.Fprintln(cmd.ErrOrStderr(), line)
	}
	return nil
}

// resetAfterRestore disables the restored jobs. They would otherwise repeat work that has run since the backup,
// or that still runs on another computer.
func resetAfterRestore(ctx context.Context, core *agentcore.Core) (advice []string, _ error) {
	jobStore := schedule.Store{Core: core}
	jobs, err := jobStore.List()
	for _, j := range jobs {
		if j.Enabled && err == nil {
			_, err = jobStore.Enable(j.ID, false)
			advice = append(advice, fmt.Sprintf("The job %q is disabled; `hearth schedule enable` starts it again.", j.Name))
		}
	}
	stores, problem := core.Knowledge.List()
	for _, s := range stores {
		// An empty Add marks the store as needing a sync, so that it does not look like a store without matches.
		err = errors.Join(err, core.Knowledge.Add(ctx, s.Name, nil))
	}
	if len(stores) > 0 {
		advice = append(advice, "`hearth knowledge sync`, or the next window, fills the knowledge stores again.")
	}
	return advice, errors.Join(err, problem)
}
