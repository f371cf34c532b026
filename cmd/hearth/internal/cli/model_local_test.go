package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/mockrelease"
	"hearth/internal/testkit/standin"
)

func TestLocalModelCommands(t *testing.T) {
	server, model := standin.Path(t), mockhub.GGUF()
	hubOf := func(ts *testscript.TestScript) *mockhub.Hub {
		hub := mockhub.Start(model)
		ts.Defer(hub.Close)
		ts.Setenv("HF_ENDPOINT", hub.URL)
		hub.Put("acme/Small-GGUF",
			mockhub.Repository{Downloads: 1200, Sizes: map[string]int64{"Small-F16.gguf": 1 << 50}, Files: map[string][]byte{
				"Small-Q4_K_M.gguf": model, "Small-F16.gguf": model, "mmproj-F16.gguf": model, "Small-Q5_K_M-00001-of-00002.gguf": model,
				"Q8_0/Small-Q8_0-00001-of-00002.gguf": append(model[:len(model):len(model)], 0),
				"Q8_0/Small-Q8_0-00002-of-00002.gguf": model,
			}})
		hub.Put("acme/Small-Gated", mockhub.Repository{Downloads: 7, Token: "hf_mine", Files: map[string][]byte{"g.Q4_0.gguf": model}})
		hub.Put("acme/Smallest", mockhub.Repository{Files: map[string][]byte{"README.md": {'#'}}})
		return hub
	}
	write := func(ts *testscript.TestScript, name string, content []byte) {
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o700))
		ts.Check(os.WriteFile(ts.MkAbs(name), content, 0o600))
	}
	runScripts(t, "local", scriptCommands{
		// bare makes a computer with no llama-server and no other program's models, and sets $SERVER to the stand-in.
		"bare": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("PATH", filepath.SplitList(ts.Getenv("PATH"))[0])
			ts.Setenv("HOME", ts.MkAbs("."))
			ts.Setenv("OLLAMA_MODELS", ts.MkAbs("ollama"))
			ts.Setenv("SERVER", server)
		},
		// slow puts a llama-server without vector instructions on PATH.
		"slow": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("PATH", ts.Getenv("PATH")+string(filepath.ListSeparator)+standin.SlowOnPath(t))
		},
		// hub [cut] sets $HF_ENDPOINT.
		"hub": func(ts *testscript.TestScript, _ bool, args []string) {
			if hub := hubOf(ts); len(args) > 0 {
				hub.Set(mockhub.Faults{CutAt: 100_000})
			}
		},
		// release TAG [SCRIPT] makes that the newest llama-server, and writes its archive.
		"release": func(ts *testscript.TestScript, _ bool, args []string) {
			script := append(args, mockrelease.Runs(server))[1]
			feed := mockrelease.Start(args[0], script)
			ts.Defer(feed.Close)
			ts.Check(ts.Exec("hearth", "config", "set", "models.runtime_releases", feed.URL))
			write(ts, "llama-"+args[0]+"-bin-ubuntu-x64.tar.gz", mockrelease.Archive(args[0], script))
		},
		"gguf":     func(ts *testscript.TestScript, _ bool, args []string) { write(ts, args[0], model) },
		"embedder": func(ts *testscript.TestScript, _ bool, args []string) { write(ts, args[0], mockhub.Embedder()) },
	})
}
