package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hearth/agentcore/event"
	"hearth/agentcore/gate"
	"hearth/agentcore/internal/edit"
	"hearth/inference"
	"hearth/inference/mask"
	"hearth/inference/mcp"
	"hearth/internal/text"
)

// MCP holds the tools of the user's MCP servers, for one run.
type MCP struct {
	Run      Run
	Registry *mcp.Registry
	Secrets  *mask.Known
	// Limit, if set, shortens the default time limit of a call.
	Limit time.Duration
	// Suspended, if set, says why no tool runs unasked here. MayRemember lets an approval offer to allow a tool permanently.
	Suspended   error
	MayRemember bool

	servers []mcp.Server // those that are on for the run's machine
	offered []Tool
}

// MCPLists holds each server's tools as a conversation first saw them, until the user edits or tests the server. The tools
// are at the start of the prompt, where a change would invalidate the whole prompt cache. The zero value is ready.
type MCPLists struct {
	byServer map[string]mcp.Server
}

func (l *MCPLists) toolsOf(s mcp.Server) []mcp.Tool {
	if first := l.byServer[s.Name]; first.Listed && first.Saved.Equal(s.Saved) && first.Tested.Equal(s.Tested) {
		return first.Tools
	}
	if l.byServer == nil {
		l.byServer = map[string]mcp.Server{}
	}
	l.byServer[s.Name] = s
	return s.Tools
}

// Load chooses the tools for a run, and starts no server. machine returns the names of the run's machine.
func (m *MCP) Load(lists *MCPLists, machine func() []string, contextTokens int) {
	all, err := m.Registry.List()
	if err != nil {
		m.notify("The MCP servers cannot be read: %v", err)
	}
	var tools []mcpTool
	for _, s := range all {
		if s.Disabled || len(s.Hosts) > 0 && !s.EnabledOn(machine()...) {
			continue
		}
		m.servers = append(m.servers, s)
		if !s.Listed {
			m.notify("The MCP server %s has not listed its tools yet. Test it in the AI Manager, or with `hearth mcp test %[1]s`.", s.Name)
		}
		if m.Registry.CheckReachable(s) != nil {
			continue
		}
		for _, t := range lists.toolsOf(s) {
			unasked := s.Permission(t) == mcp.Allowed && m.allowanceHolds(s) == nil
			if s.Permission(t) != mcp.Off && (unasked || !m.Run.ReadOnly()) {
				tools = append(tools, mcpTool{of: m, server: s.Name, tool: t})
			}
		}
	}
	m.fit(tools, contextTokens)
}

func (m *MCP) allowanceHolds(s mcp.Server) error {
	return cmp.Or(m.Suspended, m.Registry.CheckAllowance(s))
}

