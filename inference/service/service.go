// Package service lists the places that a profile can be made from: cloud
// services, model servers and command-line tools.
package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hearth/inference/profile"
)

// Kind says where a service runs.
type Kind int

// The kinds of service.
const (
	Cloud Kind = iota
	Server
	Tool
	// BuiltIn is a model file that Hearth runs itself.
	BuiltIn
)

// Service is a preset for profiles.
type Service struct {
	ID, Name string
	Kind     Kind
	Provider profile.Provider
	// URL holds {region} where there are Regions, of which the first is the default.
	URL     string
	Regions []string
	// KeyEnv is the variable that the vendor's own tools read the key from.
	KeyEnv string
	// Examples are shown in place of the live list until that is loaded.
	Examples []string
	// Unlisted says that there is no live list.
	Unlisted bool
	// Efforts are the levels of reasoning that at least some of its models take.
	Efforts []string
	// ThinkingSwitch says that reasoning is turned off by a field of its own.
	ThinkingSwitch bool
}

// ThinkingCounts reports whether the service counts reasoning against the limit of a reply, and a higher limit is free.
// Groq's is not: it counts against the account's rate.
func (s Service) ThinkingCounts() bool { return s.Kind == Cloud && s.ID != "groq" }

// StrictSchemas reports whether a model's schemas are enforced by OpenAI's rules.
func (s Service) StrictSchemas(model string) bool {
	return s.ID == "openai" || s.Kind == Cloud && strings.HasPrefix(model, "openai/")
}

// Other is the ID of any server that speaks OpenAI's protocol.
const Other = "compatible"

// All returns the services in the order that they are shown.
func All() []Service {
	words := strings.Fields
	aws := words("us-east-1 us-east-2 us-west-2 eu-central-1 eu-north-1 eu-south-1 " +
		"eu-west-1 eu-west-2 ap-northeast-1 ap-south-1 ap-southeast-2 sa-east-1")
	return []Service{
		{ID: "openai", Name: "OpenAI", Provider: profile.OpenAI, URL: "https://api.openai.com/v1", KeyEnv: "OPENAI_API_KEY",
			Examples: words("gpt-5.5 gpt-5.4 gpt-5-mini"), Efforts: words("none minimal low medium high xhigh")},
		{ID: "anthropic", Name: "Anthropic", Provider: profile.Anthropic, URL: "https://api.anthropic.com/v1", KeyEnv: "ANTHROPIC_API_KEY",
			Examples: words("claude-sonnet-5-5 claude-opus-5-5 claude-haiku-5-5"), Efforts: words("none low medium high xhigh max")},
		{ID: "gemini", Name: "Google Gemini", Provider: profile.OpenAI,
			URL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyEnv: "GEMINI_API_KEY",
			Examples: words("gemini-3.8-flash gemini-3.5-flash"), Efforts: words("none minimal low medium high")},
		{ID: "mistral", Name: "Mistral", Provider: profile.OpenAI, URL: "https://api.mistral.ai/v1", KeyEnv: "MISTRAL_API_KEY",
			Examples: words("mistral-medium-latest mistral-small-latest mistral-large-latest"), Efforts: words("none high")},
		{ID: "deepseek", Name: "DeepSeek", Provider: profile.OpenAI, URL: "https://api.deepseek.com", KeyEnv: "DEEPSEEK_API_KEY",
			Examples: words("deepseek-flash deepseek-v4-pro"), Efforts: words("none low high max"), ThinkingSwitch: true},
		{ID: "groq", Name: "Groq", Provider: profile.OpenAI, URL: "https://api.groq.com/openai/v1", KeyEnv: "GROQ_API_KEY",
			Examples: words("openai/gpt-oss-120b openai/gpt-oss-20b"), Efforts: words("none low medium high")},
		{ID: "openrouter", Name: "OpenRouter", Provider: profile.OpenAI, URL: "https://openrouter.ai/api/v1", KeyEnv: "OPENROUTER_API_KEY",
			Examples: words("openrouter/auto openai/gpt-oss-120b"), Efforts: words("none minimal low medium high xhigh")},
		{ID: "minimax", Name: "MiniMax", Provider: profile.OpenAI, URL: "https://api.minimax.io/v1", KeyEnv: "MINIMAX_API_KEY",
			Examples: words("MiniMax-M3 MiniMax-M2.1"), Efforts: words("none"), ThinkingSwitch: true},
		{ID: "bedrock", Name: "Bedrock Runtime", Provider: profile.OpenAI,
			URL: "https://bedrock-runtime.{region}.amazonaws.com/openai/v1", Regions: aws,
			KeyEnv: "AWS_BEARER_TOKEN_BEDROCK", Examples: words("openai.gpt-oss-120b-1:0 openai.gpt-oss-20b-1:0"),
			Unlisted: true, Efforts: words("low medium high")},
		{ID: "mantle", Name: "Bedrock Mantle", Provider: profile.OpenAI, URL: "https://bedrock-mantle.{region}.api.aws/v1", Regions: aws,
			KeyEnv:   "AWS_BEARER_TOKEN_BEDROCK",
			Examples: words("openai.gpt-oss-120b openai.gpt-oss-20b"), Efforts: words("low medium high")},

		{ID: "ollama", Name: "Ollama", Kind: Server, Provider: profile.Ollama, URL: "http://localhost:" + ollamaPort,
			Efforts: words("none on low medium high")},
		{ID: "lmstudio", Name: "LM Studio", Kind: Server, Provider: profile.LMStudio, URL: "http://localhost:" + lmStudioPort + "/v1",
			Examples: []string{profile.AutoModel}, Efforts: words("none on low medium high")},
		{ID: Other, Name: "OpenAI-compatible", Kind: Server, Provider: profile.OpenAI,
			Efforts: words("none minimal low medium high xhigh max")},

		{ID: profile.ToolClaude, Name: "Claude Code", Kind: Tool, Provider: profile.CLI,
			Examples: words("sonnet opus haiku"), Unlisted: true, Efforts: words("low medium high xhigh max")},
		{ID: profile.ToolCodex, Name: "Codex", Kind: Tool, Provider: profile.CLI, Unlisted: true,
			Efforts: words("minimal low medium high xhigh")},
		{ID: profile.ToolLMS, Name: "lms (LM Studio)", Kind: Tool, Provider: profile.CLI},
		{ID: profile.ToolCustom, Name: "Custom command", Kind: Tool, Provider: profile.CLI, Unlisted: true},

		{ID: "local", Name: "Local model", Kind: BuiltIn, Provider: profile.Local, Efforts: words("none low medium high")},
	}
}

