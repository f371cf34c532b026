package gateway_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/internal/release"
	"hearth/inference/ledger"
	"hearth/inference/profile"
	"hearth/inference/setup"
	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/mockrelease"
	"hearth/internal/testkit/realmodel"
	"hearth/internal/testkit/standin"
	"hearth/store"
	"hearth/store/config"
)

// rig is a home with local models.
type rig struct {
	setup.Installer
	t testing.TB
}

func newRig(t testing.TB, settings config.Models) rig {
	t.Helper()
	dir := t.TempDir()
	records := store.New(dir)
	profiles := profile.NewRegistry(records)
	g := gateway.New(profiles, gateway.Options{DataDir: dir, Models: settings})
	t.Cleanup(func() {
		g.Close()
		records.Close()
	})
	return rig{setup.Installer{Profiles: profiles, Gateway: g, DataDir: dir}, t}
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) write(name, content string) string {
	path := filepath.Join(r.DataDir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (r rig) add(name, path string) {
	r.t.Helper()
	_, err := r.Import(path, name)
	r.must(err)
}

func (r rig) addMock(name string) { r.add(name, r.write(name+".gguf", string(mockhub.GGUF()))) }

func (r rig) ask(name, text string) error {
	req := inference.Request{Profile: name, Messages: []inference.Message{inference.TextMessage(inference.User, text)}}
	_, err := r.Gateway.Chat(r.t.Context(), req, nil)
	return err
}

func (r rig) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("still waiting for %s; the states are %s", what, r.states())
		}
	}
}

func (r rig) states() string {
	models, err := r.Gateway.LocalModels(r.t.Context())
	r.must(err)
	var states []string
	for _, m := range models {
		states = append(states, string(m.State))
	}
	return strings.Join(states, " ")
}

func (r rig) reach(states string) {
	r.t.Helper()
	r.await(states, func() bool { return r.states() == states })
}

func TestRequestHoldsOffAStop(t *testing.T) {
	r := newRig(t, config.Models{LlamaServer: standin.Path(t)})
	r.addMock("a")
	r.addMock("b")
	r.reach("stopped stopped")
	r.must(r.Gateway.StartModel(t.Context(), "b"))
	answered, stopped := make(chan error), make(chan error)
	go func() { answered <- r.ask("a", "await "+filepath.Join(r.DataDir, "go")) }()
	r.reach("busy ready")

	hasty, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := r.Gateway.StopModel(hasty, "a"); err == nil {
		t.Error("a busy model was stopped")
	}
	go func() { stopped <- r.Gateway.StopModel(t.Context(), "a") }()
	r.write("go", "")
	r.must(<-answered)
	r.must(<-stopped)
	r.reach("stopped ready")
	r.must(r.ask("a", "again"))
}

func TestAnIdleModelSleepsToMakeRoom(t *testing.T) {
	r := newRig(t, config.Models{LlamaServer: standin.Path(t)})
	// The cache of either takes more than any computer has.
	greedy := mockhub.Model("llama", map[string]uint32{
		"context_length":       4096,
		"block_count":          1000,
		"embedding_length":     1 << 20,
		"attention.head_count": 8,
	})
	r.add("a", r.write("a.gguf", string(greedy)))
	r.add("b", r.write("b.gguf", string(greedy)))
	r.must(r.ask("a", "hello"))
	r.must(r.ask("b", "hello"))
	r.reach("sleeping ready")

	answered := make(chan error)
	go func() { answered <- r.ask("a", "await "+filepath.Join(r.DataDir, "go")) }()
	r.reach("busy sleeping")
	r.must(r.ask("b", "hello"))
	r.reach("busy ready")
	r.write("go", "")
	r.must(<-answered)
}

func TestCrashBeforeTheAnswerIsNotNoticed(t *testing.T) {
	r := newRig(t, config.Models{LlamaServer: standin.Path(t)})
	r.addMock("a")
	once := r.write("once", "")
	r.must(r.ask("a", "crash "+once))
	if _, err := os.Stat(once); err == nil {
		t.Error("it never crashed")
	}
	r.reach("ready")
}

