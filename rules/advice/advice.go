// Package advice says why a rule did not work, and what to change.
//
// It knows nothing of how rules match. It guesses a changed call or policy, and keeps the guess
// only if [rules.Policy.Decide] bears it out.
package advice

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/secret"
)

// Matches reports whether a rule, taken alone, matches a call, whether or not it is in effect.
func Matches(p *rules.Policy, rule *rules.Rule, call rules.Call) bool {
	return isolate(p, rule).matches(call)
}

// lone is a policy that holds one rule, in Manual mode, and offers every tool.
type lone struct {
	*rules.Policy
	rule *rules.Rule
}

func isolate(p *rules.Policy, rule *rules.Rule) lone { return isolateAs(p, rule, rule.Text) }

// isolateAs tries other text in a rule's place.
func isolateAs(p *rules.Policy, rule *rules.Rule, text string) lone {
	source := &rules.Source{Scope: rule.Source.Scope, Kind: rules.FlagsSource, Anchor: rule.Source.Anchor, State: rules.Loaded}
	if rule.Source.Kind == rules.SettingsSource {
		source.Kind = rules.SettingsSource // Only there are malformed rules skipped.
	}
	copied := source.AddRule(rule.Behavior, text, rule.At)
	place := p.Place
	place.Getenv = func(name string) string {
		if "env."+name == string(rules.KeyPowerShell) {
			return "1"
		}
		return p.Place.Getenv(name)
	}
	return lone{rule: copied, Policy: rules.Merge(rules.Setup{
		Sources:  []*rules.Source{source},
		Place:    place,
		Launch:   rules.Launch{Allowed: []string{"Grep", "TaskList"}, AddDirs: addedDirectories(p)},
		Question: rules.Question{Mode: rules.Manual},
	})}
}

func (l lone) matches(call rules.Call) bool {
	if l.rule.Invalid != "" {
		return false
	}
	if _, winner := l.Verdict(call); winner == l.rule {
		return true
	}
	return slices.ContainsFunc(l.Decide(call).Matches, func(m rules.Match) bool { return m.Rule == l.rule })
}

// keep returns the first few calls that pass a test, without repeats.
func keep(calls []rules.Call, most int, passes func(rules.Call) bool) []rules.Call {
	var kept []rules.Call
	for _, call := range calls {
		if len(kept) == most {
			break
		}
		if !slices.Contains(kept, call) && passes(call) {
			kept = append(kept, call)
		}
	}
	return kept
}

func isShell(tool string) bool { return tool == "Bash" || tool == "PowerShell" || tool == "Monitor" }

// commandTool returns the tool whose command rules govern a shell tool.
func commandTool(tool string) string {
	if tool == "Monitor" {
		return "Bash"
	}
	return tool
}

// pathTool returns the tool whose path rules govern a tool, or "" if it takes no path.
func pathTool(tool string) string {
	switch tool {
	case "Read", "Grep", "Glob", "LS", "LSP", "NotebookRead":
		return "Read"
	case "Edit", "Write", "MultiEdit", "NotebookEdit":
		return "Edit"
	}
	return ""
}

// code marks text as something to type.
func code(text string) string {
	const most = 100
	if len(text) > most { // A credential that is cut short would no longer be recognised.
		text = secret.Mask(text)
	}
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return "`" + text + "`"
}

// list joins words as a sentence does: "a, b and c".
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
