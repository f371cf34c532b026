package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"hearth/inference"
	"hearth/inference/mask"
)

// APIError is a server's error object. Some servers send a bare string.
type APIError struct {
	Message      string          `json:"message"`
	Type         string          `json:"type"`
	Code         json.RawMessage `json:"code"`
	ContextSize  int             `json:"n_ctx"`
	PromptTokens int             `json:"n_prompt_tokens"`
	Metadata     struct {
		Raw json.RawMessage `json:"raw"`
	} `json:"metadata"`
	// Details is Google's list; other servers put other things there.
	Details json.RawMessage `json:"details"`
}

// UnmarshalJSON reads either form.
func (e *APIError) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &e.Message)
	}
	type fields APIError
	return json.Unmarshal(data, (*fields)(e))
}

// How llama.cpp, OpenAI, vLLM, LM Studio, Ollama, Anthropic, Mistral, Gemini and MiniMax word an overflow.
const (
	overflowWords = `(?i)exceed_context_size|context_length_exceeded|maximum context length|context length of only|` +
		`exceeds the (available )?context|prompt is too long|exceeds the maximum number of tokens|longer than the context length|` +
		`context window exceeds limit`
	contextWords = `(?i)(?:context (?:length|size|window)(?: is| of only| of)? \(?|` +
		`tokens > |tokens allowed \(|too large for model with )(\d+)`
	promptWords = `(?i)(?:resulted in |you requested |request has |too long: |request \(|token count \(|prompt contains )(\d+)`
)

// Overflow is nil unless the error is about the size of the prompt.
func (e *APIError) Overflow() *inference.OverflowError {
	if !regexp.MustCompile(overflowWords).MatchString(e.Type + " " + string(e.Code) + " " + e.Message) {
		return nil
	}
	number := func(pattern string) (n int) {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(e.Message); m != nil {
			n, _ = strconv.Atoi(m[1])
		}
		return n
	}
	return &inference.OverflowError{
		ContextSize:  cmp.Or(e.ContextSize, number(contextWords)),
		PromptTokens: cmp.Or(e.PromptTokens, number(promptWords)),
	}
}

// OverflowError is an inference.OverflowError with the server's own words.
type OverflowError struct {
	Cause      *inference.OverflowError
	ServerText string
}

func (e *OverflowError) Error() string { return e.Cause.Error() }
func (e *OverflowError) Unwrap() error { return e.Cause }

// UnreachableError is a request that got no answer at all.
type UnreachableError struct {
	server string
	cause  error
}

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("cannot reach %s: %v; check that it is running and that the address is right", e.server, e.cause)
}

func (e *UnreachableError) Unwrap() error { return e.cause }

// StatusError is a request that the server answered with an HTTP error.
type StatusError struct {
	Status int
	// ServerText is the server's reason, and Next the user's next step.
	ServerText, Next string

	server string
	code   string
	after  time.Duration
	// daily says that a quota for the whole day is used up.
	daily bool
	// cause is set if a shorter prompt would be accepted.
	cause error
}

func (e *StatusError) Unwrap() error { return e.cause }

func (e *StatusError) Error() string {
	said := ""
	if e.ServerText != "" {
		said = " (" + e.ServerText + ")"
	}
	status := strings.TrimSpace(fmt.Sprint(e.Status, " ", http.StatusText(e.Status)))
	return fmt.Sprintf("%s answered %s%s; %s", e.server, status, said, e.Next)
}

// Invalid reports whether the server found fault with the request's content.
func (e *StatusError) Invalid() bool {
	return e.Status == http.StatusBadRequest || e.Status == http.StatusUnprocessableEntity
}

// Names reports whether the server's reason holds one of words, which are in lower case.
func (e *StatusError) Names(words ...string) bool {
	said := strings.ToLower(e.ServerText + " " + e.code)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
}

// BlameEffort makes the level of reasoning the next step, if the server refused it. The user chose it, so it is never
// dropped silently.
func (e *StatusError) BlameEffort(effort string) bool {
	if effort == "" || !e.Invalid() || !e.Names("reasoning", "think", "effort") {
		return false
	}
	e.Next = fmt.Sprintf("the model does not take the reasoning effort %q, so give the profile another, or the model's default", effort)
	return true
}

const (
	checkCredit = "check the account's credit with the provider"
	tryLater    = "a rate limit or quota was reached, so try again later"
)

