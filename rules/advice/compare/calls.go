package compare

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
)

// trial is a call to try on both policies.
type trial struct {
	rules.Call
	about *rules.Rule // The changed rule that it was made for, if any.
}

// calls lists the calls worth trying, the most telling first. There are a few for each rule, so
// the work grows with the policy and not with its square.
func (e *edits) calls(withUnchanged bool) []trial {
	var trials []trial
	seen := map[rules.Call]int{}
	addFor := func(about *rules.Rule, calls ...rules.Call) {
		for _, call := range calls {
			if i, ok := seen[call]; !ok {
				seen[call], trials = len(trials), append(trials, trial{call, about})
			} else if trials[i].about != about {
				trials[i].about = nil
			}
		}
	}
	add := func(calls ...rules.Call) { addFor(nil, calls...) }
	sides := []*side{&e.old, &e.new}
	for _, s := range sides {
		for _, rule := range s.rules {
			if risk := advice.RiskOf(s.Policy, rule); risk.Risky() {
				addFor(rule, risk.Example)
			}
			addFor(rule, guesses(s.Policy, rule)...)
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
			addFor(rule, edges(s.Policy, rule)...)
		}
	}
	// A rule that stayed can bring a change to light: an allow rule does, once a deny rule over it goes.
	for _, rule := range e.new.Rules() {
		if withUnchanged && !e.new.only[rule] {
			all := guesses(e.new.Policy, rule)
			add(all[:min(len(all), 1)]...)
		}
	}
	return trials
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
		// Behind a wrapper, even a read-only command needs its rule.
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: "time " + first.Argument})
		if !strings.Contains(rule.Specifier, "*") {
			break
		}
		pattern := advice.Starred(rule.Specifier)
		for _, filler := range []string{"--example", "-o example", "*.txt", "x", "--version", "list", "ls", "5 ls"} {
			calls = append(calls, rules.Call{Tool: first.Tool, Argument: strings.ReplaceAll(pattern, "*", filler)})
		}
	case "Read", "Edit":
		for _, call := range slices.Compact(all) {
			calls = append(calls, fileCalls(call.Argument)...)
		}
		name := advice.ShellWords([]string{p.Place.Abs(first.Argument)})
		calls = append(calls, rules.Call{Tool: "Bash", Argument: "cat " + name}, rules.Call{Tool: "Bash", Argument: "touch " + name})
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: path.Join(path.Dir(first.Argument), "sub", "dir", path.Base(first.Argument))})
	case "WebFetch":
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: strings.Replace(first.Argument, "://", "://sub.", 1)})
	}
	return calls
}
