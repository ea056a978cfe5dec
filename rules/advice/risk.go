package advice

import (
	"path"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// Risk is what an allow rule grants that its author is unlikely to mean. The zero value is none.
type Risk struct {
	Kind    RiskKind
	Why     string     // A clause, such as "it lets any code run".
	Example rules.Call // A call that the rule approves, and that shows it.
}

// RiskKind names a risk.
type RiskKind string

// The risks.
const (
	RunsAnyCode    RiskKind = "arbitrary-code"
	Destroys       RiskKind = "destruction"
	WritesAnywhere RiskKind = "writes-anywhere"
)

// Risky reports whether there is a risk.
func (r Risk) Risky() bool { return r.Kind != "" }

// RiskOf says whether an allow rule grants arbitrary code or broad destruction. A rule for one
// exact command grants what it says, unless that is an interpreter, into which anything can be piped.
func RiskOf(p *rules.Policy, rule *rules.Rule) Risk {
	if rule.Behavior != rules.AllowRule || Flaw(rule) != "" ||
		rule.Specifier != "" && isShell(rule.Tool) && !strings.Contains(rule.Specifier, "*") && !rule.RunsAnything() {
		return Risk{}
	}
	switch rule.Tool {
	case "Bash", "Monitor":
		return commandRisk(p, rule, probes)
	case "PowerShell":
		if risk := commandRisk(p, rule, powerShellProbes); risk.Risky() {
			return risk
		}
		return commandRisk(p, rule, probes)
	case "Edit", "Write":
		call := rules.Call{Tool: rule.Tool, Argument: path.Join(p.Place().Home, "bin/any-program")}
		if !strings.HasPrefix(call.Argument, p.Place().Dir+"/") && mayCoverHome(p, rule) && isolate(p, rule).approves(call) {
			return Risk{WritesAnywhere, "it lets files anywhere in your home folder be overwritten", call}
		}
	}
	return Risk{}
}

func mayCoverHome(p *rules.Policy, rule *rules.Rule) bool {
	return rule.Specifier == "" || strings.HasPrefix(p.Place().Home, p.Anchor(rule))
}

func commandRisk(p *rules.Policy, rule *rules.Rule, probes []probe) Risk {
	written, plain, head := splitLead(commandHead(rule.Specifier))
	var alone lone
	for _, probe := range probes {
		if len(probe.command) < len(head) || !strings.EqualFold(probe.command[:len(head)], head) {
			continue
		}
		if alone.Policy == nil {
			alone = isolate(p, rule)
		}
		if call := (rules.Call{Tool: rule.Tool, Argument: written + probe.command[len(plain):]}); alone.approves(call) {
			if probe.kind == Destroys {
				return Risk{Destroys, "it lets work be destroyed for good", call}
			}
			return Risk{RunsAnyCode, "it lets any code run", call}
		}
	}
	// The client also counts python -m pytest, which is no wider than pytest itself.
	if rule.RunsAnything() && !strings.Contains(head, " -m ") {
		if call, ok := Example(p, rule); ok {
			return Risk{RunsAnyCode, "the client itself counts it as a licence to run any code", call}
		}
	}
	return Risk{}
}

// splitLead takes off a command what does not change its risk: variables, sudo, the program's
// folder and version, and a flag such as git's -C. It returns that start as written and as the
// plain program, and then the command with the plain start.
func splitLead(command string) (written, plain, rest string) {
	first, after, _ := strings.Cut(command, " ")
	if !strings.ContainsAny(first, "=/.") && !isPrefixCommand(first) && !strings.HasPrefix(after, "-") {
		return "", "", command
	}
	words := wordsOf(command)
	i := programIndex(words)
	for i+1 < len(words) && isPrefixCommand(words[i].text) && !isFlag(words[i+1].text) {
		i++
	}
	if i == len(words) {
		return "", "", command
	}
	plain = programName(words[i].text)
	if i+2 < len(words) && takesValue(plain, words[i+1].text) {
		i += 2
	}
	return command[:words[i].End], plain, plain + command[words[i].End:]
}

// approves reports whether the rule is what lets a call run.
func (l lone) approves(call rules.Call) bool {
	verdict, winner := gates.Verdict(l.Policy, call)
	return verdict == rules.Allow && winner == l.rule
}
