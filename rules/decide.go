package rules

import (
	"strings"

	"gatewalk/rules/pattern"
)

// Decide says what the client does with a call.
func (p *Policy) Decide(call Call) Decision {
	w := p.walk(call)
	decision := w.decision()
	decision.Assumptions = w.assumptions(&decision)
	return decision
}

// Verdict is [Policy.Decide] without the write-up, for callers that try many calls or policies.
func (p *Policy) Verdict(call Call) (Verdict, *Rule) {
	deciding := p.walk(call).deciding()
	return deciding.outcome().verdict, deciding.winner()
}

// walk takes a call through the gates.
func (p *Policy) walk(call Call) *walk {
	w := &walk{Policy: p, call: call, tool: toolNamed(call.Tool)}
	if offer := p.Offer(call.Tool); !offer.Offered() {
		w.hide(offer)
		return w
	}
	w.checkInput()
	w.applyToolRules()
	w.runHooks()
	for _, l := range w.lanes {
		if l.verdict == Ask {
			l.finish = w.settle(l.finding)
		}
	}
	if w.tool.kind == agentTool {
		w.startAgent()
	}
	return w
}

// hide ends the walk of a call to a tool that the model never sees.
func (w *walk) hide(offer Offer) {
	w.newLane(w.call.String()).finding = finding{
		gate: ToolsGate, verdict: Hidden, cause: NotOffered, rule: offer.Rule,
		why: "The model is never offered " + w.call.Tool + ": " + offer.Why + ".",
	}
	w.toolRules()
}

// checkInput runs the tool's own checks, which split the call into lanes and test each against
// the rules that have a pattern.
func (w *walk) checkInput() {
	switch w.tool.kind {
	case bashTool:
		w.checkBash()
	case powerShellTool:
		w.checkPowerShell()
	case monitorTool:
		w.checkMonitor()
	default:
		l := w.newLane(w.call.String())
		l.finding = w.checkWhole(l)
	}
}

// checkWhole checks a call that is all one piece.
func (w *walk) checkWhole(l *lane) finding {
	name := w.call.Tool
	switch w.tool.kind {
	case readingTool:
		return w.checkRead(l)
	case editingTool:
		return w.checkEdit(l)
	case fetchTool:
		return w.checkFetch()
	case workflowTool:
		return w.checkWorkflow()
	case worktreeTool:
		return w.checkWorktree()
	case skillTool:
		return w.checkSkill()
	case reviewedTool, agentTool:
		return w.reviewed(name)
	case harmlessTool:
		return approved(Preapproved, name+" needs no approval.")
	case interactiveTool:
		f := needsApproval(NeedsPerson, name+" is a question to the user, so no rule or mode can answer it.")
		f.resists = resistsAll
		return f
	default:
		if IsMCP(name) && w.mode.Mode == Plan {
			return heldByPlan("MCP tools")
		}
		return needsApproval(NoRule, "No rule allows it, and "+name+" needs approval.")
	}
}

// toolRules finds the rules that name the whole tool, or one of its parameters.
func (w *walk) toolRules() hits {
	name := w.call.Tool
	found := w.find(toolFamily, name, func(rule *Rule) bool {
		if rule.param.name != "" {
			value, ok := w.call.Param(rule.param.name)
			return rule.Tool == name && ok && pattern.MatchWildcard(rule.param.value, value)
		}
		return rule.Specifier == "" && pattern.Tool(rule.Tool).Matches(name) && (rule.Behavior != AllowRule || w.mayAllow(rule))
	})
	if w.tool.kind == monitorTool && found.ask == nil { // An ask rule for Bash covers Monitor; an allow rule does not.
		found.ask = w.find(toolFamily, "Bash", func(rule *Rule) bool {
			return rule.Behavior == AskRule && rule.Tool == "Bash" && rule.Specifier == ""
		}).ask
	}
	return found
}

// mayAllow reports whether an allow rule that names the tool extends to this call.
func (w *walk) mayAllow(rule *Rule) bool {
	if strings.Contains(rule.Tool, "*") && !namesServer(rule.Tool) {
		return false
	}
	if w.posesAsConnector(w.call.Tool) {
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
		case l.verdict == Deny, l.verdict == Ask && l.rule != nil:
		case found.ask != nil && (found.ask.Specifier != "" || !w.sandboxStandsIn()):
			l.finding = byRule(found.ask)
		case found.allow != nil && l.resists&resistsToolRule == 0:
			l.finding = byRule(found.allow)
		}
	}
}