// fit describes the tools briefly if they would fill a quarter of the context, and leaves out those beyond half of it.
func (m *MCP) fit(tools []mcpTool, contextTokens int) {
	const bytesPerToken = 3
	const mostTools = 112 // OpenAI accepts 128, including Hearth's own
	size := func(t mcpTool) int {
		spec := t.Spec()
		return len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	room, whole := contextTokens*bytesPerToken/2, 0
	for _, t := range tools {
		whole += size(t)
	}
	brief := whole > room/2
	for _, t := range tools {
		if brief {
			spec := t.tool.BriefSpec()
			t.tool.Description, t.tool.Schema = spec.Description, spec.Parameters
		}
		if size(t) <= room && len(m.offered) < mostTools {
			room -= size(t)
			m.offered = append(m.offered, t)
		}
	}
	if left := len(tools) - len(m.offered); left > 0 {
		m.notify("%d of %d MCP tools do not fit in this model's prompt. Switch off those that you do not need.", left, len(tools))
	}
}

func (m *MCP) notify(format string, values ...any) {
	m.Run.Emit(event.Notice{Text: text.Line(fmt.Sprintf(format, values...))})
}

// Offered returns the tools that the model is told of.
func (m *MCP) Offered() []Tool { return m.offered }

// Find returns the tool of a full name, also one that was not offered, or nil if no server of the run could have it.
func (m *MCP) Find(name string) Tool {
	i := slices.IndexFunc(m.servers, func(s mcp.Server) bool { return strings.HasPrefix(name, s.Prefix()) })
	if i < 0 {
		return nil
	}
	return mcpTool{of: m, server: m.servers[i].Name, tool: mcp.Tool{FullName: name}}
}

// mcpTool is one tool of a server. Its errors and notes hold none of the server's text.
type mcpTool struct {
	of     *MCP
	server string
	tool   mcp.Tool
}

// Spec implements Tool.
func (t mcpTool) Spec() inference.ToolSpec { return t.tool.Spec() }

// Prepare implements Tool. It reads the server's record again, so that a changed setting applies from the next call on.
func (t mcpTool) Prepare(_ context.Context, call Call) (*Action, error) {
	registry := t.of.Registry
	server, err := registry.Find(t.server)
	if err != nil {
		return nil, err
	}
	current, found := server.FindTool(t.tool.FullName)
	permission := server.Permission(current)
	switch {
	case server.Listed && !found:
		return nil, errors.New("there is no such tool")
	case server.Disabled || permission == mcp.Off:
		return nil, errors.New("the user has switched this tool off")
	case holdsMask(call.Arguments, t.of.Run.SawMask()):
		return nil, errors.New("an argument holds ***, which stands for a secret that you were not shown")
	}
	if err := registry.CheckReachable(server); err != nil {
		return nil, err
	}
	arguments, err := registry.Screen(server, call.Arguments, t.of.Secrets)
	if err != nil {
		return nil, err
	}
	verdict := t.judge(server, permission, arguments.Masked)
	request := mcp.Request{
		Server: t.server, Tool: t.tool.FullName, Arguments: arguments, Limit: t.of.Limit,
		Unasked: verdict.Level == gate.ReadOnly && !t.of.Run.Unasked(),
	}
	run := func(ctx context.Context, _ int) (Result, error) { return t.call(ctx, request), ctx.Err() }
	action := &Action{Verdict: verdict, Run: run}
	if found && permission != mcp.Allowed && t.of.MayRemember && t.of.allowanceHolds(server) == nil {
		action.AllowTool = func() error { return t.allow(current) }
	}
	return action, nil
}

// allow stores the tool as it was when the user was asked. If its server has changed it since, it asks again.
func (t mcpTool) allow(asked mcp.Tool) error {
	return t.of.Registry.Change(t.server, func(s *mcp.Server) error {
		s.AllowTool(asked, true)
		return nil
	})
}

func (t mcpTool) judge(server mcp.Server, permission mcp.Permission, masked int) gate.Verdict {
	reason := "you have not allowed this tool of the MCP server " + server.Name
	switch suspended := t.of.allowanceHolds(server); {
	case masked > 0:
		reason = fmt.Sprintf("%s would get *** in place of each secret in the arguments", server.Destination())
	case permission == mcp.Lapsed:
		reason = mcp.ErrChanged.Error()
	case permission == mcp.Allowed && suspended != nil:
		reason = suspended.Error()
	case permission == mcp.Allowed:
		return gate.Verdict{Level: gate.ReadOnly, Reason: "you have allowed this tool"}
	case server.URL != "":
		reason += " at " + server.Destination()
	}
	return gate.Verdict{Level: gate.Ask, Reason: text.Line(reason)}
}

func (t mcpTool) call(ctx context.Context, request mcp.Request) Result {
	answer, err := t.of.Registry.Call(ctx, request)
	t.of.Secrets.Learn(answer.Text) // cutting could separate a secret from the text that identifies it
	result := Result{Note: t.tool.FullName + " returned:", Data: answer.Text, Changed: err == nil && !request.Unasked}
	switch {
	case err != nil && ctx.Err() != nil:
		return Result{}
	case errors.Is(err, mcp.ErrChanged):
		return Result{Note: "Not run: " + mcp.ErrChanged.Error() + ". Call it again, and the user is asked.", Failed: true}
	case err != nil:
		return Result{Note: "The MCP server " + t.server + " failed.", Data: text.Clean(err.Error()), Failed: true}
	case answer.Failed:
		result.Note, result.Failed = t.tool.FullName+" reported an error.", true
	case strings.TrimSpace(answer.Text) == "":
		result.Note, result.Data = t.tool.FullName+" worked, and returned nothing.", ""
	}
	if request.Arguments.Masked > 0 {
		result.Note = "The server got *** in place of each secret in the arguments. " + result.Note
	}
	return result
}

// holdsMask reports whether a string among the arguments has asterisks that may stand for a secret.
func holdsMask(arguments string, sawMask bool) (holds bool) {
	mask.RewriteJSONStrings(arguments, func(value string) string {
		bare := edit.WithoutDecoration(value, sawMask)
		if strings.Contains(bare, mask.Placeholder) && (sawMask || bare == mask.Placeholder || mask.HasPlaceholder(bare)) {
			holds = true
		}
		return value
	})
	return holds
}
