package gates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
)

var (
	// grantingSkills are the skills that come with the client and bring allow rules.
	grantingSkills = []string{"claude-api", "fewer-permission-prompts", "keybindings-help", "loop", "security-review", "update-config"}
)

// reviewed is the finding for a tool that needs no approval, except from auto mode's classifier.
func (w *walk) reviewed(name string) finding {
	if w.Mode().Classifies {
		return needsApproval(NoRule, name+" can start work of any kind.")
	}
	return approved(Preapproved, name+" needs no approval; the calls that follow from it are checked one by one.")
}

// namedRules finds the Tool(name) rules for an agent, a skill or a workflow.
func (w *walk) namedRules(matches func(specifier string) bool) hits {
	return w.findKeyed(rules.ToolFamily, w.call.Tool, func(rule *rules.Rule) bool {
		return rule.Tool == w.call.Tool && rule.Specifier != "" && rule.Dead == "" && !rule.TestsParam() && matches(rule.Specifier)
	})
}

// startAgent applies Agent(name) deny rules. The client does that only as it starts the subagent,
// after any prompt or classifier (agent-order-auto).
func (w *walk) startAgent() {
	name := w.agentNamed(cmp.Or(w.call.Argument, rules.BuiltInAgents()[0]))
	rule := w.namedRules(func(specifier string) bool { return specifier == name }).deny
	switch l := w.lanes[0]; {
	case rule == nil:
	case l.outcome().verdict == rules.Allow:
		l.finding, l.finish = byRule(rule), finding{}
	case l.outcome().verdict != rules.Deny:
		w.notes = append(w.notes, "Even if it is approved, "+rule.Text+" at "+w.Where(rule.At)+" then keeps the subagent from starting.")
	}
}

// agentNamed returns the agent that a call means. The client overlooks case and separators there,
// though not in rules.
func (w *walk) agentNamed(name string) string {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	known := rules.BuiltInAgents()
	for _, source := range w.Sources() {
		if source.Kind == rules.AgentSource {
			known = append(known, source.Name)
		}
	}
	i := slices.IndexFunc(known, func(agent string) bool { return strings.EqualFold(plain(agent), plain(name)) })
	if i < 0 || slices.Contains(known, name) {
		return name
	}
	return known[i]
}

func (w *walk) checkSkill() finding {
	name := strings.TrimPrefix(strings.TrimSpace(w.call.Argument), "/")
	found := w.namedRules(func(specifier string) bool {
		specifier = strings.TrimPrefix(specifier, "/")
		if strings.HasSuffix(specifier, ":*") || strings.HasSuffix(specifier, " *") {
			return strings.HasPrefix(name, specifier[:len(specifier)-2])
		}
		return specifier == name
	})
	if rule := found.strictest(); rule != nil {
		return byRule(rule)
	}
	switch skill := w.Skill(name); {
	case skill != nil && bringsPermissions(skill):
		return needsApproval(NoRule, "No rule allows it, and this skill brings rules or hooks of its own ("+w.Place().Short(skill.File)+").")
	case skill == nil && slices.Contains(grantingSkills, name):
		return needsApproval(NoRule, "No rule allows it, and this built-in skill brings allow rules of its own.")
	}
	return approved(Preapproved, "A skill that brings no rules or hooks needs no approval.")
}

func bringsPermissions(s *rules.Source) bool {
	return len(s.Hooks)+s.OtherHooks > 0 || slices.ContainsFunc(s.Rules, func(rule *rules.Rule) bool { return rule.Withheld == "" })
}

func (w *walk) checkWorkflow() finding {
	if rule := w.namedRules(func(specifier string) bool { return specifier == w.call.Argument }).strictest(); rule != nil {
		return byRule(rule)
	}
	return needsApproval(NoRule, "No rule allows it, and a workflow needs approval.")
}

// checkWorktree checks EnterWorktree, which can move the session to a folder of the model's choice.
func (w *walk) checkWorktree() finding {
	name, named := w.call.Param("path")
	if !named || isBelow(w.Place().Abs(name), cmp.Or(w.Place().Root, w.Place().Dir), ".claude/worktrees") {
		return approved(Preapproved, "A worktree under .claude/worktrees needs no approval.")
	}
	return finding{
		gate: SafetyGate, verdict: rules.Ask, cause: NeedsPerson, resists: resistsToolRule | resistsHook | resistsClassifier,
		why: "No rule can approve moving the session to a worktree outside .claude/worktrees.",
	}
}

// checkMonitor checks Monitor, which watches a command or a WebSocket.
func (w *walk) checkMonitor() {
	address := gjson.Get(w.call.Input, "ws.url").Str
	if address == "" {
		w.checkBash()
		return
	}
	l := w.newLane("Monitor(" + address + ")")
	l.finding = needsApproval(NoRule, "Opening a WebSocket needs approval; a WebFetch rule can deny one, but not allow it.")
	if rule := w.domainRules(rules.Host(address)).deny; rule != nil {
		l.finding = byRule(rule)
	}
}
