package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/mockhub"
	"hearth/store"
)

func start(t *testing.T) (Installer, *mockhub.Hub) {
	t.Helper()
	hub, dir := mockhub.Start(mockhub.GGUF()), t.TempDir()
	records := store.New(dir)
	t.Cleanup(func() {
		hub.Close()
		records.Close()
	})
	t.Setenv("HF_ENDPOINT", hub.URL+"/")
	t.Setenv("HF_TOKEN", "my-token")
	t.Setenv("HOME", t.TempDir())
	return Installer{Profiles: profile.NewRegistry(records), DataDir: dir}, hub
}

func mustInstall(t *testing.T, in Installer) {
	t.Helper()
	var last Progress
	p, err := in.Download(t.Context(), offerFor(0), func(p Progress) { last = p })
	if size := int64(len(mockhub.GGUF())); err != nil || last != (Progress{size, size, "apache-2.0"}) {
		t.Fatalf("progress %+v, %v", last, err)
	}
	chosen, _ := in.Profiles.Find("")
	model, _ := in.Profiles.Model(chosen.Model)
	content, _ := os.ReadFile(model.Path)
	if chosen.Name != p.Name || !bytes.Equal(content, mockhub.GGUF()) || !strings.HasSuffix(model.Source, "@"+mockhub.Commit) {
		t.Fatalf("the default is %+v with %+v", chosen, model)
	}
}

func mustBeEmpty(t *testing.T, in Installer) {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(in.folder(), "*", "*.gguf"))
	if _, err := in.Profiles.Find(""); !errors.Is(err, inference.ErrNoProfile) || len(files) > 0 {
		t.Errorf("something looks installed: %v, %v", files, err)
	}
}

func TestOfferFitsMemory(t *testing.T) {
	for memory, want := range map[uint64]string{0: "qwen3.5-2b", 4 << 30: "qwen3.5-2b", 7500 << 20: "qwen3.5-4b", 64 << 30: "qwen3.5-4b"} {
		if got := offerFor(memory); got.Name != want || got.AboutBytes == 0 {
			t.Errorf("%d bytes get %+v", memory, got)
		}
	}
}

func TestDownloadTwiceThenRemove(t *testing.T) {
	in, hub := start(t)
	mustInstall(t, in)
	mustInstall(t, in)
	fetched := 0
	for _, hit := range hub.Hits() {
		if hit.CDN && hit.Range == "" { // reading the header is no download
			fetched++
		}
		if hit.CDN != (hit.Authorization == "") {
			t.Errorf("the token is for the hub alone: %+v", hit)
		}
	}
	if removal, err := in.Remove(offerFor(0).Name); err != nil || !removal.Deleted || fetched != 1 {
		t.Errorf("fetched %d times; %+v, %v", fetched, removal, err)
	}
	mustBeEmpty(t, in)
}

func TestResume(t *testing.T) {
	for _, then := range []mockhub.Faults{{}, {IgnoreRange: true}} {
		in, hub := start(t)
		hub.Set(mockhub.Faults{CutAt: 100_000})
		_, err := in.Download(t.Context(), offerFor(0), func(Progress) {})
		if err == nil || !strings.Contains(err.Error(), "broke off at 100 kB") {
			t.Fatalf("got %v", err)
		}
		mustBeEmpty(t, in)
		hub.Set(then)
		mustInstall(t, in)
		if hits := hub.Hits(); hits[len(hits)-1].Range != "bytes=100000-" {
			t.Errorf("the last request is %+v", hits[len(hits)-1])
		}
	}
}

func TestFailuresLeaveNothingInstalled(t *testing.T) {
	for want, faults := range map[string]mockhub.Faults{
		"SHA-256": {Corrupt: true}, "make room": {Size: 1 << 60}, "gated": {Gated: true},
		"wait a few minutes": {Status: 429}, "model import": {Status: 403}, "try again later": {Status: 500},
	} {
		in, hub := start(t)
		hub.Set(faults)
		if _, err := in.Download(t.Context(), offerFor(0), func(Progress) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		mustBeEmpty(t, in)
		hub.Set(mockhub.Faults{})
		mustInstall(t, in)
	}
}

func TestOneDownloadAtATimeAndCancel(t *testing.T) {
	in, _ := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := in.Download(ctx, offerFor(0), func(Progress) {
		_, err := in.Download(t.Context(), offerFor(0), func(Progress) {})
		if err == nil || !strings.Contains(err.Error(), "another Hearth process") {
			t.Errorf("a second download gets %v", err)
		}
		cancel()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	mustBeEmpty(t, in)
}
