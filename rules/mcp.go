package rules

import (
	"slices"
	"strings"
)

const (
	mcpPrefix       = "mcp__"
	connectorPrefix = mcpPrefix + "claude_ai_"
)

// IsMCP reports whether a name is that of an MCP server or of one of its tools.
func IsMCP(name string) bool { return strings.HasPrefix(name, mcpPrefix) }

// SplitMCP parts mcp__server__tool. Both results are empty for any other kind of name.
func SplitMCP(name string) (server, tool string) {
	rest, ok := strings.CutPrefix(name, mcpPrefix)
	if !ok {
		return "", ""
	}
	server, tool, _ = strings.Cut(rest, "__")
	return server, tool
}

// ServerPrefix spells a configured server's name as rules and tools' names have it: mcp__my_server.
func ServerPrefix(name string) string {
	return mcpPrefix + strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || r <= 'z' && isLetter(byte(r)) {
			return r
		}
		return '_'
	}, name)
}

// coversTool reports whether the tool part of a rule names a tool. A bare mcp__server covers the
// server's tools.
func coversTool(pattern, tool string) bool {
	if matchWildcard(pattern, tool) {
		return true
	}
	server, _ := SplitMCP(tool)
	return server != "" && IsMCP(pattern) && pattern[len(mcpPrefix):] == server
}

// serverWithholds says why no loaded server offers an MCP tool, or "" if one is taken to.
func (p *Policy) serverWithholds(tool string) string {
	offers := func(name string) bool {
		rest, ok := strings.CutPrefix(tool, ServerPrefix(name))
		return ok && (rest == "" || strings.HasPrefix(rest, "__"))
	}
	if slices.ContainsFunc(p.Question.Servers, offers) || p.Connectors && strings.HasPrefix(tool, connectorPrefix) {
		return ""
	}
	name, _ := SplitMCP(tool)
	why := "no MCP server named " + name + " is configured"
	for _, server := range slices.Backward(p.Servers) {
		switch {
		case !offers(server.Name):
		case slices.Contains(p.offScopes, server.Source.Scope):
			why = "you switched off the scope of the MCP server " + server.Name
		case server.Off == "":
			return ""
		default:
			why = "the MCP server " + server.Name + " (" + p.Where(server.At) + ") is not loaded: " + server.Off
		}
	}
	return why
}