// Find returns the service with an ID, in any letter case.
func Find(id string) (Service, error) {
	var ids []string
	for _, s := range All() {
		if strings.EqualFold(s.ID, id) {
			return s, nil
		}
		ids = append(ids, s.ID)
	}
	return Service{}, fmt.Errorf("there is no such service; choose one of %s", strings.Join(ids, ", "))
}

// Of returns the service that p was made from, or else the nearest one.
func Of(p profile.Profile) Service {
	all := All()
	for _, fits := range []func(Service) bool{
		func(s Service) bool { return s.ID == cmp.Or(p.Tool, p.Service) },
		func(s Service) bool { return s.Kind == Cloud && s.URL == p.URL },
		func(s Service) bool { return s.ID == Other },
		func(Service) bool { return true },
	} {
		if i := slices.IndexFunc(all, func(s Service) bool { return s.Provider == p.Provider && fits(s) }); i >= 0 {
			return all[i]
		}
	}
	return Service{ID: string(p.Provider), Name: string(p.Provider), Provider: p.Provider, Unlisted: true}
}

// HTTP reports whether the service has a URL, and may take a key.
func (s Service) HTTP() bool { return s.Kind == Cloud || s.Kind == Server }

// Takes reports whether the profile.Field with a key means anything to the service.
func (s Service) Takes(key string) bool {
	openModels := s.Kind == Server || s.Kind == BuiltIn || s.ID == "openrouter"
	switch key {
	case "temperature", "top-p", "max-tokens":
		return s.Kind != Tool
	case "presence-penalty":
		return s.Kind != Tool && s.Provider != profile.Anthropic
	case "top-k":
		return openModels || s.Provider == profile.Anthropic
	case "min-p", "repeat-penalty":
		return openModels
	case "threads", "gpu-layers":
		return s.Kind == BuiltIn
	}
	return true
}

// Endpoint returns the service's own URL in a region.
func (s Service) Endpoint(region string) string { return strings.ReplaceAll(s.URL, "{region}", region) }

// Apply points p at the service, with the model, endpoint and region that were
// last used there. The key and the trust belong to the old place, and are dropped.
func (s Service) Apply(p profile.Profile, last profile.Memory) profile.Profile {
	kept := profile.Tuning{SystemPrompt: p.SystemPrompt} // the rest was chosen for the old model
	p = profile.Profile{Name: p.Name, Tuning: kept, Limits: p.Limits, Added: p.Added, Provider: s.Provider, Model: last.Model}
	switch {
	case s.Kind == Tool:
		p.Tool, p.Command = s.ID, last.Command
	case s.HTTP():
		if len(s.Regions) > 0 {
			p.Region = cmp.Or(last.Region, s.Regions[0])
		}
		p.Service, p.URL = s.ID, cmp.Or(last.URL, s.Endpoint(p.Region))
		if p.Model == "" && len(s.Examples) > 0 {
			p.Model = s.Examples[0]
		}
	}
	if !p.Loopback() && s.Kind != BuiltIn {
		p.Fallback, p.FallbackUnasked = "", false
	}
	return p
}
