package scripted

import (
	"testing"

	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/store"
)

// Gateway returns a gateway in a home of its own, whose default profile is a
// scripted server. That profile is not trusted, so requests are masked.
func Gateway(t testing.TB, replies ...Reply) (*gateway.Gateway, *Server) {
	t.Helper()
	server := Start(replies...)
	dir := t.TempDir()
	records := store.New(dir)
	profiles := profile.NewRegistry(records)
	g := gateway.New(profiles, gateway.Options{DataDir: dir})
	t.Cleanup(func() {
		g.Close()
		server.Close()
		records.Close()
	})
	if err := profiles.Add(profile.Profile{Name: "scripted", Provider: profile.OpenAI, URL: server.URL, Model: "scripted"}); err != nil {
		t.Fatal(err)
	}
	return g, server
}
