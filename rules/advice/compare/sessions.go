package compare

import (
	"slices"

	"gatewalk/rules"
)

// session is both policies in one mode.
type session struct {
	before, after *rules.Policy
	when          string
}

// sessions lists the modes to compare in. Unless the question fixes the mode, a person can switch.
func sessions(before, after *rules.Policy) []session {
	all := []session{{before, after, ""}}
	if before.Mode().Assumed || after.Mode().Assumed {
		question := after.Question()
		question.DefaultMode = rules.Manual
		all = []session{{before.Asking(question), after.Asking(question), ""}, {before, after, "if sessions start in auto mode"}}
	}
	if after.Question().Mode != "" || after.Launch().Print || after.Mode().Scope == rules.CLI {
		return all
	}
	for _, mode := range []rules.Mode{rules.Manual, rules.Auto, rules.Bypass} {
		s := session{before.InMode(mode), after.InMode(mode), "in " + mode.Label() + " mode"}
		if !slices.ContainsFunc(all, func(other session) bool {
			return other.before.Mode().Mode == s.before.Mode().Mode && other.after.Mode().Mode == s.after.Mode().Mode
		}) {
			all = append(all, s)
		}
	}
	return all
}

// supposeServers takes each MCP server that a rule names, and neither policy configures, to be
// loaded: people bring their own, and the rules are there for those.
func supposeServers(before, after *rules.Policy) (_, _ *rules.Policy) {
	if after.Launch().StrictMCP {
		return before, after
	}
	known := map[string]bool{}
	for _, server := range slices.Concat(before.Servers(), after.Servers()) {
		known[rules.ServerPrefix(server.Name)] = true
	}
	question := after.Question()
	question.Servers = slices.Clone(question.Servers)
	for _, rule := range slices.Concat(before.Rules(), after.Rules()) {
		if !rules.IsMCP(rule.Tool) {
			continue
		}
		for _, call := range guesses(after, rule) {
			if server, _ := rules.SplitMCP(call.Tool); server != "" && !known["mcp__"+server] {
				known["mcp__"+server] = true
				question.Servers = append(question.Servers, server)
			}
		}
	}
	return before.Asking(question), after.Asking(question)
}
