package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hearth/inference/internal/transport"
	"hearth/internal/testkit/mockrelease"
)

func start(t *testing.T) (Registry, Feed, *mockrelease.Feed) {
	t.Helper()
	mock := mockrelease.Start("b1", "echo version: 1")
	t.Cleanup(mock.Close)
	return Registry{t.TempDir()}, Feed{URL: mock.URL, Backend: "cpu", Network: transport.Network()}, mock
}

func install(t *testing.T, s Registry, feed Feed) error {
	t.Helper()
	r, err := feed.Latest(t.Context())
	if err != nil {
		return err
	}
	return s.Install(t.Context(), feed, r, func(int64) {})
}

func tag(b Build) string {
	tag, _, _ := strings.Cut(b.Version, "-")
	return tag
}

func TestAssetNames(t *testing.T) {
	for want, on := range map[string][3]string{
		"macos-arm64.tar.gz": {"darwin", "arm64", "metal"}, "ubuntu-x64.tar.gz": {"linux", "amd64", "cpu"},
		"ubuntu-vulkan-arm64.tar.gz": {"linux", "arm64", "vulkan"}, "win-cpu-x64.zip": {"windows", "amd64", "cpu"},
	} {
		if got := platform(on[0], on[1], on[2]); got != want {
			t.Errorf("%v gets %s", on, got)
		}
	}
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	s, feed, mock := start(t)
	if err := install(t, s, feed); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(){
		"SHA-256": func() { mock.Fail(0) }, "wait an hour": func() { mock.Fail(429) }, "try again later": func() { mock.Fail(500) },
		"libgomp": func() { mock.Publish("b2", "echo libgomp is missing; exit 127") },
	} {
		mock.Publish("b2", "true")
		spoil()
		if err := install(t, s, feed); err == nil || !strings.Contains(err.Error(), want) || tag(s.State().Current) != "b1" {
			t.Errorf("got %v and %+v, want %q", err, s.State(), want)
		}
	}
}

func TestPolicyAndRollback(t *testing.T) {
	s, feed, mock := start(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	nextDay := func(policy string) State {
		t.Helper()
		must(s.change(func(state *State) error { state.Checked = time.Now().Add(-25 * time.Hour); return nil }))
		must(s.Refresh(t.Context(), feed, policy))
		return s.State()
	}
	must(install(t, s, feed))
	must(s.Prove(s.State().Current.Version))
	mock.Publish("b2", "true")
	before := mock.Asked()
	must(s.Refresh(t.Context(), feed, "automatic"))
	nextDay("off")
	if mock.Asked() != before {
		t.Error("it asked within a day, or with updates off")
	}
	if state := nextDay("notify"); tag(state.Current) != "b1" || !strings.HasPrefix(state.Available, "b2") {
		t.Errorf("notify: %+v", state)
	}
	if state := nextDay("automatic"); tag(state.Current) != "b2" || tag(state.Previous) != "b1" || state.Available != "" {
		t.Errorf("automatic: %+v", state)
	}
	mock.Publish("b3", "true")
	if state := nextDay("automatic"); tag(state.Current) != "b3" || tag(state.Previous) != "b1" {
		t.Errorf("an unproven build displaced a proven one: %+v", state)
	}
	must(s.Rollback())
	if state := nextDay("automatic"); tag(state.Current) != "b1" {
		t.Errorf("a rejected build came back: %+v", state)
	}
}

func TestImport(t *testing.T) {
	var zipped bytes.Buffer
	out := zip.NewWriter(&zipped)
	if w, err := out.Create("build/bin/llama-server"); err == nil {
		_, _ = w.Write([]byte("#!/bin/sh\n"))
	}
	out.Close()
	whole := mockrelease.Archive("b7", "true")
	for name, c := range map[string]struct {
		content      []byte
		digest, want string
	}{
		"llama-b7-bin-ubuntu-vulkan-x64.tar.gz": {whole, "", "b7-vulkan"},
		"mine.ZIP":                              {zipped.Bytes(), "", "import-"},
		"other.tar.gz":                          {whole, "sha256:00", "not the one given"},
		"cut.tar.gz":                            {whole[:len(whole)-4], "", "cannot unpack"},
		"source.tar.gz":                         {mockrelease.Pack("", tar.Header{Name: "README"}), "", "holds no llama-server"},
		"up.tar.gz":                             {mockrelease.Pack("", tar.Header{Name: "../outside"}), "", "cannot unpack"},
		"link.tar.gz": {mockrelease.Pack("", tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: ".."}), "",
			"leads out"},
	} {
		s, archive := Registry{t.TempDir()}, filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(archive, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := s.Import(t.Context(), archive, c.digest)
		got := s.State().Current.Version
		if left, _ := filepath.Glob(filepath.Join(s.Dir, "[lo]*")); err != nil && got == "" && len(left) == 0 {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestStableReleaseComesBeforeNightlies(t *testing.T) {
	s, feed, mock := start(t)
	stable, err := feed.Latest(t.Context())
	if err != nil || stable.Version != "b1-cpu" {
		t.Fatalf("got %+v, %v", stable, err)
	}
	mock.ServeOnlyList()
	if err := install(t, s, feed); err != nil || tag(s.State().Current) != mockrelease.NewestNightly {
		t.Errorf("from a mirror: %+v, %v", s.State(), err)
	}
	if stable.Replaces(s.State().Current) || !stable.Replaces(Build{Version: "b7-vulkan"}) {
		t.Error("an older build replaces a newer one only for another backend")
	}
}
