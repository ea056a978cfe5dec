package pattern

import "strings"

// Tool is the part of a rule that names tools: Bash, mcp__server, mcp__server__get_*.
type Tool string

// Matches reports whether it names a tool. A bare mcp__server covers the server's tools.
func (t Tool) Matches(tool string) bool {
	if MatchWildcard(string(t), tool) {
		return true
	}
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, _, _ := strings.Cut(rest, "__")
	return isMCP && server != "" && string(t) == tool[:len("mcp__")+len(server)]
}

// Key is text that every matching name starts with.
func (t Tool) Key() string {
	prefix, _, _ := strings.Cut(string(t), "*")
	return prefix
}

// Consumed returns what each star stands for in a name that matches.
func (t Tool) Consumed(tool string) []Span { return newWildcard(string(t)).consumed(tool) }

// named spells a bare mcp__server as mcp__server__*, since the server itself is no tool.
func (t Tool) named() string {
	server, isMCP := strings.CutPrefix(string(t), "mcp__")
	if isMCP && server != "" && !strings.Contains(server+"_", "__") && !strings.Contains(server, "*") {
		return string(t) + "__*"
	}
	return string(t)
}

// Set returns the tools that match.
func (t Tool) Set() Set {
	w := newWildcard(t.named())
	s := Set{kind: names, matches: w.matches, build: func(a *automaton) { a.shape(func() { a.wildcard(w, anyText) }) }}
	if len(w) == 1 {
		s.only = w[0]
	}
	return s
}
