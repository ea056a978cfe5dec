package report

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// MissingInput names what a call lacks for its verdict to mean anything, such as "a path" for a
// bare Read. It is empty if nothing is, or if the tool is refused whatever it is given.
func MissingInput(d *gates.Decision) string {
	refused := d.Verdict == rules.Hidden || d.Rule != nil && d.Rule.Behavior == rules.DenyRule && d.Rule.Specifier == ""
	if refused || strings.TrimSpace(d.Call.Argument) != "" {
		return ""
	}
	switch d.Call.Tool {
	case "Read", "Edit", "Write", "NotebookEdit":
		return "a path"
	case "Bash", "PowerShell":
		return "a command"
	case "WebFetch":
		return "a URL"
	}
	return ""
}

// IgnoredFiles has a sentence for each file that the user may take to be in effect: a project's,
// where the client does not look. It leaves out those that a matching rule tells of.
func IgnoredFiles(p *rules.Policy, d *gates.Decision) []string {
	var sentences []string
	for _, source := range p.Sources() {
		stray := source.State == rules.Skipped && source.Kind == rules.SettingsSource &&
			source.Scope == rules.Project && len(source.Rules) > 0 && source != p.Home(rules.Project)
		if stray && !slices.ContainsFunc(d.Matches, func(m gates.Match) bool { return m.Rule.Source == source }) {
			sentences = append(sentences, "Nothing in "+p.Where(rules.Position{File: source.File})+" is in effect: "+source.Why+".")
		}
	}
	return sentences
}

// WouldMatch says why a rule that matches is not in effect.
func WouldMatch(m gates.Match) string { return m.Rule.Text + " would match, but " + m.Status.Why + "." }
