package tidy

import (
	"cmp"
	"maps"
	"slices"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/advice/nearmiss"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/programs"
)

const (
	// leastPrompts keeps out a rule for something that happened once.
	leastPrompts = 2
	// In a long history, a new rule must also save one prompt in so many calls.
	noise = 2000
)

// file is the plan for one settings file in the making. It takes the suspects out, and then asks what the
// calls need, as if they had never been approved.
type file struct {
	*Plan
	source   *rules.Source
	takesNew bool // The rules for today's prompts go here.
	suspects []Entry
	oneOffs  map[string]bool // The meanings of the suspects that go only if a new rule takes them in.
}

// want is a call that would need approval without the suspects, with the rules that each part of it could have.
type want struct {
	*call
	needs   [][]fixes.Option
	wasRisk bool   // It ran thanks to a risky rule.
	trusted bool   // It did so in auto mode too, where the classifier would otherwise see it.
	kept    string // The harmless part of that rule, if one rule says it.
	picked  []*newRule
}

// newRule is a rule that was chosen.
type newRule struct {
	Entry
	guard []*rules.Rule // The deny rule that comes with it, if any.
	kind  Kind
}

func (f *file) groups() []*Group {
	var without rules.Change
	for _, suspect := range f.suspects {
		without.Off = append(without.Off, suspect.Rule)
	}
	chosen := f.choose(f.wants(without), without)
	all := make([]*Group, kinds)
	for kind := range kinds {
		all[kind] = &Group{Kind: kind, Source: f.source}
	}
	after := Only(f.Policy, f.source.Scope).InMode(rules.Manual).With(withRules(without, chosen))
	for _, suspect := range f.suspects {
		if suspect.Reason = settle(suspect, after, chosen); suspect.Reason != stays {
			group := all[suspect.Reason.kind()]
			if group.Kind == Narrow && !f.showsNeed(suspect.Rule) {
				group = all[DropRisky]
			}
			group.Remove = append(group.Remove, suspect)
		}
	}
	for _, rule := range slices.SortedFunc(maps.Values(chosen), func(a, b *newRule) int {
		return cmp.Or(b.Prompts-a.Prompts, cmp.Compare(a.Text, b.Text))
	}) {
		if group := all[rule.kind]; rule.kind != Allow || f.takesNew && rule.Prompts > f.Calls/noise {
			group.Add = append(group.Add, rule.Entry)
			for _, guard := range rule.guard {
				group.Add = append(group.Add, Entry{Rule: guard})
			}
		}
	}
	return only(all, func(g *Group) bool { return len(g.Remove)+len(g.Add) > 0 })
}

// settle gives a suspect its final reason. One that was chosen again stays, and is no longer new.
func settle(suspect Entry, after *rules.Policy, chosen map[string]*newRule) Reason {
	text := meaning(suspect.Rule)
	if chosen[text] != nil && suspect.Reason != Duplicate && suspect.Reason != Covered {
		delete(chosen, text)
		return stays
	}
	if suspect.Reason != stays && suspect.Reason < OneTime || !suspect.Family().IsCommand() {
		return suspect.Reason
	}
	verdict, winner := gates.Verdict(after, ownCall(suspect.Rule))
	if verdict != rules.Allow || winner == nil || winner.Source != suspect.Source {
		return suspect.Reason
	}
	if rule := chosen[winner.Text]; rule != nil && rule.kind == Allow {
		rule.kind = Merge
	}
	return Merged
}

// ownCall is the command that a rule spells out.
func ownCall(rule *rules.Rule) rules.Call {
	command, _ := pattern.Stem(rule.Specifier)
	return rules.Call{Tool: rule.Tool, Argument: command}
}

// wants lists the calls that the file's new rules are for.
func (f *file) wants(without rules.Change) []*want {
	reasons, setAside := map[ruleID]Reason{}, map[ruleID]bool{}
	var calls []*call
	manual, auto := f.Policy.InMode(rules.Manual), f.Policy.InMode(rules.Auto)
	for _, suspect := range f.suspects {
		reasons[idOf(suspect.Rule)] = suspect.Reason
		setAside[idOf(suspect.Rule)] = auto.Status(suspect.Rule).Hold == rules.SetAside
		// A one-off shows that its command ran, even where the transcript is gone.
		if f.uses[idOf(suspect.Rule)].matched == 0 && (suspect.Reason == stays || suspect.Reason == OneTime) {
			calls = append(calls, &call{policy: manual, today: ownCall(suspect.Rule), stake: 1})
		}
	}
	isSuspect := func(at ruleID) bool { _, is := reasons[at]; return is }
	calls = append(calls, only(f.calls, func(c *call) bool {
		concerns := c.asks && f.takesNew || !c.asks && slices.ContainsFunc(c.matches, isSuspect)
		return concerns && c.stake > 0 && c.Outcome != history.Declined
	})...)
	wants := make([]*want, len(calls))
	f.decide(calls, without, func(i int, d *gates.Decision) {
		c := calls[i]
		wasRisk := !c.asks && slices.ContainsFunc(c.matches, func(at ruleID) bool { return reasons[at] == Risky })
		wants[i] = &want{call: c, needs: fixes.Needs(c.policy, d, f.source.Scope), wasRisk: wasRisk}
		wants[i].trusted = wasRisk && !slices.ContainsFunc(c.matches, func(at ruleID) bool { return setAside[at] })
	})
	wants = only(wants, func(w *want) bool { return w.needs != nil })
	f.keepProjectEdits(wants)
	return wants
}

