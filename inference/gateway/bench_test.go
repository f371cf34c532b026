package gateway_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hearth/inference"
	"hearth/inference/internal/sidecar"
	"hearth/internal/testkit/realmodel"
	"hearth/store/config"
)

const (
	benchPrompt = "Write a long story about a lighthouse keeper."
	benchTokens = 64
)

// generation is the times at which one request began, and its tokens came.
type generation struct {
	start, first, last time.Time
	tokens             int
}

func (g *generation) token() {
	g.last = time.Now()
	if g.first.IsZero() {
		g.first = g.last
	}
}

// BenchmarkBesideLlamaServer asks one server in turns through the gateway and
// directly, and reports medians. The prompt is cached, so that the time to the
// first token shows what the gateway adds.
func BenchmarkBesideLlamaServer(b *testing.B) {
	settings := config.Default().Models
	settings.LlamaServer, settings.ContextSize = realmodel.Server(b), 4096
	r := newRig(b, settings)
	r.add("m", cmp.Or(os.Getenv("HEARTH_BENCH_MODEL"), realmodel.File(b)))
	r.generate()
	lease, err := sidecar.Acquire(b.Context(), sidecar.List(b.Context(), filepath.Join(r.DataDir, "run"))[0].Spec, func() {})
	r.must(err)
	defer lease.Release()

	ways := []func() generation{r.generate, func() generation { return r.generateAt(lease.Address) }}
	var waits, rates [2][]float64
	for round := 0; b.Loop(); round++ {
		for i := range ways {
			way := (round + i) % 2 // neither always goes first
			g := ways[way]()
			if g.tokens < 2 || !g.last.After(g.first) {
				b.Fatalf("an answer of %d tokens is too short to time", g.tokens)
			}
			waits[way] = append(waits[way], g.first.Sub(g.start).Seconds()*1000)
			rates[way] = append(rates[way], float64(g.tokens-1)/g.last.Sub(g.first).Seconds())
		}
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(rates[0]), "tokens/s")
	b.ReportMetric(median(rates[1]), "direct-tokens/s")
	b.ReportMetric(median(rates[0])/median(rates[1]), "ratio")
	b.ReportMetric(median(waits[0]), "first-ms")
	b.ReportMetric(median(waits[0])-median(waits[1]), "added-ms")
}

func (r rig) generate() generation {
	req, g := question(benchPrompt), generation{start: time.Now()}
	req.MaxTokens, req.Temperature, req.SkipThinking = benchTokens, new(0.0), true
	reply, err := r.Gateway.Chat(r.t.Context(), req, func(e inference.Event) {
		if e.Kind == inference.EventText || e.Kind == inference.EventReasoning {
			g.token()
		}
	})
	r.must(err)
	g.tokens = reply.Usage.Completion
	return g
}

// generateAt sends the same request with none of Hearth's client.
func (r rig) generateAt(server sidecar.Address) generation {
	g := generation{start: time.Now()}
	body := fmt.Appendf(nil, `{"messages":[{"role":"user","content":%q}],"max_tokens":%d,"temperature":0,"stream":true,
		"stream_options":{"include_usage":true},"chat_template_kwargs":{"enable_thinking":false,"reasoning_effort":"low"}}`,
		benchPrompt, benchTokens)
	req, err := http.NewRequestWithContext(r.t.Context(), http.MethodPost,
		server.URL("/v1/chat/completions").String(), bytes.NewReader(body))
	r.must(err)
	req.Header.Set("Authorization", "Bearer "+server.Key)
	resp, err := server.Transport().RoundTrip(req)
	r.must(err)
	defer resp.Body.Close()
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() {
		var chunk struct {
			Usage struct {
				Tokens int `json:"completion_tokens"`
			}
		}
		if line := lines.Bytes(); bytes.Contains(line, []byte(`content":"`)) {
			g.token()
		} else if json.Unmarshal(bytes.TrimPrefix(line, []byte("data: ")), &chunk) == nil {
			g.tokens = max(g.tokens, chunk.Usage.Tokens)
		}
	}
	r.must(lines.Err())
	return g
}
