// Package scripted is a model server for tests, in OpenAI's, Anthropic's and
// Ollama's protocols. It gives the replies it was handed, in order, and records
// what it was asked.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"hearth/inference"
)

// Reply answers one request.
type Reply = http.HandlerFunc

// Message is a message of a request.
type Message struct {
	Role      inference.Role `json:"role"`
	Content   string         `json:"content"`
	ToolCalls []ToolCall     `json:"tool_calls"`
	// ToolCallID is set where Role is "tool".
	ToolCallID string `json:"tool_call_id"`
}

// Request is a request as the server saw it.
type Request struct {
	Model          string          `json:"model"`
	Messages       []Message       `json:"messages"`
	MaxTokens      int             `json:"max_tokens"`
	ResponseFormat json.RawMessage `json:"response_format"`
	// Tools holds the names of those on offer. ToolChoice is empty, or "none" if calls are forbidden.
	Tools         []string    `json:"-"`
	ToolChoice    string      `json:"-"`
	Authorization string      `json:"-"`
	Header        http.Header `json:"-"`
	Body          string      `json:"-"`
}

// Server is safe for concurrent use.
type Server struct {
	// URL is the base URL for a profile.
	URL string
	// Root is URL without its /v1.
	Root string

	mux      *http.ServeMux
	server   *httptest.Server
	mu       sync.Mutex
	replies  []Reply
	requests []Request
	last     Reply
	heeds    bool
}

// Start listens on loopback until Close. A request beyond the script gets a 500.
func Start(replies ...Reply) *Server {
	s := &Server{replies: replies, mux: http.NewServeMux()}
	for _, path := range []string{"/v1/chat/completions", "/v1/messages", "/v1/embeddings", "/api/chat"} {
		s.mux.HandleFunc("POST "+path, s.serve)
	}
	s.server = httptest.NewServer(s.mux)
	s.Root, s.URL = s.server.URL, s.server.URL+"/v1"
	return s
}

// Handle answers a route outside the script, such as "GET /v1/models".
func (s *Server) Handle(pattern string, reply Reply) { s.mux.HandleFunc(pattern, reply) }

// Close stops the server, and any reply that hangs.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Add appends to the script.
func (s *Server) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, replies...)
}

// ScriptSentBackAnswers makes the script also answer a request that sends an answer back. Without it the model repeats its answer, and
// that request is not recorded, so that a test of something else need not script it.
func (s *Server) ScriptSentBackAnswers() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heeds = true
}

// sentBack returns the answer that a request sends back, if it does.
func (r *Request) sentBack() (answer string, ok bool) {
	last := len(r.Messages) - 1
	if last < 1 || !strings.HasPrefix(r.Messages[last].Content, "Before you finish:") || strings.Contains(r.Messages[last].Content, "\n") {
		return "", false
	}
	return r.Messages[last-1].Content, true
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	req := Request{Authorization: r.Header.Get("Authorization"), Header: r.Header, Body: string(body)}
	if err != nil || json.Unmarshal(body, &req) != nil || req.readTools() != nil {
		Fail(http.StatusBadRequest, "the request is not JSON")(w, r)
		return
	}
	reply := s.next(req, r.URL.Path)
	r.Body = io.NopCloser(strings.NewReader(req.Body)) // for a reply that depends on it
	reply(w, r)
}

func (s *Server) next(req Request, path string) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if answer, ok := req.sentBack(); ok && !s.heeds {
		if path == "/v1/chat/completions" {
			return Say(answer)
		}
		return s.last
	}
	s.requests = append(s.requests, req)
	s.last = Fail(http.StatusInternalServerError, "the script has no reply left")
	if len(s.replies) > 0 {
		s.last, s.replies = s.replies[0], s.replies[1:]
	}
	return s.last
}

// Say streams text in small pieces, then the finish reason and the usage.
func Say(text string) Reply { return SayUntil(text, inference.FinishStop) }

// SayUntil is Say with another finish reason.
func SayUntil(text string, finish inference.Finish) Reply {
	return Raw(append(deltas(text), ending(finish)...)...)
}

// pieceSize is how many characters an event carries.
const pieceSize = 5

func deltas(text string) (events []string) {
	for piece := range slices.Chunk([]rune(text), pieceSize) {
		events = append(events, Delta(string(piece)))
	}
	return events
}

func ending(finish inference.Finish) []string {
	return []string{
		fmt.Sprintf(`data: {"choices":[{"delta":{},"finish_reason":%q}]}`+"\n\n", finish),
		`data: {"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":10,"prompt_tokens_details":{"cached_tokens":60}}}` + "\n\n",
		Done,
	}
}

// Done ends a stream.
const Done = "data: [DONE]\n\n"

// Delta is the event that carries a piece of the answer.
func Delta(text string) string {
	return `data: {"choices":[{"delta":{"content":` + quote(text) + "}}]}\n\n"
}

// Raw sends each part as it is, flushed by itself.
func Raw(parts ...string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, part := range parts {
			fmt.Fprint(w, part)
			w.(http.Flusher).Flush()
		}
	}
}

// Hang sends parts, then nothing until the client gives up.
func Hang(parts ...string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		Raw(parts...)(w, r)
		<-r.Context().Done()
	}
}

// Fail answers with an HTTP error in OpenAI's shape.
func Fail(status int, message string) Reply {
	return Status(status, `{"error":{"message":`+quote(message)+`}}`)
}

// Overflow refuses the request as llama-server does when it is too long.
func Overflow(contextSize, promptTokens int) Reply {
	return Status(http.StatusBadRequest, fmt.Sprintf(`{"error":{"code":400,"message":"the request exceeds the available context size",`+
		`"type":"exceed_context_size_error","n_ctx":%d,"n_prompt_tokens":%d}}`, contextSize, promptTokens))
}

// Status answers with any status and body.
func Status(status int, body string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return string(quoted)
}
