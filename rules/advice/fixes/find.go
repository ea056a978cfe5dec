package fixes

import (
	"cmp"
	"slices"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/nearmiss"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// Goal is what a fix is for.
type Goal string

// The goals.
const (
	LetRun  Goal = "let it run"
	Stop    Goal = "stop it"
	Unblock Goal = "let it through the sandbox"
)

// generators propose the fixes for each goal. Of two that score the same, the earlier comes first.
var generators = []struct {
	goal    Goal
	propose func(*question) []Fix
}{
	{LetRun, (*question).keep},
	{LetRun, (*question).writtenRules},
	{LetRun, (*question).pluginsOff},
	{LetRun, (*question).liftedRule},
	{LetRun, (*question).oneHost},
	{LetRun, (*question).allowRules},
	{LetRun, (*question).otherSpelling},
	{LetRun, (*question).offeredTool},
	{LetRun, (*question).addedDirectory},
	{LetRun, (*question).otherMode},
	{LetRun, (*question).sandboxApproval},
	{Stop, (*question).writtenRules},
	{Stop, (*question).pluginsOff},
	{Stop, (*question).stoppingRules},
	{Unblock, (*question).unblock},
}

// Goals lists the goals that would change a decision, the likelier first. A call that prompts has both.
func Goals(d *gates.Decision, misses []nearmiss.Miss) []Goal {
	switch {
	case len(d.Blocks) > 0 && d.Verdict == rules.Allow:
		return []Goal{Unblock}
	case len(d.Blocks) > 0:
		return []Goal{LetRun, Unblock}
	case d.Verdict == rules.Allow:
		return []Goal{Stop}
	case isStoppable(d) && meantToStop(d, misses):
		return []Goal{Stop, LetRun}
	case d.Verdict.Looseness() == 0:
		return []Goal{LetRun}
	}
	return []Goal{LetRun, Stop}
}

// Remedies are the ways to reach a goal.
type Remedies struct {
	Fixes    []Fix  // The best first.
	Obstacle string // Where there are none: why, and what is left to do.
	Keep     Fix    // The obstacle, as the advice to change nothing.
	// Aside is true if nothing suggests that anyone wants the goal, as with stopping a harmless call.
	Aside bool
}

// Recent is what the person's logs add to a question. The zero value will do.
type Recent struct {
	Calls    []rules.Call // Those made in this project, the newest first.
	Declined []rules.Call // No fix may cover one of these.
}

const (
	// MostRecent bounds the recent calls that are decided again for each fix.
	MostRecent = 300
	mostFixes  = 4
	// longestLine is the most commands that a line may have to get fixes. Each proof decides all of it again.
	longestLine = 100
)

// question is one call and one goal.
type question struct {
	*Chooser
	d        *gates.Decision
	goal     Goal
	misses   []nearmiss.Miss
	concern  concern
	prompts  []rules.Call // The recent calls that would prompt today.
	declined []rules.Call
	vetoed   rules.Call // One of those that a new rule would have covered.
}

// For is [Find] for a caller that has neither near misses nor recent calls at hand.
func For(p *rules.Policy, d *gates.Decision, goal Goal) Remedies {
	return Find(p, d, goal, nearmiss.Find(p, d), Recent{})
}

// Find lists the changes that reach a goal, the best first; none if it is reached already.
func Find(p *rules.Policy, d *gates.Decision, goal Goal, misses []nearmiss.Miss, recent Recent) Remedies {
	isReached := map[Goal]bool{LetRun: d.Verdict == rules.Allow, Stop: !isStoppable(d), Unblock: len(d.Blocks) == 0}
	if isReached[goal] {
		return Remedies{}
	}
	q := &question{Chooser: NewChooser(p), d: d, goal: goal, misses: misses}
	if obstacle := q.outOfReach(); obstacle != "" {
		keep := Fix{Kind: KeepAsking, Verdict: d.Verdict, Summary: "Change nothing.", Effect: obstacle}
		return Remedies{Obstacle: obstacle, Keep: keep}
	}
	if q.concern = q.concernOf(); goal == LetRun {
		q.prompts, q.declined = prompting(p, recent.Calls), recent.Declined
	}
	var proven []Fix
	for _, fix := range q.proposals() {
		if fix, ok := q.prove(fix); ok {
			proven = append(proven, fix)
		}
	}
	slices.SortStableFunc(proven, func(a, b Fix) int { return b.Score() - a.Score() })
	return q.remedies(proven)
}

// outOfReach says why no fix is even looked for, or returns "".
func (q *question) outOfReach() string {
	// A long line is rather beyond the parser than half typed.
	mayBeHalfTyped := q.d.Cause == gates.TooComplex && q.d.Call.Tool == rules.Bash &&
		len(q.d.Call.Argument) <= probe.MostBytes
	switch {
	case mayBeHalfTyped && q.line().Broken:
		return "It is not complete, valid Bash, so no rule is worth writing for it."
	case len(q.d.Pieces) > longestLine:
		return "It has " + prose.Count(len(q.d.Pieces), "command") +
			", too many to try fixes on. Check the one that matters alone."
	case q.goal == LetRun && q.leavesWorktree():
		return "No rule or mode lifts a worktree's isolation. Work on the worktree's own copy, or start without --worktree."
	case q.goal == LetRun:
		return q.managedObstacle()
	}
	return ""
}

func (q *question) line() *shell.Line { return shell.Parse(q.d.Call.Argument, q.p.Place().Home) }

// prompting returns those of the newest calls that need approval today, with their repeats.
func prompting(p *rules.Policy, recent []rules.Call) []rules.Call {
	return slices.DeleteFunc(slices.Clone(recent[:min(len(recent), MostRecent)]), func(call rules.Call) bool {
		verdict, winner := gates.Verdict(p, call)
		return verdict == rules.Allow || verdict == rules.Hidden || restricts(winner)
	})
}

// proposals runs the generators, and leaves out repeats.
func (q *question) proposals() []Fix {
	var all []Fix
	for _, generator := range generators {
		if generator.goal != q.goal {
			continue
		}
		for _, fix := range generator.propose(q) {
			fix.Kind = cmp.Or(fix.Kind, kindOf(fix.Change))
			fix.Flags = slices.Concat(fix.Flags, ruleFlags(fix.Change.Add))
			if !slices.ContainsFunc(all, fix.repeats) {
				all = append(all, fix)
			}
		}
	}
	return all
}

// repeats reports whether a fix changes what an earlier one does, if perhaps in other words.
func (f Fix) repeats(earlier Fix) bool {
	sameRule := func(a, b *rules.Rule) bool {
		return a.Behavior == b.Behavior && a.At == b.At && a.Tool == b.Tool &&
			pattern.Starred(a.Specifier) == pattern.Starred(b.Specifier)
	}
	a, b := f.Change, earlier.Change
	sameRules := slices.Equal(a.Off, b.Off) && slices.EqualFunc(a.Add, b.Add, sameRule)
	return f.Kind == earlier.Kind && f.Mode == earlier.Mode && sameRules && slices.Equal(a.Set, b.Set)
}

// prove decides again with a fix made: the call, the declined calls, and the recent prompts.
func (q *question) prove(fix Fix) (Fix, bool) {
	if fix.Verdict = q.d.Verdict; fix.Kind == KeepAsking {
		return fix, true
	}
	if !q.isPossible(fix) {
		return fix, false
	}
	after, calls := fix.Try(q.p, q.d.Call)
	fix.Verdict = probe.Strictest(after, calls)
	if !q.works(fix, after) {
		return fix, false
	}
	for _, call := range q.declined {
		if q.covers(fix, after, call) {
			if len(fix.Change.Add) > 0 {
				q.vetoed = call
			}
			return fix, false
		}
	}
	for _, call := range q.prompts {
		if verdict, _ := gates.Verdict(after, call); verdict == rules.Allow {
			fix.Saves++
		}
	}
	// Approving the call does all that a rule for this one time would.
	isIdle := fix.Width == Once && fix.Saves < 2 && q.d.Verdict == rules.Ask
	return fix, !isIdle
}

func (q *question) works(fix Fix, after *rules.Policy) bool {
	switch looser := fix.Verdict.Looseness() - q.d.Verdict.Looseness(); {
	case fix.works != nil:
		return fix.works(after)
	case q.goal == LetRun:
		return looser > 0
	case q.d.Verdict == rules.Deny: // Only because nobody can be asked.
		_, winner := gates.Verdict(after, q.d.Call)
		return winner != nil && winner.Behavior == rules.DenyRule
	default:
		return looser < 0
	}
}

// covers reports whether a fix lets a call run, or has an allow rule for any part of it.
func (q *question) covers(fix Fix, after *rules.Policy, call rules.Call) bool {
	d := gates.Outline(after, call)
	if d.Verdict == rules.Allow && probe.Strictest(q.p, []rules.Call{call}) != rules.Allow {
		return true
	}
	return slices.ContainsFunc(d.Matches, func(m gates.Match) bool {
		return !restricts(m.Rule) && slices.Contains(fix.Change.Add, m.Rule)
	})
}

// isPossible reports whether the person can make a fix, and may be told to.
func (q *question) isPossible(fix Fix) bool {
	change := fix.Change
	isFixed := func(rule *rules.Rule) bool { return isManaged(rule) || rule.Source.AddedBy != "" }
	if slices.ContainsFunc(change.Off, isFixed) || !fix.narrows && slices.ContainsFunc(change.Add, q.isUnfit) {
		return false
	}
	from := q.p.Launch().From
	if from == nil {
		return true
	}
	if _, _, ok := from.Spell(fix.Flags); !ok && len(fix.Flags) > 0 {
		return false
	}
	// Nobody trusts a runner's folder, and only the workflow writes its personal settings.
	isPersonal := change.Trust || len(change.Set) > 0 ||
		slices.ContainsFunc(change.Add, func(rule *rules.Rule) bool { return rule.Source.File == "" })
	return !from.Runner || !isPersonal
}

// remedies words the best of the sorted fixes. To change nothing is advice only where it beats all others.
func (q *question) remedies(sorted []Fix) Remedies {
	var r Remedies
	for i, fix := range sorted {
		if len(r.Fixes) < mostFixes && (i == 0 || fix.Kind != KeepAsking) {
			r.Fixes = append(r.Fixes, q.worded(fix))
		}
	}
	switch {
	case q.goal == Stop:
		r.Aside = q.isAside(r.Fixes)
		if len(r.Fixes) == 0 {
			r.Obstacle = q.whyUnstoppable()
		}
	case len(r.Fixes) == 1 && r.Fixes[0].Kind == KeepAsking:
		keep := r.Fixes[0]
		r = Remedies{Obstacle: keep.Effect, Keep: keep}
		if q.goal == LetRun && keep.note == "" && (keep.Verdict.Looseness() > 0 || restricts(q.d.Rule)) {
			r.Obstacle += " " + keep.Summary
		}
	}
	return r
}
