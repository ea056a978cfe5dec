package compare

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
)

// calls lists the calls worth trying, the most telling first. There are a few for each rule, so
// the work grows with the policy and not with its square.
func (e *edits) calls(withUnchanged bool) []rules.Call {
	var calls []rules.Call
	seen := map[rules.Call]bool{}
	add := func(more ...rules.Call) {
		for _, call := range more {
			if !seen[call] {
				seen[call], calls = true, append(calls, call)
			}
		}
	}
	sides := []*side{&e.old, &e.new}
	for _, s := range sides {
		for _, rule := range s.rules {
			if risk := advice.RiskOf(s.Policy, rule); risk.Risky() {
				add(risk.Example)
			}
			add(guesses(s.Policy, rule)...)
		}
		for _, value := range s.values {
			switch value.Key {
			case rules.KeyDirectories:
				add(fileCalls(s.Place.Short(path.Join(s.Place.Abs(value.Text), "example.txt")))...)
			case rules.KeySandboxExcluded:
				add(guesses(s.Policy, s.Draft(rules.AllowRule, rules.RuleText("Bash", value.Text), rules.CLI))...)
			default:
			}
		}
	}
	add(advice.EverydayCalls()...)
	for _, s := range sides {
		for _, server := range s.Servers {
			add(rules.Call{Tool: rules.ServerPrefix(server.Name) + "__example"})
		}
		for _, rule := range s.rules {
			add(edges(s.Policy, rule)...)
		}
	}
	// A rule that stayed can bring a change to light: an allow rule does, once a deny rule over it goes.
	for _, rule := range e.new.Rules() {
		if withUnchanged && !e.new.only[rule] {
			all := guesses(e.new.Policy, rule)
			add(all[:min(len(all), 1)]...)
		}
	}
	return calls
}

func guesses(p *rules.Policy, rule *rules.Rule) []rules.Call {
	if rule.Invalid != "" || rule.Dead != "" {
		return nil
	}
	return advice.Guesses(p, rule)
}

func fileCalls(name string) []rules.Call {
	return []rules.Call{{Tool: "Read", Argument: name}, {Tool: "Edit", Argument: name}, {Tool: "Write", Argument: name}}
}

// edges returns odd calls that a rule matches. They show a change that typical ones do not: an
// allow rule for a command that is mostly read-only, or a pattern that was narrowed a little.
func edges(p *rules.Policy, rule *rules.Rule) []rules.Call {
	all := guesses(p, rule)
	if len(all) == 0 || rule.Specifier == "" {
		return nil
	}
	var calls []rules.Call
	switch first := all[0]; first.Tool {
	case "Bash", "PowerShell":
		if !strings.Contains(rule.Specifier, "*") {
			break
		}
		pattern := rule.Specifier
		if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
			pattern = prefix + " *"
		}
		for _, filler := range []string{"--example", "-o example", "*.txt", "x"} {
			calls = append(calls, rules.Call{Tool: first.Tool, Argument: strings.ReplaceAll(pattern, "*", filler)})
		}
	case "Read", "Edit":
		for _, call := range slices.Compact(all) {
			calls = append(calls, fileCalls(call.Argument)...)
		}
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: path.Join(path.Dir(first.Argument), "sub", "dir", path.Base(first.Argument))})
	case "WebFetch":
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: strings.Replace(first.Argument, "://", "://sub.", 1)})
	}
	return calls
}
