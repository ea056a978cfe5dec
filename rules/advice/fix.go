package advice

import (
	"slices"

	"gatewalk/rules"
)

// Goal is what a fix is for.
type Goal string

// The goals.
const (
	LetRun Goal = "let it run"
	Stop   Goal = "stop it"
)

// GoalFor returns the goal that would change a decision most: to stop what runs, or else to let it run.
func GoalFor(d *rules.Decision) Goal {
	if d.Verdict == rules.Allow {
		return Stop
	}
	return LetRun
}

// Remedies are the ways to reach a goal.
type Remedies struct {
	Obstacle string // A sentence that says why no rule can help; empty if one can.
	Fixes    []Fix  // The narrowest first.
}

// Fix is one change, proven by deciding again.
type Fix struct {
	Kind    FixKind
	Summary string        // What to do, as a sentence.
	Effect  string        // What else it changes, as a sentence.
	Verdict rules.Verdict // What becomes of the call.

	Change rules.Change // Rules to add and to remove.
	Flags  []string     // Words to add to the claude command line.
	Call   rules.Call   // For Respell, the call to make instead.
}

// FixKind is a stable name for what a fix changes.
type FixKind string

// The kinds of fix.
const (
	ChangeRules  FixKind = "rules"
	ChangeFlags  FixKind = "flags"
	Respell      FixKind = "respell"
	TrustFolder  FixKind = "trust"
	RepairFile   FixKind = "repair"
	AddDirectory FixKind = "directory"
)

// Editable reports whether writing Change to the settings files is all that the fix takes.
func (f Fix) Editable() bool { return f.Kind == ChangeRules }

// Try returns the policy and the call as they are with the fix made.
func (f Fix) Try(p *rules.Policy, call rules.Call) (*rules.Policy, rules.Call) {
	return p.With(f.Change), call
}

// AllowRules returns allow rules for a piece of a call, the narrowest first.
func AllowRules(_ *rules.Policy, d *rules.Decision, piece int) []string {
	switch tool := d.Call.Tool; {
	case isShell(tool):
		return []string{rules.RuleText(tool, d.Pieces[piece].Text)}
	case pathTool(tool) != "":
		return []string{rules.RuleText(pathTool(tool), "/"+d.Pieces[piece].Path)}
	case tool == "WebFetch":
		return []string{rules.RuleText(tool, "domain:"+rules.Host(d.Call.Argument))}
	}
	return []string{d.Call.Tool}
}

// Fixes finds the narrowest changes that reach a goal.
func Fixes(p *rules.Policy, d *rules.Decision, goal Goal) Remedies {
	behavior := rules.AllowRule
	if goal == Stop {
		behavior = rules.DenyRule
	}
	rule := p.Draft(behavior, AllowRules(p, d, d.Deciding)[0], rules.Local)
	fix := Fix{Kind: ChangeRules, Change: rules.Change{Add: []*rules.Rule{rule}}, Summary: "Add " + rule.Text + " to " + string(behavior) + " in " + p.Where(rule.At) + "."}
	fix.Verdict, _ = p.With(fix.Change).Verdict(d.Call)
	return Remedies{Fixes: slices.DeleteFunc([]Fix{fix}, func(f Fix) bool { return f.Verdict == d.Verdict || f.Verdict != behavior.Verdict() })}
}
