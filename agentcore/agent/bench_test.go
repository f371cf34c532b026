package agent_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hearth/agentcore"
	"hearth/agentcore/agent"
	"hearth/agentcore/event"
	"hearth/inference/profile"
	"hearth/internal/testkit/cputime"
	"hearth/internal/testkit/scripted"
	"hearth/sessions/runner"
	"hearth/store/config"
)

// logPrinter is a machine on which every command prints 1.5 KB of a log at once.
type logPrinter struct{ pretend }

func (logPrinter) Run(_ context.Context, c runner.Command, output io.Writer) (int, error) {
	_, err := io.WriteString(output, c.Line+strings.Repeat("\nDec 31 04:00:01 web nginx[812]: connect() failed while reading upstream", 20))
	return 0, err
}

// BenchmarkTurn200 measures a turn after 200 others, with a cloud profile. The model and the
// command answer at once, so the time is Hearth's: fitting, masking, the ledger, the gate and the store.
func BenchmarkTurn200(b *testing.B) {
	const earlierTurns = 200
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		scripted.Calls("Looking on.", shell(fmt.Sprint("echo ", requests.Add(1))))(w, r)
	}))
	defer server.Close()
	settings := config.Default()
	settings.Models.PreventSleep = false
	core := agentcore.Open(config.DirsUnder(b.TempDir()), settings)
	defer core.Close()
	err := core.Profiles.Add(profile.Profile{Name: "p", Provider: profile.OpenAI, URL: server.URL, Model: "m", ContextSize: 1_000_000})
	if err != nil {
		b.Fatal(err)
	}
	task := agent.Task{Goal: "why?", Dir: b.TempDir(), Runner: logPrinter{}, MaxTurns: earlierTurns + b.N}
	var reportCPU func()
	task.Emit = func(e event.Event) {
		if turn, ok := e.(event.Turn); ok && turn.Closing {
			b.StopTimer()
			reportCPU()
		} else if ok && turn.Number == earlierTurns+1 {
			b.ResetTimer()
			reportCPU = cputime.Report(b)
		}
	}
	if end := core.Agent.Run(b.Context(), task); end.Turns != task.MaxTurns {
		b.Fatalf("%+v", end)
	}
}

// BenchmarkFollowUp reports how much of a follow-up's prompt llama-server has in its cache.
func BenchmarkFollowUp(b *testing.B) {
	core := realCore(b)
	cached, prompt := 0, 0
	for b.Loop() {
		var replies []event.Replied
		task := agent.Task{Goal: "show the largest files here", Dir: "/home/sam", Mode: agent.ApproveAll, MaxTurns: 2, Runner: pretend{}}
		first := core.Agent.Run(b.Context(), task)
		session, err := core.Agent.Resume(first.Run)
		if err != nil {
			b.Fatal(err)
		}
		task.Goal, task.MaxTurns = "and the smallest?", 1
		task.Emit = func(e event.Event) { replies = append(replies, all[event.Replied]([]event.Event{e})...) }
		if end := session.Send(b.Context(), task); len(replies) == 0 {
			b.Fatalf("%+v", end)
		}
		cached, prompt = cached+replies[0].Cached, prompt+replies[0].Prompt
	}
	b.ReportMetric(100*float64(cached)/float64(prompt), "%cached")
}

// BenchmarkColdStart gives the time to the first decision of a model that is not loaded: at its first use, and at later ones.
func BenchmarkColdStart(b *testing.B) {
	var first, later time.Duration
	for b.Loop() {
		core := realCore(b)
		_, took := firstReply(b, core, "show the largest files here")
		first += took
		_, took = firstReply(b, core, "show the largest files here")
		later += took
		_ = core.Close()
	}
	b.ReportMetric(first.Seconds()/float64(b.N), "s/first")
	b.ReportMetric(later.Seconds()/float64(b.N), "s/later")
}
