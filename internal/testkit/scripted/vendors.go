package scripted

import (
	"fmt"
	"net/http"
)

// Busy refuses with a status and a Retry-After header.
func Busy(status int, retryAfter string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		Fail(status, "slow down")(w, r)
	}
}

// AnthropicEvents is a whole stream of the Messages protocol, with 100 tokens in and 10 out.
func AnthropicEvents(reasoning, text string) []string {
	event := func(kind, fields string) string {
		return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields)
	}
	return []string{
		event("message_start", `,"message":{"role":"assistant","content":[],"usage":{"input_tokens":30,`+
			`"cache_creation_input_tokens":10,"cache_read_input_tokens":60,"output_tokens":1}}`),
		event("content_block_start", `,"index":0,"content_block":{"type":"thinking","thinking":""}`),
		event("ping", ""),
		event("content_block_delta", `,"index":0,"delta":{"type":"thinking_delta","thinking":`+quote(reasoning)+`}`),
		event("content_block_delta", `,"index":0,"delta":{"type":"signature_delta","signature":"c2ln"}`),
		event("content_block_stop", `,"index":0`),
		event("content_block_start", `,"index":1,"content_block":{"type":"text","text":""}`),
		event("content_block_delta", `,"index":1,"delta":{"type":"text_delta","text":`+quote(text)+`}`),
		event("message_delta", `,"delta":{"stop_reason":"end_turn","stop_sequence":null},"usage":{"output_tokens":10}`),
		event("message_stop", ""),
	}
}

// OllamaLines is a whole stream of Ollama's protocol, with 100 tokens in and 10 out.
func OllamaLines(reasoning, text string) []string {
	return []string{
		`{"message":{"role":"assistant","content":"","thinking":` + quote(reasoning) + `},"done":false}` + "\n",
		`{"message":{"role":"assistant","content":` + quote(text) + `},"done":false}` + "\n",
		`{"message":{"role":"assistant","content":""},"done":true,"done_reason":"stop","prompt_eval_count":100,"eval_count":10}` + "\n",
	}
}

// AsOllama makes the server list models as Ollama does. models is the content of a JSON array.
func (s *Server) AsOllama(models string) {
	s.Handle("GET /api/version", Status(http.StatusOK, `{"version":"0.24.0"}`))
	s.Handle("GET /api/tags", Status(http.StatusOK, `{"models":[`+models+`]}`))
}

// LMStudioModel is an entry of LM Studio's own list. reasoning is the content of a JSON array.
func LMStudioModel(key string, loaded bool, reasoning string) string {
	instances := ""
	if loaded {
		instances = `{"id":` + quote(key) + `,"config":{"context_length":8192}}`
	}
	return fmt.Sprintf(`{"type":"llm","key":%s,"loaded_instances":[%s],`+
		`"max_context_length":131072,"capabilities":{"reasoning":{"allowed_options":[%s]}}}`,
		quote(key), instances, reasoning)
}
