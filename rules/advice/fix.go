package advice

import (
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// Goal is what a fix is for.
type Goal string

// The goals.
const (
	LetRun Goal = "let it run"
	Stop   Goal = "stop it"
)

// GoalFor returns the goal that would change a decision most: to stop what runs, or else to let it run.
func GoalFor(d *gates.Decision) Goal {
	if d.Verdict == rules.Allow {
		return Stop
	}
	return LetRun
}

// Goals is [GoalFor] with the near misses in mind. When a call that would prompt slips past a deny
// rule, someone probably meant to stop it, so that goal comes first.
func Goals(d *gates.Decision, misses []NearMiss) []Goal {
	slips := func(m NearMiss) bool {
		return m.Rule != nil && m.Rule.Behavior == rules.DenyRule && m.Kind != WordBoundary
	}
	if goal := GoalFor(d); goal == Stop || d.Verdict.Looseness() == 0 || !slices.ContainsFunc(misses, slips) {
		return []Goal{goal}
	}
	return []Goal{Stop, LetRun}
}

// Remedies are the ways to reach a goal.
type Remedies struct {
	Obstacle string // A sentence that says why no rule can help; empty if one can.
	// Fixes starts with what puts right a slip, since its author has said what they want. Then come
	// the narrowest: another spelling, and a rule for this call. What lets more through follows, the
	// written before the new: what the repository grants, a rule for the call's kind, a directory, a mode.
	Fixes []Fix
}

// Fix is one change, proven by deciding again.
type Fix struct {
	Kind    FixKind
	Summary string        // What to do, as a sentence.
	Effect  string        // What else it changes, as a sentence or two.
	Verdict rules.Verdict // What becomes of the call.

	Change rules.Change // Rules to add and to remove.
	Flags  []string     // Words to add to the claude command line.

	Call      rules.Call    // For Respell, the call to make instead.
	Source    *rules.Source // For RepairFile.
	Directory string        // For AddDirectory; absolute.
	Mode      rules.Mode    // For ChangeMode.
	Tool      string        // For OfferTool.
}

// FixKind is a stable name for what a fix changes. Those after ChangeFlags may change rules too.
type FixKind string

// The kinds of fix.
const (
	ChangeRules  FixKind = "rules"   // In user, project or local settings.
	ChangeByHand FixKind = "by-hand" // Rules elsewhere, such as in a skill.
	ChangeFlags  FixKind = "flags"   // Rules on the command line.
	Respell      FixKind = "respell"
	TrustFolder  FixKind = "trust"
	RepairFile   FixKind = "repair"
	AddDirectory FixKind = "directory"
	ChangeMode   FixKind = "mode"
	OfferTool    FixKind = "tool"
)

// Editable reports whether writing Change to the settings files is all that the fix takes.
func (f Fix) Editable() bool { return f.Kind == ChangeRules }

// Try returns the policy and the call as they are with the fix made.
func (f Fix) Try(p *rules.Policy, call rules.Call) (*rules.Policy, rules.Call) {
	change := f.Change
	switch f.Kind {
	case Respell:
		call = f.Call
	case ChangeMode:
		p = p.InMode(f.Mode)
	case OfferTool:
		change.Tools = []string{f.Tool}
	case TrustFolder:
		change.Trust = true
	case AddDirectory:
		change.Directories = []string{f.Directory}
	case RepairFile:
		change.Repair = []*rules.Source{f.Source}
	default:
	}
	return p.With(change), call
}

const (
	mostFixes = 4
	// longestLine is the most commands that a line may have to get fixes. Proving one decides the
	// whole line again, some thirty times.
	longestLine = 100
)

// Fixes finds the narrowest changes that reach a goal. It finds none if the goal is reached already.
func Fixes(p *rules.Policy, d *gates.Decision, goal Goal) Remedies {
	return FixesAfter(p, d, goal, NearMisses(p, d))
}

// FixesAfter is [Fixes] for a caller that has the near misses already.
func FixesAfter(p *rules.Policy, d *gates.Decision, goal Goal, misses []NearMiss) Remedies {
	f := &fixer{p: p, d: d, goal: goal, misses: misses}
	switch {
	case d.Cause == gates.TooComplex && isBrokenBash(d.Call):
		f.Obstacle = "It is not complete, valid Bash, so no rule is worth writing for it."
	case len(d.Pieces) > longestLine:
		f.Obstacle = "It has " + prose.Count(len(d.Pieces), "command") + ", too many to try fixes on. Check the one that matters alone."
	case goal == LetRun && d.Verdict != rules.Allow:
		f.letRun()
	case goal == Stop && d.Verdict.Looseness() > 0:
		f.stop()
	}
	return f.Remedies
}

// fixer is a list of fixes in the making.
type fixer struct {
	Remedies
	p      *rules.Policy
	d      *gates.Decision
	goal   Goal
	misses []NearMiss
}

// offer adds a fix if deciding again shows that it reaches the goal, or gives a verdict that is
// named as good enough. Its Summary and Effect need to say only what Change does not.
func (f *fixer) offer(fix Fix, enough ...rules.Verdict) bool {
	if slices.ContainsFunc(fix.Change.Add, f.unfit) || slices.ContainsFunc(fix.Change.Off, isManaged) {
		return false
	}
	q, call := fix.Try(f.p, f.d.Call)
	fix.Verdict, _ = gates.Verdict(q, call)
	reached := fix.Verdict == rules.Allow && f.goal == LetRun || fix.Verdict.Looseness() == 0 && f.goal == Stop
	if !reached && (fix.Verdict == f.d.Verdict || !slices.Contains(enough, fix.Verdict)) {
		return false
	}
	if len(f.Fixes) == mostFixes {
		return true
	}
	fix.Flags = slices.Concat(fix.Flags, ruleFlags(fix.Change.Add))
	if fix.Kind == "" {
		fix.Kind = kindOf(fix.Change)
	}
	fix.Summary = summary(f.p, fix)
	if slices.ContainsFunc(f.Fixes, func(other Fix) bool { return other.Summary == fix.Summary || f.repeats(fix, other) }) {
		return true
	}
	fix.Effect = strings.TrimSpace(fix.Effect + " " + f.effect(fix, reached))
	f.Fixes = append(f.Fixes, fix)
	return true
}

// repeats reports whether a fix adds, in other words, what an earlier one of its kind does.
func (f *fixer) repeats(fix, earlier Fix) bool {
	return fix.Kind == earlier.Kind && len(fix.Change.Off) == 0 && len(fix.Change.Add) > 0 &&
		slices.EqualFunc(fix.Change.Add, earlier.Change.Add, func(a, b *rules.Rule) bool { return sentence(f.p, a) == sentence(f.p, b) })
}

// unfit reports whether a rule must never be proposed.
func (f *fixer) unfit(rule *rules.Rule) bool {
	// In a flag, the client takes a rule to end at its first closing parenthesis.
	torn := isFlagRule(rule) && strings.Count(rule.Text, ")") > 1
	return torn || isManaged(rule) || Flaw(rule) != "" || !isFit(f.p, rule)
}

func isManaged(rule *rules.Rule) bool  { return rule.Source.Scope == rules.Managed }
func isFlagRule(rule *rules.Rule) bool { return rule.Source.Kind == rules.FlagsSource }

func kindOf(change rules.Change) FixKind {
	touched := slices.Concat(change.Add, change.Off)
	switch {
	case slices.ContainsFunc(touched, isFlagRule):
		return ChangeFlags
	case slices.ContainsFunc(touched, func(rule *rules.Rule) bool {
		return rule.Source.Kind != rules.SettingsSource || rule.Source.Scope == rules.CLI
	}):
		return ChangeByHand
	}
	return ChangeRules
}

// flagFor returns the flag that holds rules of a behavior.
func flagFor(behavior rules.Behavior) string {
	if behavior == rules.AllowRule {
		return "--allowedTools"
	}
	return "--disallowedTools"
}

func ruleFlags(added []*rules.Rule) []string {
	var flags []string
	for _, rule := range added {
		if !isFlagRule(rule) {
			continue
		}
		if len(flags) == 0 {
			flags = append(flags, flagFor(rule.Behavior))
		}
		flags = append(flags, rule.Text)
	}
	return flags
}

// home returns the first of some scopes in which a new rule would be in effect.
func (f *fixer) home(behavior rules.Behavior, scopes ...rules.Scope) (rules.Scope, bool) {
	for _, scope := range scopes {
		draft := f.p.Draft(behavior, "WebSearch", scope)
		if f.p.Status(draft).Active() && (scope == rules.CLI || draft.Source.File != "") {
			return scope, true
		}
	}
	return "", false
}
