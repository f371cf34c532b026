package fleetcmd

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hearth/agentcore/schedule"
	"hearth/cmd/hearth/internal/cmdutil"
	"hearth/internal/notify"
	"hearth/store/config"
)

func (a *app) runJobCommand() *cobra.Command {
	var asJSON bool
	cmd := a.onJob("run", "Run a job now, also a disabled one, just as it would run by itself",
		func(cmd *cobra.Command, j schedule.Job) error {
			r, result, err := a.jobs().RunNow(a.Interruptible(cmd), j.ID, a.Settings.Config)
			if asJSON && r.Outcome != "" {
				err = errors.Join(err, printSwarmJSON(cmd.OutOrStdout(), result))
			} else {
				err = errors.Join(err, printComparison(cmd.OutOrStdout(), result))
			}
			switch {
			case err != nil || r.Outcome == schedule.Done:
				return err
			case r.Outcome == schedule.NeedsApproval:
				return cmdutil.ExitError{Status: cmdutil.ExitDeclined, Err: fmt.Errorf("%s stopped: %s", j.Name, r.Summary)}
			}
			return fmt.Errorf("%s: %s: %s", j.Name, r.Outcome, r.Summary)
		})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of {host, ok, output}")
	return cmd
}

func (a *app) serveJobsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Run the jobs at their times, until this is ended", Args: cobra.NoArgs}
	unlock := cmd.Flags().Bool("unlock", false, "first ask for the vault's master password, for the jobs that need it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := a.Interruptible(cmd)
		jobs := a.jobs()
		logger := log.New(cmd.ErrOrStderr(), "", log.LstdFlags)
		if *unlock {
			if err := a.Core().Vault.Unlock(ctx); err != nil {
				return err
			}
		}
		all, err := jobs.List()
		if err != nil {
			return err
		}
		logger.Printf("serving %s", english.Plural(len(all), "job", ""))
		tried := map[string]string{}
		schedule.Server{
			Store: jobs, Settings: a.liveSettings(logger),
			OnRun: func(j schedule.Job, r schedule.Run) {
				logger.Print(strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", j.Name, r.Verdict(), r.Summary), ": "))
			},
			Problem: func(err error) { logger.Print(err) },
			OnNotice: func(j schedule.Job) {
				// Without a desktop, the notice waits for the next window.
				if tried[j.ID] != j.Notice && notify.Desktop("Job "+j.Name, j.Notice) == nil {
					jobs.Seen(j)
				} else {
					tried[j.ID] = j.Notice
				}
			},
		}.Serve(ctx)
		return nil
	}
	return cmd
}

// liveSettings reads config.toml anew for each run, and keeps the last good one.
func (a *app) liveSettings(logger *log.Logger) func() config.Config {
	var mu sync.Mutex
	good := a.Settings.Config
	return func() config.Config {
		mu.Lock()
		defer mu.Unlock()
		if loaded := a.Source.Load(); loaded.Err == nil {
			good = loaded.Config
		} else {
			logger.Print(loaded.Err)
		}
		a.Core().Apply(good)
		return good
	}
}

func (a *app) jobUnitCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "unit", Short: "Print or install a systemd user unit for `hearth schedule serve`", Args: cobra.NoArgs}
	install := cmd.Flags().Bool("install", false, "write it into the folder of your own units")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		program, err := os.Executable()
		if err != nil {
			return err
		} else if !*install {
			_, err = fmt.Fprint(cmd.OutOrStdout(), schedule.Unit(program))
			return err
		}
		path, err := schedule.InstallUnit(program)
		if err != nil {
			return fmt.Errorf("installing the unit: %w", err)
		}
		fmt.Fprintf(cmd.ErrOrStderr(),
			"Wrote %s. To start it, now and at each login:\n  systemctl --user daemon-reload && systemctl --user enable --now %s\n"+
				"`loginctl enable-linger` keeps it running while you are logged out.\n", path, schedule.UnitName)
		return nil
	}
	return cmd
}