func TestOffloadFollowsTheDevices(t *testing.T) {
	for backend, want := range map[string]string{"auto": "--cache-ram 1024", "cpu": "--device none"} {
		server := standin.Path(t)
		r := newRig(t, config.Models{LlamaServer: server, Backend: backend})
		r.must(os.WriteFile(server+".devices", []byte("  Vulkan0: NVIDIA T4 (15000 MiB, 14000 MiB free)\n"), 0o600))
		r.addMock("a")
		r.must(r.ask("a", "hello"))
		written, _ := os.ReadFile(server + ".args")
		args := string(written)
		if !strings.Contains(args, want) || !strings.Contains(args, "--ctx-size 4096") || strings.Contains(args, "--gpu-layers") {
			t.Errorf("%s: it runs with %s", backend, args)
		}
	}
}

func TestOptionsNameTheServerAndTheContext(t *testing.T) {
	r, server := newRig(t, config.Models{}), standin.Path(t)
	r.Gateway.Configure(gateway.Options{DataDir: r.DataDir, LlamaServer: server, ContextSize: 2048})
	r.addMock("a")
	r.must(r.ask("a", "hello"))
	if args, _ := os.ReadFile(server + ".args"); !strings.Contains(string(args), "--ctx-size 2048") {
		t.Errorf("it runs with %s", args)
	}
}

func TestMLX(t *testing.T) {
	r := newRig(t, config.Models{MLXServer: standin.Path(t)})
	r.write("m/model.safetensors", "weights")
	r.add("m", filepath.Dir(r.write("m/config.json", `{"max_position_embeddings":8192}`)))
	err := r.ask("m", "hello")
	if err == nil || !strings.Contains(err.Error(), "mlx_lm.server could not load") || !strings.Contains(err.Error(), "FileNotFoundError") {
		t.Errorf("got %v", err)
	}
	r.reach("failed")
	r.write("m/tokenizer.json", "{}")
	r.must(r.ask("m", "hello"))
	r.reach("ready")
	r.must(r.Gateway.StopModel(t.Context(), "m"))
	r.reach("stopped")
}

func TestUpdateThatCannotLoadIsRolledBack(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	feed := mockrelease.Start("b1", mockrelease.Runs(standin.Path(t)))
	defer feed.Close()
	r := newRig(t, config.Models{RuntimeReleases: feed.URL, RuntimeUpdates: "automatic"})
	r.addMock("a")
	first, err := r.UpdateRuntime(t.Context(), func(setup.Progress) {})
	r.must(err)

	registry := release.RegistryIn(r.DataDir)
	index, err := os.ReadFile(filepath.Join(registry.Dir, "state.json"))
	r.must(err)
	r.write("runtime/state.json", strings.Replace(string(index), `"checked":"20`, `"checked":"19`, 1))
	feed.Publish("b2", `[ "$1" = --version ]`)
	r.must(r.ask("a", "hello"))
	r.await("the automatic update", func() bool { return registry.State().Current.Version != first })

	if entries := ledgerOf(t, r.Gateway); !slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Why == "runtime update" }) {
		t.Errorf("the ledger has only %+v", entries)
	}

	r.must(r.Gateway.StopModel(t.Context(), "a"))
	r.must(r.ask("a", "hello"))
	if state := registry.State(); state.Current.Version != first || !strings.HasPrefix(state.Rejected, "b2") {
		t.Errorf("got %+v", state)
	}
}

func TestRealEmbeddings(t *testing.T) {
	r := newRig(t, config.Models{LlamaServer: realmodel.Server(t)})
	r.add("mini", realmodel.Embedder(t))
	result, err := r.Test(t.Context(), "mini")
	r.must(err)
	if result.Trial.Dimensions != 384 {
		t.Errorf("got %+v", result)
	}
	v, err := r.Gateway.Embed(t.Context(), inference.Embedding{Texts: []string{
		"The disk is full.", "No space left on device.", "A recipe for apple pie.", strings.Repeat("größer 文字 ", 5000), "",
	}})
	r.must(err)
	var near, far float32
	for i := range v[0] {
		near, far = near+v[0][i]*v[1][i], far+v[0][i]*v[2][i]
	}
	if near < far+0.2 || len(v[3]) != 384 || len(v[4]) != 384 {
		t.Errorf("like texts score %.2f, and unlike ones %.2f", near, far)
	}
}
