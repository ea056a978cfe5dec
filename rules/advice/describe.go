package advice

import (
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/gates"
)

// summary says all that a fix takes, in one sentence.
func summary(p *rules.Policy, fix Fix) string {
	var steps []string
	if fix.Summary != "" {
		steps = append(steps, fix.Summary)
	}
	added, flags := slices.DeleteFunc(slices.Clone(fix.Change.Add), isFlagRule), fix.Flags
	for _, old := range fix.Change.Off {
		i := slices.IndexFunc(added, func(rule *rules.Rule) bool {
			return rule.At.File == old.At.File && (rule.Behavior == old.Behavior || rule.Text == old.Text && rule.Behavior != rules.AllowRule)
		})
		switch where := p.Where(old.At); {
		case isFlagRule(old) && len(fix.Change.Add) == 1 && isFlagRule(fix.Change.Add[0]) && fix.Change.Add[0].Behavior == old.Behavior:
			steps, flags = append(steps, "change "+old.Text+" to "+fix.Change.Add[0].Text+" in "+flagFor(old.Behavior)), nil
		case isFlagRule(old):
			steps = append(steps, "take "+old.Text+" out of "+flagFor(old.Behavior))
		case i < 0:
			steps = append(steps, "remove "+old.Text+" from "+string(old.Behavior)+" at "+where)
		case added[i].Text != old.Text:
			steps = append(steps, "change "+old.Text+" to "+added[i].Text+" at "+where)
		case added[i].Behavior != old.Behavior:
			steps = append(steps, "move "+old.Text+" from "+string(old.Behavior)+" to "+string(added[i].Behavior)+" at "+where)
		default:
			steps = append(steps, "move "+old.Text+" at "+where+" into permissions."+string(old.Behavior))
		}
		if i >= 0 {
			added = slices.Delete(added, i, i+1)
		}
	}
	for len(added) > 0 {
		first := added[0]
		var texts []string
		added = slices.DeleteFunc(added, func(rule *rules.Rule) bool {
			together := rule.At.File == first.At.File && rule.Behavior == first.Behavior
			if together {
				texts = append(texts, rule.Text)
			}
			return together
		})
		steps = append(steps, "add "+list(texts, "and")+" to "+string(first.Behavior)+" in "+p.Where(first.At))
	}
	if len(flags) > 0 {
		steps = append(steps, "start claude with `"+ShellWords(flags)+"`")
	}
	return prose.Capital(strings.Join(steps, ", and ")) + "."
}

// effect says what else the rules of a fix change.
func (f *fixer) effect(fix Fix, reached bool) string {
	var sentences []string
	if !reached && !slices.ContainsFunc(fix.Change.Add, func(rule *rules.Rule) bool { return rule.Behavior == rules.AskRule }) {
		sentences = append(sentences, "The call then "+future(fix.Verdict)+".")
	}
	report := compare.Change(f.p, rules.Change{Add: fix.Change.Add, Off: fix.Change.Off}, f.ownCalls()...)
	differences := slices.Concat(report.Looser, report.Tighter)
	if i := slices.IndexFunc(differences, func(d compare.Difference) bool { return d.Old && !d.Same }); i >= 0 {
		sentences = append(sentences, "Other calls change too: "+code(differences[i].Call.String())+" "+future(differences[i].After)+".")
	}
	for _, rule := range fix.Change.Add {
		if rule.Negates() && len(f.p.Anchors(rule)) > 1 {
			sentences = append(sentences, "The exception holds in each working directory.")
		}
		isMoved := slices.ContainsFunc(fix.Change.Off, func(old *rules.Rule) bool { return old.Text == rule.Text && old.Behavior != rule.Behavior })
		i := slices.IndexFunc(differences, func(d compare.Difference) bool { return d.Rule == rule && !d.Same })
		isInDoubt := slices.ContainsFunc(slices.Concat(report.MayBeLooser, report.MayBeTighter), func(o compare.Origin) bool { return o.Rule == rule })
		switch {
		case isMoved || rule.Negates() || i < 0 && !isInDoubt:
		case i >= 0 && example.IsUsual(differences[i].Call) && differences[i].Call.Argument != commandHead(rule.Specifier):
			sentences = append(sentences, "It "+verb(rule.Behavior)+" "+subject(f.p, rule)+", such as "+code(differences[i].Call.String())+".")
		default:
			sentences = append(sentences, "It "+verb(rule.Behavior)+" "+subject(f.p, rule)+".")
		}
	}
	if len(sentences) == 0 && fix.Effect == "" {
		sentences = append(sentences, f.smallEffect(fix, report))
	}
	sentences = sentences[:min(len(sentences), 3)]
	if len(fix.Change.Off) == 0 && slices.ContainsFunc(fix.Change.Add, func(rule *rules.Rule) bool { return rule.Source.Scope == rules.User }) {
		sentences = append(sentences, "That file holds for all your projects.")
	}
	return strings.Join(sentences, " ")
}

// ownCalls lists the call that a fix is for, with its commands and the files that they stop at.
func (f *fixer) ownCalls() []rules.Call {
	calls := []rules.Call{f.d.Call}
	for _, piece := range f.d.Pieces {
		if isShell(f.d.Call.Tool) && piece.Text != f.d.Call.Argument {
			calls = append(calls, rules.Call{Tool: f.d.Call.Tool, Argument: piece.Text})
		}
		if isShell(f.d.Call.Tool) && piece.Path != "" {
			calls = append(calls, rules.Call{Tool: "Read", Argument: piece.Path})
		}
	}
	return calls
}

// smallEffect words a change that none of its rules describes. It says "only" where that is proven.
func (f *fixer) smallEffect(fix Fix, report compare.Report) string {
	differences := slices.Concat(report.Looser, report.Tighter)
	switch other := slices.IndexFunc(differences, func(d compare.Difference) bool { return !d.Same }); {
	case len(fix.Change.Add)+len(fix.Change.Off) == 0:
		return "No setting changes."
	case f.goal == LetRun && f.d.Cause == gates.TooComplex && strings.ContainsAny(f.d.Call.Argument, "$`"):
		return "It covers only this exact line, but whatever its variables and substitutions come to."
	case other >= 0:
		return "Other calls change too: " + code(differences[other].Call.String()) + " " + future(differences[other].After) + "."
	case len(report.MayBeLooser)+len(report.MayBeTighter) > 0:
		return "Other calls under that rule are left to the remaining rules and the mode."
	case len(differences) > 0:
		return "It is for this file only, but also by other routes: " + code(differences[0].Call.String()) + " " + future(differences[0].After) + "."
	case f.goal == LetRun && isShell(f.d.Call.Tool):
		return "It allows only this call."
	case f.goal == LetRun:
		return "It allows only " + f.ownSubject() + "."
	}
	return "It stops only " + f.ownSubject() + "."
}

func (f *fixer) ownSubject() string {
	switch {
	case isShell(f.d.Call.Tool):
		return "this exact command"
	case rules.IsMCP(f.d.Call.Tool):
		return "this tool, with any input"
	}
	return "this call"
}
