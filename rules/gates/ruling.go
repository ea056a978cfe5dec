package gates

import "gatewalk/rules"

// walk is a decision in the making. A tool's own checks add lanes to it, and Decide finishes them.
type walk struct {
	*rules.Policy
	call    rules.Call
	kind    rules.ToolKind
	lanes   []*lane
	matches []Match
	notes   []string
	seenBy  []rules.Hook
}

// lane is one piece on its way through the gates.
type lane struct {
	index     int
	text      string
	remarks   []Step // Things worth a step of their own, such as a wrapper that was stripped.
	overruled string // Why a hook's answer does not count, if it does not.
	finding
	finish finding // What the mode made of a prompt, if it did not leave it one.
}

// finding is where a lane stops, and why.
type finding struct {
	gate    Gate
	verdict rules.Verdict
	cause   Cause
	rule    *rules.Rule
	why     string // A sentence.
	path    string // The absolute path that it is about, if any.
	resists resistance
}

// resistance says what cannot lift a finding.
type resistance uint8

const (
	resistsToolRule   resistance = 1 << iota // An allow rule for the whole tool does not lift it.
	resistsHook                              // A hook's allow or ask does not replace it.
	resistsClassifier                        // Auto mode still prompts.
	resistsBypass                            // bypassPermissions still prompts.
	deniedInAuto                             // Auto mode refuses it outright.
	precedesHooks                            // The tool refuses its input before any hook runs.

	resistsAll = resistsToolRule | resistsHook | resistsClassifier | resistsBypass
)

// newLane starts a piece. Matches found from now on belong to it.
func (w *walk) newLane(text string) *lane {
	l := &lane{index: len(w.lanes), text: text}
	w.lanes = append(w.lanes, l)
	return l
}

// remark adds a step that decides nothing.
func (l *lane) remark(gate Gate, text string) {
	l.remarks = append(l.remarks, Step{Piece: l.index, Gate: gate, Text: text})
}

// outcome is the finding that the lane ends with.
func (l *lane) outcome() finding {
	if l.finish.verdict != "" {
		return l.finish
	}
	return l.finding
}

// byRule is the finding of a rule that matches.
func byRule(rule *rules.Rule) finding {
	f := finding{gate: GateOf(rule.Behavior), verdict: rule.Behavior.Verdict(), cause: ByRule, rule: rule}
	if rule.Behavior != rules.AllowRule {
		f.resists = resistsAll
	}
	f.why = "The " + string(rule.Behavior) + " rule " + rule.Text + " matches."
	return f
}

// approved is the finding of something that needs no rule.
func approved(cause Cause, why string) finding {
	return finding{gate: ModeGate, verdict: rules.Allow, cause: cause, why: why}
}

// needsApproval is the finding of a plain prompt, which the mode may still lift.
func needsApproval(cause Cause, why string) finding {
	return finding{gate: ModeGate, verdict: rules.Ask, cause: cause, why: why}
}

// heldByPlan is the finding of something that plan mode keeps for after the plan is approved.
func heldByPlan(what string) finding {
	f := needsApproval(PlanBlocks, "Plan mode holds back "+what+", whatever the allow rules say.")
	f.resists = resistsToolRule | resistsClassifier
	return f
}