func (e Endpoint) refusal(resp *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is the error; the body only adds to it
	var wrapped struct {
		Error   APIError `json:"error"`
		Message string   `json:"message"` // Mistral and Bedrock
	}
	// Gemini puts the object in an array.
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &wrapped)
	apiErr := wrapped.Error
	apiErr.Message = cmp.Or(apiErr.Message, wrapped.Message, string(body))
	if overflow := apiErr.Overflow(); overflow != nil {
		return &OverflowError{overflow, Quote(apiErr.Message, e.Key)}
	}
	// OpenRouter passes on the words of the vendor behind it.
	var raw string
	if json.Unmarshal(apiErr.Metadata.Raw, &raw) == nil && raw != "" {
		apiErr.Message += ": " + raw
	}
	s := &StatusError{
		server:     e.Server,
		Status:     resp.StatusCode,
		ServerText: Quote(apiErr.Message, e.Key),
		code:       string(apiErr.Code),
		after:      retryAfter(resp.Header),
	}
	s.readGoogleDetails(apiErr.Details)
	switch {
	case s.Status == http.StatusForbidden && s.Names("flagged", "moderation"):
		s.Next = "the service's moderation refused the request, so reword it, or use another profile"
	case s.Status == http.StatusRequestEntityTooLarge && s.Names("tokens per minute"):
		s.Next = "the request alone is over the account's limit of tokens a minute, so send less, or raise that limit with the provider"
		if m := regexp.MustCompile(`Limit (\d+)`).FindStringSubmatch(s.ServerText); m != nil {
			limit, _ := strconv.Atoi(m[1])
			s.cause = &inference.OverflowError{ContextSize: limit}
		}
	case s.Status == http.StatusRequestEntityTooLarge:
		s.Next = "the request is too large for the server or a proxy before it, so send less"
	case s.daily:
		s.Next = "the quota for the day is used up, so try again tomorrow, or use another profile"
	case s.Status == http.StatusUnauthorized || s.Status == http.StatusForbidden || s.Invalid() && s.Names("api key"):
		s.Next = e.KeyHint
	case s.Status == http.StatusPaymentRequired || s.Names("insufficient_quota"):
		s.Next = checkCredit
	case s.Status == http.StatusNotFound && resp.Request != nil && resp.Request.Method == http.MethodGet:
		s.Next = "check the base URL, which usually ends in /v1"
	case s.Status == http.StatusNotFound:
		s.Next = fmt.Sprintf("check the model ID %q and the base URL, which usually ends in /v1", e.Model)
	case s.Status == http.StatusTooManyRequests && s.after > 0:
		s.Next = "a rate limit was reached, so try again in " + seconds(s.after)
	case s.Status == http.StatusTooManyRequests:
		s.Next = tryLater
	case s.Status >= http.StatusInternalServerError:
		s.Next = "try again, or look at the server's log"
	case s.Status < http.StatusBadRequest:
		s.Next = "redirects are not followed, so give the profile the final URL: " + Quote(resp.Header.Get("Location"), e.Key)
	default:
		s.Next = "check the profile's URL and model ID"
	}
	return s
}

// Failed is the error for one that a server reports in the middle of a reply.
func (e Endpoint) Failed(c *APIError) error {
	if overflow := c.Overflow(); overflow != nil {
		return overflow
	}
	// OpenRouter has sent 200 by then, and gives the true status as the code.
	status, _ := strconv.Atoi(string(c.Code))
	next := "try again"
	switch status {
	case http.StatusUnauthorized:
		next = e.KeyHint
	case http.StatusPaymentRequired:
		next = checkCredit
	case http.StatusTooManyRequests:
		next = tryLater
	}
	return fmt.Errorf("%s failed while answering: %s; %s", e.Server, Quote(c.Message, e.Key), next)
}

// Cut is the error for a reply without its end.
func (e Endpoint) Cut() error {
	return fmt.Errorf("%s closed the connection before the reply was complete; try again", e.Server)
}

// Malformed is the error for a reply of another protocol.
func (e Endpoint) Malformed(cause error) error {
	return fmt.Errorf("%s sent a malformed reply (%w); check the profile's URL and service", e.Server, cause)
}

// TooLong is the error for a reply beyond MaxReply.
func TooLong(server string) error {
	return fmt.Errorf("%s sent a reply of more than %d MiB; ask for less", server, MaxReply>>20)
}

// Quote makes another program's words fit for an error: one short line, with no
// control characters and no echo of a secret.
func Quote(said string, secrets ...string) string {
	said, _ = mask.Text(said, secrets...)
	said = strings.Join(strings.FieldsFunc(said, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if limit := 400; len(said) > limit {
		said = said[:limit] + "…"
	}
	return strings.ToValidUTF8(said, "")
}

// Vectors returns vectors if there are n of them, all of one length.
func (e Endpoint) Vectors(vectors [][]float32, n int) ([][]float32, error) {
	if len(vectors) != n || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
		return nil, fmt.Errorf("%s sent no vector for each text; check that the model makes embeddings", e.Server)
	}
	return vectors, nil
}
