package advice

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
)

func (f *fixer) stop() {
	slips, grants := f.writtenFixes()
	for _, fix := range slices.Concat(slips, grants) {
		f.offer(fix, rules.Ask)
	}
	scope, ok := f.home(rules.DenyRule, f.denyHomes()...)
	if !ok {
		f.Obstacle = "No rule of yours is in effect here. Ask your administrator."
		return
	}
	narrowest := f.offerStop(rules.DenyRule, scope, exact)
	wider := f.offerStop(rules.DenyRule, scope, family)
	if winner := f.d.Rule; winner != nil && winner.Behavior == rules.AllowRule && f.offer(Fix{Change: rules.Change{Off: []*rules.Rule{winner}}}, rules.Ask) {
		return
	}
	if scope != rules.CLI && !f.offerStop(rules.AskRule, scope, family) {
		f.offerStop(rules.AskRule, scope, exact)
	}
	if !narrowest && !wider && len(f.Fixes) == 0 {
		f.Obstacle = "No narrow rule matches it. Only " + f.d.Call.Tool + " as a deny rule, which removes the whole tool, would stop it."
	}
}

// denyHomes says where a new deny or ask rule belongs, the best place first: among the flags of a
// run under -p, beside the rule that allows the call, or with the files that it guards.
func (f *fixer) denyHomes() []rules.Scope {
	var homes []rules.Scope
	if f.p.Launch().Print {
		homes = append(homes, rules.CLI)
	}
	if winner := f.d.Rule; winner != nil && !isManaged(winner) && winner.Source.Scope != rules.CLI {
		homes = append(homes, winner.Source.Scope)
	}
	if target := f.d.Pieces[f.d.Deciding].Path; pathTool(f.d.Call.Tool) != "" && !pattern.IsUnder(target, f.p.Place().Dir) {
		homes = append(homes, rules.User)
	}
	if f.p.Home(rules.Project).State == rules.Loaded {
		homes = append(homes, rules.Project)
	}
	return append(homes, rules.Local, rules.User, rules.CLI)
}

// worthStopping returns the command of a line that a rule should be about: the deciding one, but
// not a mere change of folder.
func (f *fixer) worthStopping() gates.Piece {
	for _, piece := range slices.Concat(f.d.Pieces[f.d.Deciding:], f.d.Pieces) {
		if !strings.HasPrefix(piece.Text, "cd ") {
			return piece
		}
	}
	return f.d.Pieces[f.d.Deciding]
}

func (f *fixer) offerStop(behavior rules.Behavior, scope rules.Scope, w width) bool {
	texts := ruleTexts(f.p, f.d, f.d.Deciding, scope, w)
	if tool := f.d.Call.Tool; isShell(tool) {
		command := f.worthStopping().Text
		texts = commandRules(tool, command, w)
		// These rules see past variables, so they are better without them.
		if words := wordsOf(command); programIndex(words) < len(words) {
			texts = append(commandRules(tool, command[words[programIndex(words)].Start:], w), texts...)
		}
	}
	for _, text := range texts {
		if f.offer(Fix{Change: rules.Change{Add: []*rules.Rule{f.p.Draft(behavior, text, scope)}}}, behavior.Verdict()) {
			return true
		}
	}
	return false
}
