package agentcore_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/agentcore"
	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/internal/testkit/sshd"
	"hearth/sessions/hosts"
	"hearth/store/config"
)

const question = "why does password=Xk29fjq81LmzP0 fail?"

// gpuBox is a model server behind the saved host gpu, with a profile of that name.
type gpuBox struct {
	*testing.T
	core  *agentcore.Core
	sshd  *sshd.Server
	model *scripted.Server
}

func startGPUBox(t *testing.T, trusted bool, options sshd.Options) gpuBox {
	box := gpuBox{T: t, sshd: sshd.Start(t, options), model: scripted.Start()}
	t.Cleanup(box.model.Close)
	home := t.TempDir()
	t.Setenv("HOME", home)
	text, err := os.ReadFile(box.sshd.ConfigFile)
	box.check(err)
	box.check(os.Mkdir(filepath.Join(home, ".ssh"), 0o700))
	box.check(os.WriteFile(filepath.Join(home, ".ssh", "config"), text, 0o600))

	box.core = agentcore.Open(config.Dirs{Data: t.TempDir()}, config.Default())
	t.Cleanup(func() { box.check(box.core.Close()) })
	_, err = box.core.Hosts.Save(hosts.Host{Name: "gpu", Address: box.sshd.Alias}, "")
	box.check(err)
	p := profile.Profile{Name: "gpu", Provider: profile.OpenAI, URL: box.model.URL, Model: "m", Via: "gpu", Trusted: trusted}
	box.check(box.core.Gateway.SaveProfile(t.Context(), "", p, ""))
	return box
}

func (b gpuBox) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b gpuBox) ask(ctx context.Context, on func(inference.Event)) error {
	req := inference.Request{Messages: []inference.Message{inference.TextMessage(inference.User, question)}, Retracts: true}
	_, err := b.core.Gateway.Chat(ctx, req, on)
	return err
}

func (b gpuBox) answers() {
	b.Helper()
	b.model.Add(scripted.Say("yes"))
	b.check(b.ask(b.Context(), nil))
}

func (b gpuBox) refuses(reason string) {
	b.Helper()
	before := len(b.model.Requests())
	if err := b.ask(b.Context(), nil); err == nil || !strings.Contains(err.Error(), reason) {
		b.Errorf("got %v, want an error with %q", err, reason)
	}
	if len(b.model.Requests()) != before {
		b.Error("the request reached the server")
	}
}

func TestViaMasksAndRecordsUnlessTrusted(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		box := startGPUBox(t, trusted, sshd.Options{})
		recorded := 0
		box.core.Gateway.OnLeave(func() { recorded++ })
		box.answers()
		box.answers()
		if sawSecret := strings.Contains(box.model.Requests()[0].Body, question); sawSecret != trusted || (recorded == 0) != trusted {
			t.Errorf("trusted %v: the server saw the secret: %v; %d ledger entries", trusted, sawSecret, recorded)
		}
		if logins, _ := box.sshd.Proxy.Connections(); logins != 1 {
			t.Errorf("two requests took %d logins", logins)
		}

		offline := config.Default()
		offline.Privacy.Offline = true
		box.core.Apply(offline)
		box.refuses("offline mode is on")
		p, err := box.core.Profiles.Find("gpu")
		box.check(err)
		if _, err := box.core.Gateway.ListModels(t.Context(), p, ""); !errors.Is(err, inference.ErrOffline) {
			t.Errorf("listing models offline: %v", err)
		}
	}
}

func TestViaFollowsARenameButNoOtherMachine(t *testing.T) {
	box := startGPUBox(t, true, sshd.Options{})
	_, err := box.core.Hosts.Save(hosts.Host{Name: "big", Address: box.sshd.Alias}, "gpu")
	box.check(err)
	box.answers()

	_, err = box.core.Hosts.Save(hosts.Host{Name: "big", Address: box.sshd.Alias, Port: box.sshd.DirectPort}, "big")
	box.check(err)
	box.refuses("removed or changed")
	box.check(box.core.Hosts.Remove("big"))
	box.refuses("removed or changed")
}

func TestViaOpensNoForwardOfTheHost(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "f")
	box := startGPUBox(t, false, sshd.Options{ClientConfig: []string{fmt.Sprintf("LocalForward %s %s.end", socket, socket)}})
	box.answers()
	if conn, err := net.Dial("unix", socket); err == nil {
		conn.Close()
		t.Error("the host's forward is open")
	}
}

func TestViaSurvivesABadLink(t *testing.T) {
	box := startGPUBox(t, false, sshd.Options{})
	box.answers()
	box.sshd.Proxy.Cut()
	box.answers()

	box.model.Add(scripted.Hang(scripted.Delta("half an answer")))
	if box.ask(t.Context(), func(inference.Event) { box.sshd.Proxy.Cut() }) == nil {
		t.Error("a reply that was cut counts as whole")
	}

	box.model.Add(scripted.Hang(scripted.Delta("half an answer")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := box.ask(ctx, func(inference.Event) {
		box.sshd.Proxy.Freeze(true)
		cancel()
	})
	box.sshd.Proxy.Freeze(false)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling on a frozen link: %v", err)
	}
}

func TestViaFollowsNoRedirect(t *testing.T) {
	box, other := startGPUBox(t, true, sshd.Options{}), scripted.Start()
	defer other.Close()
	box.model.Add(http.RedirectHandler(other.URL+"/chat/completions", http.StatusTemporaryRedirect).ServeHTTP)
	if err := box.ask(t.Context(), nil); err == nil || len(other.Requests()) > 0 {
		t.Errorf("got %v, and %d requests at the other server", err, len(other.Requests()))
	}
}

func TestViaSaysWhyTheHostIsOfNoUse(t *testing.T) {
	startGPUBox(t, false, sshd.Options{ServerConfig: []string{"AllowTcpForwarding no"}}).refuses("AllowTcpForwarding")
	startGPUBox(t, false, sshd.Options{UnknownHost: true}).refuses("no terminal")
	stopped := startGPUBox(t, false, sshd.Options{})
	stopped.model.Close()
	stopped.refuses("the host cannot connect")
}
