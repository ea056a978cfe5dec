package scenario

import (
	"fmt"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/shell"
)

// TraceErrors lists what a decision's trace and places say that the policy does not bear out. It
// matches the rules again by their patterns, without the engine's index or its notes.
func TraceErrors(p *rules.Policy, d *gates.Decision) []string {
	var wrong []string
	fault := func(format string, args ...any) { wrong = append(wrong, fmt.Sprintf(format, args...)) }
	for i, piece := range d.Pieces {
		steps := slices.DeleteFunc(slices.Clone(d.Trace), func(step gates.Step) bool { return step.Piece != i })
		position := func(step gates.Step) int { return slices.Index(gates.Gates(), step.Gate) }
		if !slices.IsSortedFunc(steps, func(a, b gates.Step) int { return position(a) - position(b) }) {
			fault("the steps of %q are out of order", piece.Text)
		}
		steps = slices.DeleteFunc(steps, func(step gates.Step) bool { return step.Gate == gates.SandboxGate })
		if len(steps) == 0 || steps[len(steps)-1].Verdict != piece.Verdict ||
			piece.Verdict.Looseness() < d.Verdict.Looseness() {
			fault("%q is %q in a call that is %q, and its steps are %v", piece.Text, piece.Verdict, d.Verdict, steps)
		}
		for _, step := range steps {
			if why := stepFault(p, d, step); why != "" {
				fault("%q at the %s gate, %q: %s", piece.Text, step.Gate, step.Text, why)
			}
		}
		for _, at := range append(slices.Clone(piece.Marks), piece.At) {
			if at.Start < 0 || at.Start > at.End || at.End > len(d.Call.Argument) {
				fault("%q is marked at %v, outside the call", piece.Text, at)
			}
		}
	}
	return wrong
}

func stepFault(p *rules.Policy, d *gates.Decision, step gates.Step) string {
	switch rule := step.Rule; {
	case step.Text == "":
		return "it has no sentence"
	case rule != nil && step.Gate != gates.ToolsGate && gates.GateOf(rule.Behavior) != step.Gate:
		return "its rule belongs to another gate"
	case rule != nil && !p.Status(rule).Active() && p.Status(rule).Hold != rules.SetAside:
		return "its rule is not in effect"
	case step.Text != "No "+string(step.Gate)+" rule matches.":
		return ""
	}
	for _, rule := range p.Rules() {
		if gates.GateOf(rule.Behavior) == step.Gate && plainlyMatches(p, rule, d.Call, d.Pieces[step.Piece]) {
			return rule.Text + " does"
		}
	}
	return ""
}

// plainlyMatches reports whether a rule matches a piece as it is typed.
func plainlyMatches(p *rules.Policy, rule *rules.Rule, call rules.Call, piece gates.Piece) bool {
	kind := rules.KindOf(call.Tool)
	switch family := rule.Family(); {
	case rule.Invalid != "" || rule.TestsParam() || rule.WorkingDirectoriesOnly():
		return false
	case family == rules.ToolFamily:
		return rule.Specifier == "" && rule.Tool == call.Tool
	case family == rules.BashFamily:
		return kind == rules.BashTool && piece.Cause != gates.TooComplex &&
			!strings.Contains(rule.Specifier, shell.Unknown) && rule.Command().Matches(piece.Text)
	case family == rules.DomainFamily:
		return kind == rules.FetchTool && rule.Host().Matches(rules.Host(call.Argument))
	case family == rules.ReadFamily && kind == rules.ReadingTool, family == rules.EditFamily && kind == rules.EditingTool:
		return slices.ContainsFunc(p.MatchPath(family, piece.Path), func(m rules.PathMatch) bool {
			return m.Rule == rule && m.NegatedBy == nil
		})
	}
	return false
}
