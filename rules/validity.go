package rules

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// invalid says why the client skips a rule as it loads it. Rules given as flags are not checked.
func invalid(r *Rule) string {
	if r.Source.Kind != SettingsSource {
		return ""
	}
	_, hasParentheses := strings.CutSuffix(r.Text, ")")
	first, _ := utf8.DecodeRuneInString(r.Tool)
	switch {
	case strings.TrimSpace(r.Text) == "":
		return "it is empty"
	case countUnescaped(r.Text, '(') != countUnescaped(r.Text, ')'):
		return "its parentheses do not pair up"
	case strings.HasSuffix(r.Text, "()") && r.Specifier == "":
		return "its parentheses are empty"
	case r.Behavior == AllowRule && strings.Contains(r.Tool, "*") && !namesServer(r.Tool):
		return "an allow rule may have * in a tool's name only after mcp__server__"
	case IsMCP(r.Tool) && hasParentheses && parseParam(r).name == "":
		return "a rule for an MCP tool takes no pattern in parentheses"
	case IsMCP(r.Tool):
		return ""
	case unicode.IsLower(first) && !strings.Contains(r.Tool, "_"):
		return "a tool's name starts with a capital letter"
	}
	return invalidSpecifier(r)
}

func invalidSpecifier(r *Rule) string {
	specifier := r.Specifier
	if specifier == "" || parseParam(r).name != "" {
		return ""
	}
	switch r.Tool {
	case "Bash":
		return invalidCommandPattern(specifier)
	case "WebFetch":
		if !strings.HasPrefix(specifier, "domain:") || strings.Contains(specifier, "://") {
			return "a WebFetch rule names a host, as in WebFetch(domain:example.com)"
		}
	case "WebSearch":
		if strings.ContainsAny(specifier, "*?") {
			return "a WebSearch rule takes no wildcard"
		}
	case "Read", "Edit", "Write", "Glob", "NotebookEdit":
		if strings.Contains(specifier, ":*") {
			return "the :* ending is for Bash rules only"
		}
	}
	return ""
}

func countUnescaped(text string, c byte) int {
	count := 0
	for i := indexUnescaped(text, c); i >= 0; i = indexUnescaped(text, c) {
		count, text = count+1, text[i+1:]
	}
	return count
}

// namesServer reports whether a pattern for tool names spells out one MCP server.
func namesServer(pattern string) bool {
	server, tool := SplitMCP(pattern)
	return server != "" && tool != "" && !strings.Contains(server, "*")
}

// deadName says why a rule for a whole tool can match nothing.
func deadName(r *Rule) string {
	switch {
	case strings.ContainsAny(r.Tool, "( )"):
		return "the client reads all of it as a tool's name, and no tool has that name"
	case strings.Contains(r.Tool, "*") || IsMCP(r.Tool) || IsKnownTool(r.Tool):
		return ""
	}
	return "no tool is named " + r.Tool
}

// deadSpecifier says why the client never consults a specifier on a tool without a pattern language.
func deadSpecifier(r *Rule) string {
	switch r.Tool {
	case "Write", "MultiEdit", "NotebookEdit":
		return "paths that are written are checked against Edit(path) rules only"
	case "Glob", "Grep", "LS", "NotebookRead":
		return "paths that are read are checked against Read(path) rules only"
	case "Agent", "Skill":
		if r.Behavior == AskRule {
			return "the client does not consult ask rules that name one " + strings.ToLower(r.Tool)
		}
		return ""
	case "Cd", "Workflow":
		return ""
	}
	if dead := deadName(r); dead != "" {
		return dead
	}
	return r.Tool + " rules take no pattern"
}
