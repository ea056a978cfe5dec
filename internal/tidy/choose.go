package tidy

import (
	"maps"
	"slices"

	"gatewalk/internal/history"
	"gatewalk/rules"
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

// want is a call that would need approval without the suspects, with the rules that each part of it could have.
type want struct {
	*call
	needs   [][]fixes.Option
	wasRisk bool   // It ran thanks to a risky rule.
	trusted bool   // It did so unasked, and would in auto mode, where the classifier might otherwise see it.
	kept    string // The harmless part of that rule, if one rule says it.
	picked  []*newRule
}

// newRule is a rule that was chosen.
type newRule struct {
	Entry
	guard []*rules.Rule // The deny rule that comes with it, if any.
	kind  Kind
}

// wants lists the calls that the file's new rules are for.
func (f *file) wants(without rules.Change) (wants []*want) {
	off, risky, setAside := idsOf(without.Off), map[ruleID]bool{}, map[ruleID]bool{}
	var calls []*call
	manual, auto := f.Policy.InMode(rules.Manual), f.Policy.InMode(rules.Auto)
	for _, suspect := range f.suspects {
		id := idOf(suspect.Rule)
		risky[id], setAside[id] = suspect.Reason == Risky, auto.Status(suspect.Rule).Hold == rules.SetAside
		// A one-off shows that its command ran, even where the transcript is gone.
		if f.uses[id].matched == 0 && (suspect.Reason == stays || suspect.Reason == OneTime) {
			calls = append(calls, &call{policy: manual, today: ownCall(suspect.Rule), stake: 1})
		}
	}
	calls = append(calls, only(f.calls, func(c *call) bool {
		concerns := c.asks && f.takesNew || !c.asks && c.matchesAny(off)
		return concerns && c.stake > 0 && c.Outcome != history.Declined
	})...)
	open := only(calls, func(c *call) bool { _, known := c.needsWithout(off, f.source.Scope); return !known })
	f.decide(open, without, func(i int, d *gates.Decision) { open[i].note(d, off, f.source.Scope) })
	for _, c := range calls {
		if needs, _ := c.needsWithout(off, f.source.Scope); needs != nil {
			wasRisk := !c.asks && c.matchesAny(risky)
			trusted := wasRisk && c.prompted < c.times && !c.matchesAny(setAside)
			wants = append(wants, &want{call: c, needs: needs, wasRisk: wasRisk, trusted: trusted})
		}
	}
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

// choose returns the rules that are worth having, by their text. A general rule for some calls may also approve
// a part of others, so all that is left gets another round, as it would in a second plan.
func (f *file) choose(wants []*want, without rules.Change) map[string]*newRule {
	chosen := map[string]*newRule{}
	isChosen := func(o fixes.Option) bool {
		for i, r := range o.Text {
			if r == ' ' && chosen[o.Text[:i]+" *)"] != nil {
				return true
			}
		}
		return chosen[o.Text] != nil
	}
	for {
		more := f.round(wants, withRules(without, chosen))
		general := maps.Clone(more)
		if maps.DeleteFunc(general, func(_ string, rule *newRule) bool { return isOneOff(rule.Rule) }); len(general) == 0 {
			maps.Copy(chosen, more)
			return chosen
		}
		maps.Copy(chosen, general)
		wants = only(wants, func(w *want) bool {
			w.needs = only(w.needs, func(options []fixes.Option) bool { return !slices.ContainsFunc(options, isChosen) })
			return len(w.needs) > 0 && chosen[w.kept] == nil
		})
	}
}

// round picks rules, and proves that each saves its prompts, and covers no call that was declined or that a deny
// or ask rule was meant for.
func (f *file) round(wants []*want, base rules.Change) map[string]*newRule {
	declined := only(f.calls, func(c *call) bool { return c.Outcome == history.Declined })
	for vetoed := map[string]bool{}; ; {
		chosen, helped := f.pick(wants, vetoed)
		change, before := withRules(base, chosen), len(vetoed)
		for text, rule := range chosen {
			if d := gates.Outline(f.guards, rule.Example); slices.ContainsFunc(nearmiss.Find(f.guards, &d), fixes.SlipsPast) {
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
	change.Add = slices.Clip(change.Add)
	for _, text := range slices.Sorted(maps.Keys(chosen)) {
		change.Add = append(append(change.Add, chosen[text].Rule), chosen[text].guard...)
	}
	return change
}
