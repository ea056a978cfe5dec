package fixes

import (
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/phrases"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// worded fills in what a fix opens, and its sentences.
func (q *question) worded(fix Fix) Fix {
	for _, rule := range fix.Change.Add {
		if !restricts(rule) {
			fix.Opens = append(fix.Opens, q.Opens(rule)...)
		}
	}
	slices.SortStableFunc(fix.Opens, func(a, b risk.Risk) int { return int(a.Can) - int(b.Can) })
	steps := Steps(q.p, fix.Change)
	if fix.step != "" {
		steps = slices.Insert(steps, 0, fix.step)
	}
	// A flag that does as well as a setting is for scripts, and one that replaces another has been told.
	if len(fix.Flags) > 0 && len(fix.Change.Set) == 0 && !replacesFlag(fix.Change) {
		steps = append(steps, passFlags(q.p, fix.Flags))
	}
	fix.Summary = Sentence(steps)
	fix.Effect = strings.Join(slices.DeleteFunc(q.effects(fix), func(text string) bool { return text == "" }), " ")
	return fix
}

// Sentence joins some steps.
func Sentence(steps []string) string {
	if last := len(steps) - 1; last > 0 {
		steps[last] = "and " + steps[last]
	}
	return prose.Capital(strings.Join(steps, ", ")) + "."
}

// Steps says how to make a change by hand, in clauses that name each key, value and file.
func Steps(p *rules.Policy, change rules.Change) []string {
	var steps []string
	if change.Trust {
		steps = append(steps, "trust this folder (start `claude` here once, without -p, and accept)")
	}
	for _, source := range change.Repair {
		steps = append(steps, "repair "+p.Place().Short(source.File)+": "+source.Why)
	}
	if len(change.Installed) > 0 {
		steps = append(steps, "install bubblewrap and socat")
	}
	added := slices.Clone(change.Add)
	for _, old := range change.Off {
		var successor *rules.Rule
		if i := slices.IndexFunc(added, func(rule *rules.Rule) bool { return replaces(rule, old) }); i >= 0 {
			successor = added[i]
			added = slices.Delete(added, i, i+1)
		}
		steps = append(steps, removalStep(p, old, successor))
	}
	var entries []rules.Value
	for _, rule := range slices.DeleteFunc(added, isFlagRule) {
		entries = append(entries, rules.Value{Key: listKey(rule), Text: rule.Text, At: rule.At})
	}
	return append(steps, valueSteps(p, append(entries, change.Set...))...)
}

func listKey(rule *rules.Rule) rules.Key { return rules.Key("permissions." + rule.Behavior) }

// replaces reports whether a new rule takes the place of an old one.
func replaces(rule, old *rules.Rule) bool {
	moves := rule.Text == old.Text && restricts(rule) && !isFlagRule(rule)
	return rule.At.File == old.At.File && (rule.Behavior == old.Behavior || moves)
}

func replacesFlag(change rules.Change) bool {
	isOneForOne := len(change.Add) == 1 && len(change.Off) == 1
	return isOneForOne && isFlagRule(change.Add[0]) && replaces(change.Add[0], change.Off[0])
}

func removalStep(p *rules.Policy, old, successor *rules.Rule) string {
	place := " at " + p.Where(old.At)
	if old.At.File == "" && old.Source.Scope == rules.CLI && !isFlagRule(old) {
		place = " in --settings"
	}
	list := string(listKey(old)) + place
	if isFlagRule(old) {
		if list = "the list at " + p.Where(old.At); old.At.File == "" {
			list = flagFor(old.Behavior)
		}
	}
	switch {
	case successor == nil:
		return "remove " + old.Text + " from " + list
	case successor.Text != old.Text:
		return "change " + old.Text + " to " + successor.Text + " in " + list
	}
	return "move " + old.Text + place + " into " + string(listKey(successor))
}

// valueSteps words the entries of one list together, and names a file once.
func valueSteps(p *rules.Policy, values []rules.Value) []string {
	var steps []string
	for len(values) > 0 {
		first := values[0]
		var texts []string
		values = slices.DeleteFunc(values, func(value rules.Value) bool {
			together := value.Key == first.Key && value.At == first.At
			if together {
				texts = append(texts, value.Text)
			}
			return together
		})
		step := "set " + string(first.Key) + " to " + first.Text
		if first.Key.Row().IsList() {
			step = "add " + prose.List(texts, "and") + " to " + string(first.Key)
		}
		if len(values) == 0 || values[0].At != first.At {
			step += " in " + p.Where(first.At)
		}
		steps = append(steps, step)
	}
	return steps
}

// flagFor returns the flag that holds rules of a behavior.
func flagFor(behavior rules.Behavior) string {
	if behavior == rules.AllowRule {
		return "--allowedTools"
	}
	return "--disallowedTools"
}

// ruleFlags spells the rules that go on the command line.
func ruleFlags(added []*rules.Rule) (flags []string) {
	for _, rule := range added {
		if flag := flagFor(rule.Behavior); isFlagRule(rule) && !slices.Contains(flags, flag) {
			flags = append(flags, flag, rule.Text)
		} else if isFlagRule(rule) {
			flags = slices.Insert(flags, slices.Index(flags, flag)+1, rule.Text)
		}
	}
	return flags
}

// passFlags is the step that gives the client some more flags.
func passFlags(p *rules.Policy, flags []string) string {
	if from := p.Launch().From; from != nil {
		if text, place, ok := from.Spell(flags); ok {
			return "add `" + text + "` to " + place
		}
	}
	return "start claude with `" + shell.Spell(flags...) + "`"
}

// effects says what else a fix changes. Some of the sentences are empty.
func (q *question) effects(fix Fix) []string {
	when := func(condition bool, sentence string) string {
		if condition {
			return sentence
		}
		return ""
	}
	var why string
	if fix.Kind == KeepAsking && q.goal == LetRun {
		why = q.whyKeep()
	}
	isHalfway := fix.Verdict != q.d.Verdict && (fix.Verdict == rules.Ask || fix.Verdict == rules.Classifier) &&
		!slices.ContainsFunc(fix.Change.Add, restricts)
	isEverywhere := len(fix.Change.Off) == 0 && len(fix.Change.Repair) == 0 && fix.Change.Touches(rules.User)
	return []string{
		when(isHalfway, "The call "+phrases.OfVerdict(fix.Verdict).Would+"."),
		why,
		fix.note,
		q.reach(fix.Change.Add),
		q.sideEffect(fix.Change.Off, fix.Change.Add),
		q.caution(fix),
		when(isEverywhere, "That file holds for all your projects."),
		when(fix.Instructions != nil, "So that it lasts, add to CLAUDE.md: “"+strings.Join(fix.Instructions, " ")+"”"),
		when(fix.Saves > 1,
			"It would have saved "+strconv.Itoa(fix.Saves)+" of your last "+prose.Count(len(q.prompts), "prompt")+"."),
	}
}

// reach says which calls the new rules are about, with the plain prefixes of commands together.
func (q *question) reach(added []*rules.Rule) string {
	var clauses []string
	for _, behavior := range slices.Backward(rules.Behaviors()) {
		var prefixes, subjects []string
		for _, rule := range added {
			switch stem, open := pattern.Stem(rule.Specifier); {
			case rule.Behavior != behavior || rule.Negates():
			case open && rules.RunsCommands(rule.Tool) && !strings.Contains(stem, "*"):
				prefixes = append(prefixes, probe.Code(stem))
			default:
				subjects = append(subjects, probe.Subject(q.p, rule))
			}
		}
		if prefixes != nil {
			subjects = append(subjects, prose.List(prefixes, "and")+" with any arguments")
		}
		if subjects != nil {
			clauses = append(clauses, "It "+probe.Verb(behavior)+" "+strings.Join(subjects, ", and ")+".")
		}
	}
	return strings.Join(clauses, " ")
}

// sideEffect names another call that changes because rules go.
func (q *question) sideEffect(removed, added []*rules.Rule) string {
	if len(removed) == 0 {
		return ""
	}
	own := []rules.Call{q.d.Call}
	for _, command := range q.commands() {
		own = append(own, rules.Call{Tool: q.d.Call.Tool, Argument: command})
	}
	report := compare.WhatIf(q.p, rules.Change{Add: added, Off: removed}, own...)
	for _, d := range slices.Concat(report.Looser, report.Tighter) {
		if d.Old && !d.Same {
			return "Other calls change too: " + probe.Code(d.Call.String()) + " " + phrases.OfVerdict(d.After).Would + "."
		}
	}
	if len(report.MayBeLooser) > 0 && !slices.ContainsFunc(added, restricts) {
		return "Other calls under that rule are left to the remaining rules and the mode."
	}
	return ""
}

// caution names the worst that a fix opens, beyond the call itself.
func (q *question) caution(fix Fix) string {
	for _, opened := range fix.Opens {
		switch {
		case opened.Can == programs.Unknown:
			return prose.Capital(opened.Why()) + "."
		case opened.Excuse != risk.Stated:
			return "Careful: " + opened.Why() + ", as by " + probe.Code(opened.Example.String()) + "."
		}
	}
	return ""
}
