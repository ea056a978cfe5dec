package report

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/ui/theme"
)

// Caveat is an [advice.Caveat] in words, which are not yet safe.
type Caveat struct {
	advice.Caveat
	Title, Sentence string
	Role            theme.Role
}

// Caveats words an explanation's caveats. What two of them say alike is said once.
func Caveats(e *advice.Explanation) []Caveat {
	var caveats []Caveat
	for _, c := range e.Caveats {
		title, sentence, role := caveatWords(e, c)
		if !slices.ContainsFunc(caveats, func(said Caveat) bool { return said.Sentence == sentence }) {
			caveats = append(caveats, Caveat{c, title, sentence, role})
		}
	}
	return caveats
}

func caveatWords(e *advice.Explanation, c advice.Caveat) (title, sentence string, role theme.Role) {
	switch c.Kind {
	case advice.WouldNotStart:
		return "Error", WouldNotStart(e.Policy, c.Fault), theme.Bad
	case advice.LacksInput:
		return "Warning", e.Call.Tool + " needs " + c.Text + " between parentheses. With one, the verdict may differ.", theme.Warn
	case advice.FileDropped, advice.FileIgnored:
		return "Warning", c.Text, theme.Warn
	case advice.SettingIdle:
		sentence = strings.TrimSpace(c.Idle.Message + " " + c.Idle.Remedy)
		if c.Idle.At.File != "" {
			sentence = e.Policy.Where(c.Idle.At) + ": " + sentence
		}
		return "Warning", sentence, theme.Warn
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
