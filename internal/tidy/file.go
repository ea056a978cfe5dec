package tidy

import (
	"cmp"
	"maps"
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
)

// file is the plan for one settings file in the making. It takes the suspects out, and then asks what the
// calls need, as if they had never been approved.
type file struct {
	*Plan
	source   *rules.Source
	takesNew bool // The rules for today's prompts go here.
	suspects []Entry
	judged   []*rules.Rule   // The rules for commands that the plan may change.
	oneOffs  map[string]bool // The meanings of the suspects that go only if a new rule takes them in.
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
	for _, entry := range f.settle(without, chosen) {
		group := all[entry.Reason.kind()]
		if group.Kind == Narrow && !f.showsNeed(entry.Rule) {
			group = all[DropRisky]
		}
		group.Remove = append(group.Remove, entry)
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

// settle returns the rules that go, and leaves in chosen only those that are new and needed.
func (f *file) settle(without rules.Change, chosen map[string]*newRule) (gone []Entry) {
	own := Only(f.Policy, f.source.Scope).InMode(rules.Manual)
	dropCovered := func(p *rules.Policy) {
		dropped := map[*rules.Rule]bool{} // Of two that cover each other, one must stay.
		lasts := func(r *rules.Rule) bool { return r.Behavior == rules.AllowRule && !r.RunsAnything() && !dropped[r] }
		for _, text := range slices.Sorted(maps.Keys(chosen)) {
			if rule := chosen[text].Rule; len(compare.Covers(p, rule, lasts)) > 0 {
				dropped[rule] = true
				delete(chosen, text)
			}
		}
	}
	dropCovered(own.With(withRules(without, chosen)))
	after, change := own.With(withRules(without, chosen)), rules.Change{}
	for _, suspect := range f.suspects {
		if suspect.Reason = finalReason(suspect, after, chosen); suspect.Reason != stays {
			gone, change.Off = append(gone, suspect), append(change.Off, suspect.Rule)
		}
	}
	dropCovered(own.With(change))
	after = own.With(withRules(change, chosen))
	isNew := func(r *rules.Rule) bool { return chosen[r.Text] != nil && chosen[r.Text].Rule == r }
	for _, rule := range f.judged {
		if covers := compare.Covers(after, rule, isNew); len(covers) > 0 && !slices.Contains(change.Off, rule) {
			gone = append(gone, Entry{Rule: rule, Reason: chosen[covers[0].Text].takesIn()})
		}
	}
	return gone
}

// takesIn notes that a written rule gives way to this one, with which it then comes or stays.
func (r *newRule) takesIn() Reason {
	if r != nil && r.kind == Allow {
		r.kind = Merge
	}
	return Merged
}

// finalReason says why a suspect goes. One that was chosen again stays, and is no longer new.
func finalReason(suspect Entry, after *rules.Policy, chosen map[string]*newRule) Reason {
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
	return chosen[winner.Text].takesIn()
}

// ownCall is the command that a rule spells out.
func ownCall(rule *rules.Rule) rules.Call {
	command, _ := pattern.Stem(rule.Specifier)
	return rules.Call{Tool: rule.Tool, Argument: command}
}
