package openai

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hearth/inference"
	"hearth/inference/internal/wire"
)

// option is a set of things in a request that some servers reject.
type option uint32

const (
	optSchema option = 1 << iota
	optUsage
	optMaxTokens
	optTemperature
	optTopP
	optPresence
	// optOpenSampling is the sampling that servers of open models add to the protocol.
	optOpenSampling
	optThinking
	optStream
	optToolChoice
	optParallel
	// optAnyID is a call ID that is not exactly nine letters and digits. Mistral refuses any such ID, and OpenAI
	// refuses a long one.
	optAnyID
	// optTextAfterResult is a user's message straight after a result, which Mistral refuses.
	optTextAfterResult
	// optNullContent is the content of a message with only calls, on which some templates fail.
	optNullContent
	// optThoughts is reasoning that is sent back.
	optThoughts
	// optMissingReasoning is an assistant's message without reasoning_content, which DeepSeek and Kimi refuse.
	optMissingReasoning
	// optMissingSignature is a call without a thought signature, which Gemini refuses.
	optMissingSignature
	// optChat is the chat completions protocol itself. Without it, the client speaks Responses.
	optChat
)

// streamWord matches neither stream_options nor a proxy's "upstream".
var streamWord = regexp.MustCompile(`\bstream(ing|ed|s)?\b`)

// suspect picks the option of b that probably caused a refusal, or none.
func (b requestBody) suspect(refusal *wire.StatusError, effort string) option {
	if drop := b.suspectInHistory(refusal); drop != 0 {
		return drop
	}
	switch {
	case b.ResponseFormat != nil && refusal.Names("response_format", "schema", "grammar"):
		return optSchema
	case b.Stream && streamWord.MatchString(strings.ToLower(refusal.ServerText)) &&
		(refusal.Invalid() || refusal.Status == http.StatusNotImplemented):
		return optStream
	case !refusal.Invalid():
		return 0
	case b.ToolChoice != "" && refusal.Names("tool_choice", "tool choice"):
		return optToolChoice
	case b.Parallel && refusal.Names("parallel"):
		return optParallel
	case b.StreamOptions != nil && refusal.Names("stream_options"):
		return optUsage
	case b.MaxTokens > 0 && refusal.Names("max_completion_tokens"):
		return optMaxTokens
	case b.Temperature != nil && refusal.Names("temperature"):
		return optTemperature
	case b.TopP != "" && refusal.Names("top_p"):
		return optTopP
	case b.PresencePenalty != "" && refusal.Names("presence_penalty"):
		return optPresence
	case b.TopK+b.MinP+b.RepeatPenalty != "" && refusal.Names("top_k", "min_p", "repeat_penalty", "repetition_penalty"):
		return optOpenSampling
	case b.Template != nil && refusal.Names("chat_template_kwargs"), b.ThinkingBudget > 0 && refusal.Names("thinking_budget_tokens"):
		return optThinking
	case !refusal.BlameEffort(effort) && b.ResponseFormat != nil:
		return optSchema
	}
	return 0
}

// suspectInHistory also reads a 500, which is how servers report an error that a chat template raised.
func (b requestBody) suspectInHistory(refusal *wire.StatusError) option {
	if !refusal.Invalid() && refusal.Status != http.StatusInternalServerError {
		return 0
	}
	missing := refusal.Names("missing", "must be passed", "must include", "required")
	switch {
	case missing && refusal.Names("reasoning_content"):
		return optMissingReasoning
	case !slices.ContainsFunc(b.Messages, func(m message) bool { return len(m.ToolCalls) > 0 }):
		return 0
	case missing && refusal.Names("thought_signature", "thought signature"):
		return optMissingSignature
	case refusal.Names("reasoning_content", "reasoning_details", "extra_content", "both content and thinking"):
		return optThoughts
	case refusal.Names("tool call id", "].id", "tool_use.id", "tooluseid") || refusal.Names("tool_call_id") && refusal.Names("too long"):
		return optAnyID
	case refusal.Names("after role 'tool'", "roles must alternate"):
		return optTextAfterResult
	case refusal.Names("content", "nonetype") && refusal.Names("null", "none", "string"):
		return optNullContent
	}
	return 0
}

// commonReply is a number of reply tokens that nearly every model allows.
const commonReply = 4096

// fewerTokens returns the limit to try if err says that a reply of asked tokens is too long. Zero leaves it to the server.
func fewerTokens(err error, asked int) (limit int, tooMany bool) {
	if asked == 0 {
		return 0, false
	}
	// vLLM and OpenRouter count the reply's limit against the context, although the prompt alone may fit.
	if overflow, ok := errors.AsType[*wire.OverflowError](err); ok {
		mentions := strings.Count(overflow.ServerText, strconv.Itoa(asked))
		if overflow.Cause.ContextSize == asked {
			mentions--
		}
		quotesLimit := mentions > 0 && slices.Contains(numbers(overflow.ServerText), asked)
		return 0, quotesLimit || strings.Contains(overflow.ServerText, "max_tokens")
	}
	refusal, ok := errors.AsType[*wire.StatusError](err)
	if !ok || refusal.Status == http.StatusTooManyRequests {
		return 0, false
	}
	if refusal.Status == http.StatusRequestEntityTooLarge && refusal.Names("tokens per minute") {
		return 0, true // Groq counts the limit against its rate
	}
	named := refusal.Names("max_tokens", "max_completion_tokens", "max_new_tokens", "maxoutputtokens", "max_output_tokens",
		"max tokens", "maximum tokens", "output tokens", "completion tokens")
	if !named || refusal.Names("unsupported", "not supported", "instead", "unrecognized", "unknown") {
		return 0, false
	}
	const least = 1000 // a smaller number is a status or the start of a range
	for _, n := range numbers(refusal.ServerText) {
		if n >= least && n < asked && !refusal.Names("input") {
			limit = max(limit, n)
		}
	}
	if refusal.Names("exclusive") && limit > 0 {
		limit--
	}
	if limit == 0 && asked > commonReply {
		limit = commonReply
	}
	return limit, true
}

func numbers(text string) (all []int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if n, err := strconv.Atoi(word); err == nil {
			all = append(all, n)
		}
	}
	return all
}

// attempt records how a request has been reduced so that the server accepts it.
type attempt struct {
	inference.Request
	without option
	// unsigned says that signed thoughts have been dropped.
	unsigned bool
}

// adapt changes a to avoid the refusal err, and reports false if it knows no way. Each change can be made only a few times.
func (c *Client) adapt(a *attempt, sent requestBody, err error) bool {
	if limit, tooMany := fewerTokens(err, a.MaxTokens); tooMany {
		if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.Invalid() && limit > 0 {
			c.longestReply.Store(int64(limit))
		}
		a.MaxTokens = limit
		return true
	}
	refusal, refused := errors.AsType[*wire.StatusError](err)
	if !refused {
		return false
	}
	if len(a.Tools) > 0 && !a.unsigned && refusal.RefusesSignature() {
		c.refusedThoughts.Add(a.Messages)
		a.unsigned = true
		return true
	}
	drop := sent.suspect(refusal, c.Effort) &^ a.without
	a.without |= drop
	return drop != 0
}
