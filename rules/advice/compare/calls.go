package compare

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// trial is a call to try on both policies.
type trial struct {
	rules.Call
	about *rules.Rule // The changed rule that it was made for, if any.
}

// trials is a list of calls in the making, without repeats.
type trials struct {
	list []trial
	seen map[rules.Call]int
}

func (t *trials) add(about *rules.Rule, calls ...rules.Call) {
	for _, call := range calls {
		if i, ok := t.seen[call]; !ok {
			t.seen[call], t.list = len(t.list), append(t.list, trial{call, about})
		} else if t.list[i].about != about {
			t.list[i].about = nil
		}
	}
}

// calls lists the calls worth trying, the most telling first. There are a few for each rule, so
// the work grows with the policy and not with its square.
func (e *edits) calls(withUnchanged bool) []trial {
	t := trials{seen: map[rules.Call]int{}}
	sides := []*side{&e.old, &e.new}
	for _, s := range sides {
		for _, rule := range s.rules {
			if risk := advice.RiskOf(s.Policy, rule); risk.Risky() {
				t.add(rule, risk.Example)
			}
			t.add(rule, guesses(s.Policy, rule)...)
		}
		for _, value := range s.values {
			t.add(nil, valueCalls(s.Policy, value)...)
		}
	}
	t.add(nil, advice.EverydayCalls()...)
	t.add(nil, ownFileCalls(e.new.Place())...)
	for _, s := range sides {
		for _, server := range s.Servers() {
			t.add(nil, rules.Call{Tool: rules.ServerPrefix(server.Name) + "__example"})
		}
		approved := approvedCommands(e.other(s).Policy)
		for _, rule := range s.rules {
			t.add(rule, edges(s.Policy, rule)...)
			t.add(rule, wrapping(rule, approved)...)
		}
	}
	// A rule that stayed can bring a change to light: an allow rule does, once a deny rule over it goes.
	for _, rule := range e.new.Rules() {
		if withUnchanged && !e.new.only[rule] {
			all := guesses(e.new.Policy, rule)
			t.add(nil, all[:min(len(all), 1)]...)
		}
	}
	return t.list
}

// valueCalls returns the calls that a setting bears on, where everyday ones do not show it.
func valueCalls(p *rules.Policy, value rules.Value) []rules.Call {
	switch value.Key {
	case rules.KeyDirectories:
		name := path.Join(p.Place().Abs(value.Text), "example.txt")
		return slices.Concat(fileCalls(p.Place().Short(name)), commandsOn(name), guardedIn(p, value.Text))
	case rules.KeySandboxExcluded:
		return guesses(p, p.Draft(rules.AllowRule, rules.RuleText("Bash", value.Text), rules.CLI))
	default:
		return nil
	}
}

// guardedIn returns calls for what deny and ask rules guard in a working directory. Relative ones
// do so only as long as it is one.
func guardedIn(p *rules.Policy, dir string) []rules.Call {
	var calls []rules.Call
	below := p.Place().Short(p.Place().Abs(dir)) + "/"
	for _, rule := range p.Rules() {
		if len(calls) >= mostSuspects || rule.Behavior == rules.AllowRule || rule.Tool != "Read" && rule.Tool != "Edit" {
			continue
		}
		calls = append(calls, slices.DeleteFunc(guesses(p, rule), func(call rules.Call) bool { return !strings.HasPrefix(call.Argument, below) })...)
	}
	return calls
}

const agentMemory = ".claude/agent-memory"

// ownFileCalls are for files that the client uses unasked. Where nobody can be asked, they may be
// all that a removed rule lets through.
func ownFileCalls(place rules.Place) []rules.Call {
	memory := path.Join(place.ConfigDir, "projects", place.Slug(place.Dir), "memory/notes.md")
	return slices.Concat(fileCalls(place.Short(memory)), fileCalls(agentMemory+"/notes.md"))
}

// approvedCommands returns a few commands that run unasked, and not only because they are read-only.
func approvedCommands(p *rules.Policy) []string {
	const most = 3
	calls := []rules.Call{{Tool: "Bash", Argument: "mkdir build"}}
	for _, rule := range p.Rules() {
		if len(calls) < mostSuspects && rule.Behavior == rules.AllowRule && rule.Tool == "Bash" {
			calls = append(calls, guesses(p, rule)...)
		}
	}
	var commands []string
	for _, call := range calls {
		if verdict, _ := gates.Verdict(p, call); verdict == rules.Allow && len(commands) < most {
			commands = append(commands, call.Argument)
		}
	}
	return commands
}

// wrapping puts approved commands behind the wrapper that a rule is for, such as nice. Allow rules
// see through it, so those commands run once the rule goes.
func wrapping(rule *rules.Rule, approved []string) []rules.Call {
	wrapper, exact := advice.Head(rule.Specifier)
	if rule.Tool != "Bash" || exact || len(approved) == 0 {
		return nil
	}
	for _, options := range []string{" ", " 5 ", " -oL "} { // Some wrappers need one.
		commands := shell.Parse(wrapper+options+"ls", "").Commands
		if wrapper != "xargs" && (len(commands) != 1 || commands[0].Stripped() != "ls") {
			continue
		}
		var calls []rules.Call
		for _, command := range approved {
			calls = append(calls, rules.Call{Tool: rule.Tool, Argument: wrapper + options + command})
		}
		return calls
	}
	return nil
}

func guesses(p *rules.Policy, rule *rules.Rule) []rules.Call {
	if advice.Flaw(rule) != "" {
		return nil
	}
	return advice.Guesses(p, rule)
}

func fileCalls(name string) []rules.Call {
	return []rules.Call{{Tool: "Read", Argument: name}, {Tool: "Edit", Argument: name}, {Tool: "Write", Argument: name}}
}

// commandsOn reads and writes a file through Bash, whose checks differ from the file tools'.
func commandsOn(absolute string) []rules.Call {
	name := advice.ShellWords([]string{absolute})
	return []rules.Call{{Tool: "Bash", Argument: "cat " + name}, {Tool: "Bash", Argument: "touch " + name}}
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
		if rule.Behavior != rules.AllowRule && pattern.IsRelative(rule.Specifier) { // It may reach into the client's own files.
			calls = append(calls, rules.Call{Tool: first.Tool, Argument: path.Join(agentMemory, strings.TrimSuffix(first.Argument, "/example.txt"), "notes.md")})
		}
		if strings.HasSuffix(rule.Specifier, "/**") { // That covers the name of the folder too.
			calls = append(calls, fileCalls(path.Dir(first.Argument))...)
		}
		calls = append(calls, commandsOn(p.Place().Abs(first.Argument))...)
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: path.Join(path.Dir(first.Argument), "sub", "dir", path.Base(first.Argument))})
	case "WebFetch":
		calls = append(calls, rules.Call{Tool: first.Tool, Argument: strings.Replace(first.Argument, "://", "://sub.", 1)})
	}
	return calls
}
