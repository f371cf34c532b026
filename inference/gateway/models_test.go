package gateway_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"hearth/inference"
	"hearth/inference/gateway"
	"hearth/inference/profile"
	"hearth/internal/testkit/scripted"
	"hearth/store/config"
)

func TestModelLists(t *testing.T) {
	for name, c := range map[string]struct {
		provider profile.Provider
		// pages has the body for each cursor.
		pages map[string]string
		want  string
	}{
		"filtered": {profile.OpenAI,
			map[string]string{"": `{"data":[{"id":"whisper-1"},{"id":"gpt-x","context_length":9000},` +
				`{"id":"gpt-4o-mini-tts"},{"id":"a-embedding"},{"id":"bad\u001b"}]}`},
			"a-embedding(embeddings) gpt-x(9,000 tokens) "},
		"paged": {profile.Anthropic, map[string]string{
			"":  `{"data":[{"id":"b"}],"has_more":true,"last_id":"b"}`,
			"b": `{"data":[],"has_more":true,"last_id":"c"}`,
			"c": `{"data":[{"id":"a","max_input_tokens":200000}],"has_more":false}`,
		}, "b() a(200,000 tokens) "},
		"without last_id": {profile.OpenAI, map[string]string{"": `{"data":[{"id":"a"}],"has_more":true}`, "a": `{"data":[{"id":"b"}]}`},
			"a() b() "},
		"going in circles": {
			profile.Anthropic,
			map[string]string{"": `{"data":[{"id":"a"}],"has_more":true,"last_id":"a"}`, "a": `{"data":[],"has_more":true,"last_id":"a"}`},
			"a() ",
		},
		"empty":           {profile.OpenAI, map[string]string{"": `{"object":"list","data":null}`}, ""},
		"older LM Studio": {profile.LMStudio, map[string]string{"": `{"data":[{"id":"a"}]}`}, "a() "},
		"cut":             {profile.OpenAI, map[string]string{"": `{"data":[{"id":"a"`}, "before the reply was complete"},
		"a web page":      {profile.OpenAI, map[string]string{"": `<html>`}, "malformed"},
	} {
		r := newVendorRig(t, profile.Profile{Provider: c.provider, Model: "m"})
		r.server.Handle("GET /v1/models", func(w http.ResponseWriter, req *http.Request) {
			cursor := req.FormValue("after")
			if req.Header.Get("X-Api-Key") == "k" && req.Header.Get("Anthropic-Version") != "" {
				cursor = req.FormValue("after_id")
			} else if req.Header.Get("Authorization") != "Bearer k" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, c.pages[cursor])
		})
		models, err := r.ListModels(t.Context(), r.profile, "k")
		got := ""
		for _, m := range models {
			got += m.ID + "(" + m.Notes() + ") "
		}
		if err == nil && got != c.want || err != nil && (c.want == "" || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		if _, err := r.ListModels(t.Context(), r.profile, "wrong"); err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("%s with a wrong key: %v", name, err)
		}
	}
}

func TestScan(t *testing.T) {
	t.Setenv("PATH", fakeTool(t, "codex", "exit 1"))
	t.Setenv("HOME", t.TempDir())
	r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m"})
	r.server.Handle("GET /v1/models", scripted.Status(200, `{"data":[{"id":"m"}]}`))
	ollama, studio, locked, gone := scripted.Start(), scripted.Start(), scripted.Start(), scripted.Start()
	ollama.AsOllama("")
	// LM Studio answers any unknown route with a 200.
	studio.Handle("/", scripted.Status(200, `{"error":"Unexpected endpoint or method."}`))
	studio.Handle("GET /api/v1/models", scripted.Status(200, `{"models":[`+scripted.LMStudioModel("a", true, "")+`]}`))
	locked.Handle("/", scripted.Fail(401, "no key"))
	gone.Handle("/", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	var hosts []string
	for _, s := range []*scripted.Server{ollama, studio, locked, gone} {
		defer s.Close()
		hosts = append(hosts, strings.TrimPrefix(s.Root, "http://"))
	}
	found, err := r.Scan(t.Context(), strings.Join(hosts, ", "))
	got := ""
	for _, f := range found {
		got += fmt.Sprintf("%s %d %v; ", f.Service.ID, len(f.Models), f.Problem)
	}
	want := "ollama 0 <nil>; lmstudio 1 <nil>; compatible 0 it needs a key; " +
		"compatible 0 no model server answered; compatible 1 <nil>; codex 0 <nil>; "
	if err != nil || got != want || found[0].Where != ollama.Root || found[1].Where != studio.URL {
		t.Errorf("got %s%v", got, err)
	}

	// 0.0.0.0 reaches the same mock, but does not count as this computer.
	elsewhere := strings.Replace(ollama.Root, "127.0.0.1", "0.0.0.0", 1)
	if entries := ledgerOf(t, r.Gateway); len(entries) > 0 {
		t.Errorf("a scan of this computer is in the ledger: %+v", entries)
	}
	found, _ = r.Scan(t.Context(), elsewhere)
	if entries := ledgerOf(t, r.Gateway); found[0].Problem != nil || len(entries) == 0 || entries[0].Why != "scan for servers" {
		t.Errorf("the scan found %+v, and the ledger has %+v", found, entries)
	}
	r.Configure(gateway.Options{Privacy: config.Privacy{Offline: true}})
	found, _ = r.Scan(t.Context(), elsewhere)
	_, err = r.ListModels(t.Context(), profile.Profile{Provider: profile.Ollama, URL: elsewhere}, "")
	if !errors.Is(found[0].Problem, inference.ErrOffline) || found[1].Problem != nil || !errors.Is(err, inference.ErrOffline) {
		t.Errorf("offline: %+v, %v", found, err)
	}
}
