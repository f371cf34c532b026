package cli

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"hearth/internal/testkit/mockhub"
	"hearth/internal/testkit/realmodel"
	"hearth/internal/testkit/scripted"
)

func TestModelCommands(t *testing.T) {
	server, model := realmodel.Server(t), realmodel.File(t)
	runScripts(t, "models", scriptCommands{
		"replies": serveAskReplies,
		// ollama sets $OLLAMA, a server that fails once, and then says OK and Paris.
		"ollama": func(ts *testscript.TestScript, _ bool, _ []string) {
			says := func(text string) scripted.Reply { return scripted.Raw(scripted.OllamaLines("", text)...) }
			ollama := scripted.Start(scripted.Fail(http.StatusInternalServerError, "not yet"), says("OK"), says("Paris"))
			ollama.AsOllama(`{"name":"embedder","capabilities":["embedding"]},{"name":"first"},{"name":"second"}`)
			ts.Defer(ollama.Close)
			ts.Setenv("OLLAMA", ollama.Root)
		},
		// realmodel sets $SERVER and $MODEL.
		"realmodel": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Setenv("SERVER", server)
			ts.Setenv("MODEL", model)
		},
		// gguf FILE MISSING writes a model file that lacks its last bytes.
		"gguf": func(ts *testscript.TestScript, _ bool, args []string) {
			missing, err := strconv.Atoi(args[1])
			ts.Check(err)
			content := mockhub.GGUF()
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), content[:len(content)-missing], 0o600))
		},
	})
}

// serveAskReplies is "replies REPLY…", which sets $URL. A reply is "overflow",
// an HTTP status, or text with Go's escapes. Request N is saved as requestN and requestN.json.
func serveAskReplies(ts *testscript.TestScript, _ bool, args []string) {
	server := scripted.Start()
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
	server.Handle("GET /v1/search",
		scripted.Status(http.StatusOK, `{"results":[{"title":"Notes","url":"https://a.example/n","content":"Now 1.28"}]}`))
	for i, arg := range args {
		text, err := strconv.Unquote(`"` + arg + `"`)
		ts.Check(err)
		reply := scripted.Say(text)
		if status, err := strconv.Atoi(arg); err == nil {
			reply = scripted.Fail(status, "refused")
		} else if arg == "overflow" {
			reply = scripted.Overflow(512, 4000)
		}
		path := ts.MkAbs("request" + strconv.Itoa(i+1))
		server.Add(func(w http.ResponseWriter, r *http.Request) {
			req := server.Requests()[i]
			lines := []string{req.Authorization}
			for _, message := range req.Messages {
				lines = append(lines, string(message.Role)+": "+message.Content)
			}
			if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
				panic(err)
			}
			if err := os.WriteFile(path+".json", []byte(req.Body), 0o600); err != nil {
				panic(err)
			}
			reply(w, r)
		})
	}
}
