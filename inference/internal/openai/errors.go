package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"hearth/inference"
	"hearth/inference/mask"
)

// complaint is a server's error object. Some servers send a bare string.
type complaint struct {
	Message      string          `json:"message"`
	Type         string          `json:"type"`
	Code         json.RawMessage `json:"code"`
	ContextSize  int             `json:"n_ctx"`
	PromptTokens int             `json:"n_prompt_tokens"`
}

func (c *complaint) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &c.Message)
	}
	type fields complaint
	return json.Unmarshal(data, (*fields)(c))
}

// How llama.cpp, OpenAI, vLLM, LM Studio, Anthropic and Gemini word an overflow.
const (
	overflowWords = `(?i)exceed_context_size|context_length_exceeded|maximum context length|context length of only|` +
		`exceeds the (available )?context|prompt is too long|exceeds the maximum number of tokens`
	contextWords = `(?i)(?:context (?:length|size|window)(?: is| of only| of)? \(?|tokens > |tokens allowed \()(\d+)`
	promptWords  = `(?i)(?:resulted in |you requested |request has |too long: |request \(|token count \()(\d+)`
)

func (c *complaint) overflow() *inference.OverflowError {
	if !regexp.MustCompile(overflowWords).MatchString(c.Type + " " + string(c.Code) + " " + c.Message) {
		return nil
	}
	number := func(pattern string) (n int) {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(c.Message); m != nil {
			n, _ = strconv.Atoi(m[1])
		}
		return n
	}
	return &inference.OverflowError{
		ContextSize:  cmp.Or(c.ContextSize, number(contextWords)),
		PromptTokens: cmp.Or(c.PromptTokens, number(promptWords)),
	}
}

// statusError is a request that the server answered with an HTTP error.
type statusError struct {
	server string
	status int
	said   string
	next   string
}

func (e *statusError) Error() string {
	said := ""
	if e.said != "" {
		said = " (" + e.said + ")"
	}
	return fmt.Sprintf("%s answered %d %s%s; %s", e.server, e.status, http.StatusText(e.status), said, e.next)
}

func (c *Client) refusal(resp *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is the error; the body only adds to it
	var wrapped struct {
		Error complaint `json:"error"`
	}
	if json.Unmarshal(body, &wrapped) != nil || wrapped.Error.Message == "" {
		wrapped.Error.Message = string(body)
	}
	if overflow := wrapped.Error.overflow(); overflow != nil {
		return overflow
	}
	e := &statusError{server: c.Server, status: resp.StatusCode, said: c.quote(wrapped.Error.Message)}
	switch {
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden:
		e.next = c.KeyHint
	case e.status == http.StatusNotFound:
		e.next = fmt.Sprintf("check the model ID %q and the base URL, which usually ends in /v1", c.Model)
	case e.status == http.StatusTooManyRequests:
		e.next = "a rate limit or quota was reached, so try again later"
		if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
			e.next = fmt.Sprintf("a rate limit was reached, so try again in %d s", seconds)
		}
	case e.status >= http.StatusInternalServerError:
		e.next = "try again, or look at the server's log"
	case e.status < http.StatusBadRequest:
		e.next = "redirects are not followed, so give the profile the final URL: " + c.quote(resp.Header.Get("Location"))
	default:
		e.next = "check the profile's URL and model ID"
	}
	return e
}

// quote makes a server's words fit for an error: one short line, with no
// control characters and no echo of the key.
func (c *Client) quote(said string) string {
	said, _ = mask.Text(said, c.Key)
	said = strings.Join(strings.FieldsFunc(said, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if limit := 400; len(said) > limit {
		said = said[:limit] + "…"
	}
	return strings.ToValidUTF8(said, "")
}
