package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/rules/advice/probe"
	"gatewalk/ui/theme"
)

// RuleMark says in a word or two what is amiss with a rule, if anything is. Lint may have found nothing.
func RuleMark(p *rules.Policy, rule *rules.Rule, found lint.Check) (string, theme.Role) {
	switch status := p.Status(rule); {
	case !status.Active():
		return HoldWords(status.Hold), theme.Warn
	case found != "":
		return found.Mark(), SeverityRole(found.Severity())
	}
	return "", theme.Plain
}

var holdWords = map[rules.Hold]string{
	rules.Untrusted:   "folder not trusted",
	rules.SetAside:    "ignored in this mode",
	rules.ManagedOnly: "only managed rules count",
	rules.InsideOnly:  "only inside its skill or agent",
}

// HoldWords says what keeps a rule out of effect.
func HoldWords(hold rules.Hold) string { return cmp.Or(holdWords[hold], string(hold)) }

// SeverityRole is the colour of a finding.
func SeverityRole(severity lint.Severity) theme.Role {
	return [...]theme.Role{lint.Error: theme.Bad, lint.Warning: theme.Warn, lint.Note: theme.Muted}[severity]
}

// Owner says in a word who wrote a source.
func Owner(source *rules.Source) string {
	switch {
	case source.AddedBy != "" && source.Within != "":
		return "action"
	case source.AddedBy == rules.TheClient:
		return "client"
	case source.Kind == rules.SkillSource, source.Kind == rules.AgentSource, source.Kind == rules.PluginSource:
		return string(source.Kind)
	}
	return ScopeName(source.Scope)
}

// RuleWords is what a search for rules looks in: a rule's text, list, scope and mark, in lower case.
func RuleWords(rule *rules.Rule, status rules.Status, mark string) string {
	source := rule.Source
	scope := ScopeName(source.Scope) + " " + source.Label() + " " + Owner(source)
	if !status.Active() {
		mark += " no effect: inactive: " + string(status.Hold) + " " + HoldWords(status.Hold)
	}
	return strings.ToLower(secret.Mask(rule.Text) + " " + string(rule.Behavior) + " " + scope + " " + mark)
}

// GateOrder says when a list is checked: first, next or last.
func GateOrder(list rules.Behavior) string {
	return [...]string{"first", "next", "last"}[slices.Index(rules.Behaviors(), list)]
}

// ruleCells are the columns that every list of rules starts with.
func ruleCells(p *rules.Policy, rule *rules.Rule, lost bool) []phrase {
	text := code(rule.Text)
	if lost {
		text.role = theme.Struck
	}
	return []phrase{listCell(rule), text, place(p, rule.At)}
}

func listCell(rule *rules.Rule) phrase {
	return plain(string(rule.Behavior)).as(theme.Of(rule.Behavior.Verdict()))
}

// marks holds the worst finding on each rule that has one.
type marks = map[*rules.Rule]lint.Finding

// found lists the rules that the search finds.
func (o Overview) found(worst marks) []*rules.Rule {
	finds := Finder(o.Search)
	return Filter(o.Policy.Rules(), func(rule *rules.Rule) bool {
		mark, _ := RuleMark(o.Policy, rule, worst[rule].Check)
		return o.Search == "" || finds(RuleWords(rule, o.Policy.Status(rule), mark))
	})
}

// mostRules is how many rules of a list are shown unasked, and how many a search reads out.
const mostRules = 20

func (o Overview) ruleSections() []section {
	worst := lint.Marks(lint.Run(o.Policy))
	listed := o.found(worst)
	switch {
	case len(listed) > 0:
	case o.Search != "":
		text := "No rule holds " + o.Search + ". To see which rules match a call, use gatewalk check."
		return []section{remarks(plain(text))}
	default:
		return []section{{title: "Rules", remarks: []phrase{plain("None, so the mode decides every call.")}}}
	}
	readOut := o.Verbose || o.Search != "" && len(listed) <= mostRules
	var sections []section
	var shown []*rules.Rule
	for _, g := range o.groups(listed, worst) {
		for _, rule := range g.rules {
			o.addRule(&g.section, rule, worst[rule], readOut)
		}
		sections, shown = append(sections, g.section), append(shown, g.rules...)
	}
	if !readOut {
		sections = append(sections, legend(o.Policy, shown, worst))
	}
	return sections
}

