package gates

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// Decide says what the client does with a call.
func Decide(policy *rules.Policy, call rules.Call) Decision {
	w := run(policy, call)
	decision := w.decision()
	decision.Assumptions = w.assumptions(&decision)
	return decision
}

// Verdict is [Policy.Decide] without the write-up, for callers that try many calls or policies.
func Verdict(policy *rules.Policy, call rules.Call) (rules.Verdict, *rules.Rule) {
	deciding := run(policy, call).deciding()
	return deciding.outcome().verdict, deciding.winner()
}

// walk takes a call through the gates.
func run(policy *rules.Policy, call rules.Call) *walk {
	w := &walk{Policy: policy, call: call, kind: rules.KindOf(call.Tool)}
	if offer := w.Offer(call.Tool); !offer.Offered() {
		w.hide(offer)
		return w
	}
	w.checkInput()
	w.applyToolRules()
	w.runHooks()
	for _, l := range w.lanes {
		if l.verdict == rules.Ask {
			l.finish = w.settle(l.finding)
		}
	}
	if w.kind == rules.AgentTool {
		w.startAgent()
	}
	return w
}

// hide ends the walk of a call to a tool that the model never sees.
func (w *walk) hide(offer rules.Offer) {
	w.newLane(w.call.String()).finding = finding{
		gate: ToolsGate, verdict: rules.Hidden, cause: NotOffered, rule: offer.Rule,
		why: "The model is never offered " + w.call.Tool + ": " + offer.Why + ".",
	}
	w.toolRules()
}

// checkInput runs the tool's own checks, which split the call into lanes and test each against
// the rules that have a pattern.
func (w *walk) checkInput() {
	switch w.kind {
	case rules.BashTool:
		w.checkBash()
	case rules.PowerShellTool:
		w.checkPowerShell()
	case rules.MonitorTool:
		w.checkMonitor()
	default:
		l := w.newLane(w.call.String())
		l.finding = w.checkWhole(l)
	}
}

// checkWhole checks a call that is all one piece.
func (w *walk) checkWhole(l *lane) finding {
	name := w.call.Tool
	switch w.kind {
	case rules.ReadingTool:
		return w.checkRead(l)
	case rules.EditingTool:
		return w.checkEdit(l)
	case rules.FetchTool:
		return w.checkFetch()
	case rules.WorkflowTool:
		return w.checkWorkflow()
	case rules.WorktreeTool:
		return w.checkWorktree()
	case rules.SkillTool:
		return w.checkSkill()
	case rules.ReviewedTool, rules.AgentTool:
		return w.reviewed(name)
	case rules.HarmlessTool:
		return approved(Preapproved, name+" needs no approval.")
	case rules.InteractiveTool:
		f := needsApproval(NeedsPerson, name+" is a question to the user, so no rule or mode can answer it.")
		f.resists = resistsAll
		return f
	default:
		if rules.IsMCP(name) && w.Mode().Mode == rules.Plan {
			return heldByPlan("MCP tools")
		}
		return needsApproval(NoRule, "No rule allows it, and "+name+" needs approval.")
	}
}

// toolRules finds the rules that name the whole tool, or one of its parameters.
func (w *walk) toolRules() hits {
	name := w.call.Tool
	found := w.find(rules.ToolFamily, name, func(rule *rules.Rule) bool {
		if param, wanted := rule.Param(); param != "" {
			value, ok := w.call.Param(param)
			return rule.Tool == name && ok && pattern.MatchWildcard(wanted, value)
		}
		return rule.Specifier == "" && pattern.Tool(rule.Tool).Matches(name) && (rule.Behavior != rules.AllowRule || w.mayAllow(rule))
	})
	if w.kind == rules.MonitorTool && found.ask == nil { // An ask rule for Bash covers Monitor; an allow rule does not.
		found.ask = w.find(rules.ToolFamily, "Bash", func(rule *rules.Rule) bool {
			return rule.Behavior == rules.AskRule && rule.Tool == "Bash" && rule.Specifier == ""
		}).ask
	}
	return found
}

// mayAllow reports whether an allow rule that names the tool extends to this call.
func (w *walk) mayAllow(rule *rules.Rule) bool {
	if strings.Contains(rule.Tool, "*") && !rules.NamesServer(rule.Tool) {
		return false
	}
	if w.PosesAsConnector(w.call.Tool) {
		w.lanes[0].remark(AllowGate, rule.Text+" is for a claude.ai connector, and does not cover a configured server of that name.")
		return false
	}
	return w.reaches(rule)
}

// applyToolRules lets those rules have their say on every lane.
func (w *walk) applyToolRules() {
	found := w.toolRules()
	for _, l := range w.lanes {
		switch {
		case l.resists&precedesHooks != 0:
		case found.deny != nil:
			l.finding = byRule(found.deny)
		case l.verdict == rules.Deny, l.verdict == rules.Ask && l.rule != nil:
		case found.ask != nil && (found.ask.Specifier != "" || !w.sandboxStandsIn()):
			l.finding = byRule(found.ask)
		case found.allow != nil && l.resists&resistsToolRule == 0:
			l.finding = byRule(found.allow)
		}
	}
}
