package fixes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/programs"
	"gatewalk/rules/shell/secretfiles"
)

// liftedRule proposes the ways past a deny or ask rule: an exception, a prompt in its place, or its removal.
func (q *question) liftedRule() []Fix {
	i := slices.IndexFunc(q.d.Pieces, func(piece gates.Piece) bool { return restricts(piece.Rule) })
	if i < 0 {
		return nil
	}
	piece := q.d.Pieces[i]
	rule, weight := piece.Rule, Weight{Width: Area, Allows: q.concern.does}
	found := q.exception(piece)
	if q.isOwnRule(piece) {
		weight.Width = OneCall
	}
	// Whoever wrote the rule wants a say, unless an allow rule shows that they want just these calls.
	removal := q.withoutRules(Fix{Weight: weight})
	isTwin := func(m gates.Match) bool { return m.Rule.Text == rule.Text && !restricts(m.Rule) }
	if slices.ContainsFunc(q.d.Matches, isTwin) {
		removal.Width = Meant
	}
	if rule.Behavior == rules.DenyRule && rule.Source.Kind == rules.SettingsSource {
		asking := probe.DraftIn(q.p, rule.Source, rules.AskRule, rule.Text)
		found = append(found, Fix{Weight: weight, Change: rules.Change{Off: []*rules.Rule{rule}, Add: []*rules.Rule{asking}}})
	}
	return append(found, q.completed(removal))
}

// isOwnRule reports whether the rule that stops a piece is about no more than the piece's own kind of call.
// A rule for files never is: whoever wrote it knows what they hold.
func (q *question) isOwnRule(piece gates.Piece) bool {
	rule := piece.Rule
	stem, _ := pattern.Stem(rule.Specifier)
	if rule.Family().IsPath() || strings.Contains(stem, "*") {
		return false
	}
	prefix := programs.Read(piece.Text).Prefix
	isSubcommand := rule.Family().IsCommand() && prefix != "" && strings.HasPrefix(stem, prefix)
	// Bash(curl *) is there for the uploads too, however plain this call is.
	isMore := func(r risk.Risk) bool { return r.Can&q.concern.does == 0 && r.Excuse != risk.FarFetched }
	stopsMore := isSubcommand && slices.ContainsFunc(q.Opens(q.p.Draft(rules.AllowRule, rule.Text, rules.Local)), isMore)
	return isExact(rule) || isSubcommand && !stopsMore || rule.Family() == rules.DomainFamily
}

// withoutRules adds to a fix the removal of each deny and ask rule that stops the call, one behind another.
func (q *question) withoutRules(fix Fix) Fix {
	for d := q.d; d != nil && restricts(d.Rule) && len(fix.Change.Off) < mostRules; d = q.heldUnder(fix) {
		if fix.Change.Off = append(fix.Change.Off, d.Rule); len(fix.Change.Off) > 1 {
			fix.Weight = fix.and(Weight{Width: Area})
		}
	}
	return fix
}

// exception takes one file of the project out of a rule for many.
func (q *question) exception(piece gates.Piece) []Fix {
	rule := piece.Rule
	relative, _ := pattern.Under(piece.Path, cmp.Or(probe.WorkingDirectoryOf(q.p, piece.Path), q.p.Place().Dir))
	if relative == "" || !rule.Family().IsPath() || isExact(rule) {
		return nil
	}
	draft := probe.DraftBeside(q.p, rule, rules.RuleText(rule.Tool, "!/"+pattern.EscapeGlob(relative)))
	fix := Fix{
		Weight: Weight{Width: Area, Allows: q.concern.does}, Change: rules.Change{Add: []*rules.Rule{draft}},
		note: "The `!` takes that one file out of the rules before it in the list, so it goes last.",
	}
	// Any other file may be just what the rule is there to guard.
	if secretfiles.IsTemplate(relative) || q.isCaughtByChance(rule, piece.Path) {
		fix.Width = OneKind
	}
	if len(q.p.Anchors(draft)) > 1 {
		fix.note += " The exception holds in each working directory."
	}
	return []Fix{q.completed(fix)}
}

// isCaughtByChance reports whether a rule matches a path only through an everyday word, as *key* does keyboard.ts.
func (q *question) isCaughtByChance(rule *rules.Rule, absolute string) bool {
	set, ok := q.p.Set(rule)
	plain := path.Join(path.Dir(absolute), programs.WithoutEverydayWords(path.Base(absolute)))
	namesWord := programs.WithoutEverydayWords(rule.Specifier) != rule.Specifier
	return ok && !namesWord && plain != absolute && !set.Matches(plain)
}

// managedObstacle says that a managed deny or ask rule stands in the way, or was meant to.
func (q *question) managedObstacle() string {
	ending := func(rule *rules.Rule) string {
		return "the managed " + string(rule.Behavior) + " rule " + rule.Text +
			". Only your administrator can change that, at " + q.p.Where(rule.At) + "."
	}
	for _, m := range q.d.Matches {
		if isManaged(m.Rule) && restricts(m.Rule) && m.Status.Active() {
			return "Nothing that you can set gets it past " + ending(m.Rule)
		}
	}
	for _, miss := range q.misses {
		if SlipsPast(miss) && isManaged(miss.Rule) {
			return "A fix would only help it round " + ending(miss.Rule)
		}
	}
	return ""
}