// ruleGroup is a section, and the rules that go in it.
type ruleGroup struct {
	section
	rules []*rules.Rule
}

func (o Overview) groups(listed []*rules.Rule, worst marks) []ruleGroup {
	if o.ByScope {
		return each(rules.Scopes(), func(scope rules.Scope) (g ruleGroup) {
			g.section = table("Rules in the "+string(scope)+" scope", "List", "Rule", "Where", "Remarks")
			for _, list := range rules.Behaviors() {
				g.rules = append(g.rules, Filter(listed, ScopeCell{scope, list}.Holds)...)
			}
			return g
		})
	}
	return each(rules.Behaviors(), func(list rules.Behavior) ruleGroup {
		title := prose.Capital(string(list)) + " rules, checked " + GateOrder(list)
		g := ruleGroup{table(title, "Scope", "Rule", "Where", "Remarks"), Filter(listed, ScopeCell{List: list}.Holds)}
		if more := len(g.rules) - mostRules; more > 1 && !o.Verbose && o.Search == "" {
			g.rules = mostSevere(g.rules, worst)
			g.remark(muted("And " + strconv.Itoa(more) + " more: gatewalk rules " + string(list) + " lists them all."))
		}
		return g
	})
}

// mostSevere keeps, in their order, the rules with errors, then those with warnings, and then the first.
func mostSevere(list []*rules.Rule, worst marks) []*rules.Rule {
	severity := func(rule *rules.Rule) lint.Severity {
		if finding, marked := worst[rule]; marked {
			return finding.Check.Severity()
		}
		return lint.Note
	}
	bySeverity := func(a, b *rules.Rule) int { return cmp.Compare(severity(a), severity(b)) }
	kept := slices.SortedStableFunc(slices.Values(list), bySeverity)[:mostRules]
	return Filter(list, func(rule *rules.Rule) bool { return slices.Contains(kept, rule) })
}

// addRule gives a rule a row. Read out, it has what it means below it, in plain words and by example.
func (o Overview) addRule(s *section, rule *rules.Rule, finding lint.Finding, readOut bool) {
	p, status := o.Policy, o.Policy.Status(rule)
	cells := ruleCells(p, rule, !status.Active())
	if !o.ByScope {
		cells[0] = plain(Owner(rule.Source))
	}
	mark, role := RuleMark(p, rule, finding.Check)
	if !status.Active() {
		mark = "no effect: " + mark
	}
	r := s.add(append(cells, plain(mark).as(role))...)
	if !readOut {
		return
	}
	meaning := probe.Reading(p, rule)
	r.detail(plain(meaning.Text))
	if !status.Active() {
		r.detail(warning("Not in effect: " + status.Why + "."))
	}
	for _, call := range meaning.Matches[:min(len(meaning.Matches), 2)] {
		r.detail(muted("matches: " + call.String()))
	}
	for _, call := range meaning.Misses[:min(len(meaning.Misses), 2)] {
		r.detail(muted("but not: " + call.String()))
	}
	r.detail(plain(finding.Message).as(role))
}

// legend spells out the marks that stand beside some rules.
func legend(p *rules.Policy, listed []*rules.Rule, worst marks) section {
	s := table("What the marks mean", "Mark", "Meaning")
	for _, check := range lint.Checks() {
		hasIt := func(rule *rules.Rule) bool { return worst[rule].Check == check && p.Status(rule).Active() }
		if slices.ContainsFunc(listed, hasIt) {
			s.add(plain(check.Mark()).as(SeverityRole(check.Severity())), plain(check.Title()+"."))
		}
	}
	return s
}
