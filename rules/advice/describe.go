package advice

import (
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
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

// effect says what else the rules of a fix change. q is the policy with the fix made.
func (f *fixer) effect(q *rules.Policy, fix Fix, reached bool) string {
	var sentences []string
	if !reached && !slices.ContainsFunc(fix.Change.Add, func(rule *rules.Rule) bool { return rule.Behavior == rules.AskRule }) {
		sentences = append(sentences, "The call then "+future(fix.Verdict)+".")
	}
	for _, rule := range fix.Change.Off {
		if Flaw(rule) != "" || slices.ContainsFunc(fix.Change.Add, func(added *rules.Rule) bool { return added.Behavior == rule.Behavior }) {
			continue
		}
		if call, verdict := f.changedBy(q, rule); verdict != "" {
			sentences = append(sentences, "Other calls change too: "+code(call.String())+" "+future(verdict)+".")
			break
		}
	}
	for _, rule := range fix.Change.Add {
		if rule.Negates() && len(otherAnchors(f.p, rule)) > 0 {
			sentences = append(sentences, "The exception holds in each working directory.")
		}
		if isExact(rule) || slices.ContainsFunc(fix.Change.Off, func(old *rules.Rule) bool { return old.Text == rule.Text && old.Behavior != rule.Behavior }) {
			continue
		}
		text := "It " + verb(rule.Behavior) + " " + subject(f.p, rule)
		if call, verdict := f.changedBy(q, rule); verdict != "" && isShell(rule.Tool) && !strings.Contains(call.Argument, filler) && len(call.Argument) > len(commandHead(rule.Specifier)) {
			text += ", such as " + code(call.String())
		}
		sentences = append(sentences, text+".")
	}
	if len(sentences) == 0 && fix.Effect == "" {
		sentences = append(sentences, f.noEffect(fix))
	}
	sentences = sentences[:min(len(sentences), 3)]
	if len(fix.Change.Off) == 0 && slices.ContainsFunc(fix.Change.Add, func(rule *rules.Rule) bool { return rule.Source.Scope == rules.User }) {
		sentences = append(sentences, "That file holds for all your projects.")
	}
	return strings.Join(sentences, " ")
}

// noEffect says that a fix is about this call alone.
func (f *fixer) noEffect(fix Fix) string {
	switch {
	case len(fix.Change.Add)+len(fix.Change.Off) == 0:
		return "No setting changes."
	case f.goal == LetRun && f.d.Cause == gates.TooComplex && strings.ContainsAny(f.d.Call.Argument, "$`"):
		return "It covers only this exact line, but whatever its variables and substitutions come to."
	case slices.ContainsFunc(fix.Change.Off, func(rule *rules.Rule) bool { return Flaw(rule) == "" && !isExact(rule) }):
		return "Other calls under that rule are left to the remaining rules and the mode."
	case f.goal == LetRun:
		return "It allows only this call."
	case isShell(f.d.Call.Tool):
		return "It stops only this exact command."
	}
	return "It stops only this call."
}

// isExact reports whether a rule is for one command, file or MCP tool.
func isExact(rule *rules.Rule) bool {
	switch {
	case rules.IsMCP(rule.Tool):
		_, tool := rules.SplitMCP(rule.Tool)
		return tool != "" && !strings.Contains(tool, "*")
	case rule.Tool == "WebFetch" || rule.Specifier == "":
		return false
	}
	if pathTool(rule.Tool) != "" && strings.IndexAny(rule.Specifier, "/~!") != 0 {
		return false // It matches at any depth.
	}
	return !strings.Contains(rule.Specifier, "*")
}

// changedBy returns another call for a rule whose verdict a fix changes, with its new verdict: the
// loosest if there are several.
func (f *fixer) changedBy(q *rules.Policy, rule *rules.Rule) (changed rules.Call, to rules.Verdict) {
	for _, call := range Guesses(f.p, rule) {
		if slices.ContainsFunc(f.d.Pieces, func(piece gates.Piece) bool {
			return piece.Text == call.String() || pathTool(f.d.Call.Tool) != "" && piece.Path == f.p.Place().Abs(call.Argument)
		}) {
			continue
		}
		after, _ := gates.Verdict(q, call)
		if to != "" && after.Looseness() <= to.Looseness() {
			continue
		}
		if before, _ := gates.Verdict(f.p, call); before.Looseness() != after.Looseness() {
			changed, to = call, after
		}
	}
	return changed, to
}
