package report

import (
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/ui/theme"
)

// Caveat words a caveat: a word for its kind, the sentence, which is not yet safe, and their role.
func Caveat(e *advice.Explanation, c advice.Caveat) (kind, text string, role theme.Role) {
	switch c.Kind {
	case advice.WouldNotStart:
		return "Error", WouldNotStart(e.Policy, c.Fault), theme.Bad
	case advice.LacksInput:
		return "Warning", e.Call.Tool + " needs " + c.Text + " between parentheses. With one, the verdict may differ.", theme.Warn
	case advice.FileIgnored:
		return "Warning", "Nothing in " + e.Policy.Where(rules.Position{File: c.Source.File}) + " is in effect: " + c.Source.Why + ".", theme.Warn
	case advice.Assumed:
		return "Assumption", c.Text, theme.Warn
	default:
		return "Note", c.Text, theme.Plain
	}
}

// WouldNotStart says why the client refuses to start.
func WouldNotStart(p *rules.Policy, fault *rules.Fault) string {
	return "The client would not start. " + p.Where(fault.At) + ": " + fault.Message
}

// WouldMatch says why a rule that matches is not in effect.
func WouldMatch(m gates.Match) string { return m.Rule.Text + " would match, but " + m.Status.Why + "." }