// keepProjectEdits has a rule for editing anywhere give way to one for the project, since its risk lies outside.
func (f *file) keepProjectEdits(wants []*want) {
	dir := f.Policy.Place().Dir
	text := rules.RuleText(rules.Edit, probe.PathRule(f.Policy, pattern.EscapeGlob(dir)+"/**", f.source.Scope))
	for _, w := range wants {
		isInside := w.wasRisk && rules.PathTool(w.today.Tool) == rules.Edit &&
			pattern.IsUnder(w.policy.Place().Abs(w.today.Argument), dir)
		if isInside && f.riskOf(f.Policy.Draft(rules.AllowRule, text, f.source.Scope)).Can == 0 {
			w.kept = text
		}
	}
}

// choose returns the rules that are worth having, by their text. Each is proven to save its prompts, and to
// cover no call that was declined or that a deny or ask rule was meant for.
func (f *file) choose(wants []*want, without rules.Change) map[string]*newRule {
	declined := only(f.calls, func(c *call) bool { return c.Outcome == history.Declined })
	for vetoed := map[string]bool{}; ; {
		chosen, helped := f.pick(wants, vetoed)
		change, before := withRules(without, chosen), len(vetoed)
		for text, rule := range chosen {
			if d := gates.Outline(f.Policy, rule.Example); slices.ContainsFunc(nearmiss.Find(f.Policy, &d), fixes.SlipsPast) {
				vetoed[text] = true
			}
		}
		matches := make([][]gates.Match, len(declined))
		f.decide(declined, change, func(i int, d *gates.Decision) { matches[i] = d.Matches })
		for _, m := range slices.Concat(matches...) {
			if chosen[m.Rule.Text] != nil {
				vetoed[m.Rule.Text] = true
			}
		}
		if len(vetoed) == before {
			f.credit(helped, change)
			maps.DeleteFunc(chosen, func(_ string, rule *newRule) bool { return rule.Prompts < leastPrompts })
			after, isChosen := f.Policy.With(change), func(r *rules.Rule) bool { return chosen[r.Text] != nil }
			maps.DeleteFunc(chosen, func(_ string, rule *newRule) bool {
				return len(compare.Covers(after, rule.Rule, isChosen)) > 0
			})
			return chosen
		}
	}
}

// pick takes for each part of a call the rule that scores best over the whole history. A call counts only
// if all its parts get one, so it picks again until each call that counts is helped.
func (f *file) pick(wants []*want, vetoed map[string]bool) (map[string]*newRule, []*want) {
	saves := map[string]int{}
	// Where a call was declined, the calls like it deserve a look too.
	wants = only(wants, func(w *want) bool {
		return !slices.ContainsFunc(slices.Concat(w.needs...), func(o fixes.Option) bool { return vetoed[o.Text] })
	})
	for _, w := range wants {
		counted := map[string]bool{}
		for _, o := range slices.Concat(w.needs...) {
			if !counted[o.Text] {
				counted[o.Text], saves[o.Text] = true, saves[o.Text]+w.stake
			}
		}
	}
	chosen := map[string]*newRule{}
	helped := only(wants, func(w *want) bool {
		w.picked = nil
		for _, options := range w.needs {
			o, ok := f.best(options, saves, w.trusted)
			if w.kept != "" && !vetoed[w.kept] {
				o = fixes.Option{Text: w.kept}
			} else if !ok {
				return false
			}
			if chosen[o.Text] == nil {
				drafts := o.Rules(f.Policy, f.source.Scope)
				entry := Entry{Rule: drafts[0], Example: w.today, Risk: f.unknownIn(drafts[0])}
				chosen[o.Text] = &newRule{entry, drafts[1:], Allow}
			}
			if !slices.Contains(w.picked, chosen[o.Text]) {
				w.picked = append(w.picked, chosen[o.Text])
			}
		}
		return true
	})
	if len(helped) < len(wants) {
		return f.pick(helped, vetoed)
	}
	return chosen, helped
}

func (f *file) best(options []fixes.Option, saves map[string]int, trusted bool) (fixes.Option, bool) {
	var worth []fixes.Option
	for _, o := range options {
		// A rule that is written gives way only to one that does more.
		if slices.ContainsFunc(worth, func(narrower fixes.Option) bool {
			return f.oneOffs[narrower.Text] && narrower.Saves >= saves[o.Text]
		}) {
			continue
		}
		// The person had allowed this and more. Keeping just this takes nothing new on trust.
		if trusted && o.Width == fixes.OneCall {
			o.Allows &= programs.RunsCode | programs.Destroys | programs.Uncovers
		}
		if o.Saves = saves[o.Text]; o.Saves >= leastPrompts && o.Score() > 0 {
			worth = append(worth, o)
		}
	}
	best, ok := f.chooser.Best(worth, f.source.Scope)
	return best, ok && best.Score() > 0
}

// credit counts the prompts that each rule saves, by deciding again.
func (f *file) credit(helped []*want, change rules.Change) {
	calls, runs := make([]*call, len(helped)), make([]bool, len(helped))
	for i, w := range helped {
		calls[i] = w.call
	}
	f.decide(calls, change, func(i int, d *gates.Decision) { runs[i] = d.Verdict == rules.Allow })
	for i, w := range helped {
		for _, rule := range w.picked {
			if runs[i] {
				rule.Prompts, rule.Inferred = rule.Prompts+w.stake, rule.Inferred+w.inferred
			}
			if w.wasRisk {
				rule.kind = Narrow
			}
		}
	}
}

func withRules(change rules.Change, chosen map[string]*newRule) rules.Change {
	for _, text := range slices.Sorted(maps.Keys(chosen)) {
		change.Add = append(append(change.Add, chosen[text].Rule), chosen[text].guard...)
	}
	return change
}
