package swarm

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/store/config"
)

// fleet is one real sshd under the names h0, h1 and so on, and the name dead, at which nothing listens.
type fleet struct {
	Store
	t       testing.TB
	server  *sshd.Server
	options Options
}

func newFleet(t testing.TB, server *sshd.Server) *fleet {
	settings := config.Default()
	settings.Models.PreventSleep = false
	core := agentcore.Open(config.DirsUnder(t.TempDir()), settings)
	t.Cleanup(func() { core.Close() })
	box, err := os.ReadFile(server.ConfigFile)
	must(t, err)
	core.Hosts.ConfigFile = filepath.Join(t.TempDir(), "config")
	text := fmt.Sprintf("Host dead\n  Port %d\n", sshd.RefusingPort(t))
	text += server.Fleet(t, names(40)...)
	for _, name := range names(4) {
		text += fmt.Sprintf("Host %s\n  SetEnv LC_HOST=%[1]s\n", name)
	}
	must(t, os.WriteFile(core.Hosts.ConfigFile, []byte(text+strings.Replace(string(box), "Host box", "Host *", 1)), 0o600))
	return &fleet{Store{core}, t, server, Options{Settings: settings}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func names(n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprint("h", i))
	}
	return all
}

func (f *fleet) start(spec Spec) *Swarm {
	f.t.Helper()
	s, err := f.Start(f.t.Context(), spec, f.options)
	must(f.t, err)
	f.t.Cleanup(s.Close)
	return s
}

func (f *fleet) script(script string, hosts ...string) *Swarm {
	f.t.Helper()
	return f.start(Spec{Hosts: hosts, Script: script, Mode: "full-access"})
}

// model makes the default profile a scripted server.
func (f *fleet) model(replies ...scripted.Reply) {
	server := scripted.Start(replies...)
	f.t.Cleanup(server.Close)
	must(f.t, f.Core.Profiles.Add(profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "m"}))
}

func runs(command string) scripted.Reply {
	quoted, _ := json.Marshal(command)
	return scripted.Say(`{"action":"run_commands","summary":"s","commands":[{"command":` + string(quoted) + `,"purpose":"p"}]}`)
}

func says(answer string) scripted.Reply {
	return scripted.Say(`{"action":"done","answer":"` + answer + `"}`)
}

// file is what the hosts have written to a file in their home.
func (f *fleet) file(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.server.Home, name))
	return string(data)
}

func states(rows []Row) string {
	var all []string
	for _, r := range rows {
		all = append(all, r.Verdict())
	}
	return strings.Join(all, ", ")
}

func (f *fleet) until(s *Swarm, done func(Status) bool) Status {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if status := s.Status(); done(status) {
			return status
		} else if time.Now().After(deadline) {
			f.t.Fatalf("the swarm stays at %+v", status.Rows)
		}
	}
}

func (f *fleet) reach(s *Swarm, want string) Status {
	f.t.Helper()
	return f.until(s, func(status Status) bool { return states(status.Rows) == want })
}

func (f *fleet) ends(s *Swarm, want string) Status {
	f.t.Helper()
	status := s.Wait()
	if states(status.Rows) != want {
		f.t.Fatalf("want %s, got %+v", want, status.Rows)
	}
	return status
}
