package rulesview

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// row is a line of a list: a rule, a finding, or a heading for a gate, a source, a program or a check.
type row struct {
	rule    *rules.Rule
	finding *lint.Finding // On a rule's row, its worst.
	source  *rules.Source
	draft   bool
	words   string // What a search looks in, made when it first does.

	// The rest is for a heading.
	gate  rules.Behavior
	title string // A program, a tool, or what a check finds.
	check lint.Check
	count int
}

func (r row) isEntry() bool { return r.rule != nil || r.finding != nil }

func (r row) position() rules.Position {
	switch {
	case r.rule != nil:
		return r.rule.At
	case r.finding != nil:
		return r.finding.At
	}
	return rules.Position{File: r.source.File}
}

// group is a heading, and the rows below it.
type group struct {
	heading row
	rows    []row
}

// sync makes the rows anew if the session is. The cursor stays on its rule.
func (v *View) sync(s *view.Session) {
	if v.session == s {
		return
	}
	was, onHeading := v.selected(s).rule, v.list.Cursor < len(v.rows) && !v.selected(s).isEntry()
	v.session, v.groups = s, nil
	switch v.page {
	case rulesPage:
		v.groups, v.scopes = v.ruleGroups(s), s.Overview(s.Policy).Scopes()
	case findingsPage:
		v.groups = v.findingGroups(s)
	default:
		v.pager.SetText(func(width int) []string { return pages[v.page].text(s.Overview(s.Policy), width) })
	}
	v.filter()
	switch {
	case v.page != rulesPage && v.list.Cursor > 0:
	case v.page == rulesPage && v.wanted != nil && v.find(named(*v.wanted)):
		v.wanted = nil
	case was != nil:
		_ = v.find(func(r row) bool { return r.rule == was }) || v.find(named(view.KeyOf(was)))
	case v.list.Cursor == 0 && (v.inTable || !onHeading):
		v.find(row.isEntry)
	}
	if len(v.rows) > 0 {
		v.list.Cursor = min(v.list.Cursor, len(v.rows)-1)
	}
}

// find puts the cursor on the first row of a kind, and reports whether there is one.
func (v *View) find(is func(row) bool) bool {
	i := slices.IndexFunc(v.rows, is)
	if i >= 0 {
		v.list.Cursor = i
	}
	return i >= 0
}

func named(key view.RuleKey) func(row) bool {
	return func(r row) bool { return r.rule != nil && view.KeyOf(r.rule) == key }
}

func (v *View) ruleRow(s *view.Session, rule *rules.Rule) row {
	if s.IsDraft(rule) {
		return draftRow(s.Base, rule)
	}
	r := row{rule: rule, source: rule.Source}
	if _, marked := v.marks[rule]; marked {
		r.finding = new(v.marks[rule])
	}
	return r
}

func draftRow(p *rules.Policy, draft *rules.Rule) row {
	r := row{rule: draft, source: draft.Source, draft: true}
	if found := lint.Draft(p, draft); len(found) > 0 {
		r.finding = &found[0]
	}
	return r
}

// findingGroups lists nothing while lint is still at work: its last findings are about other files.
func (v *View) findingGroups(s *view.Session) (groups []group) {
	if !v.isAbout(s) {
		return nil
	}
	for _, alike := range report.ByCheck(v.found) {
		g := group{heading: row{check: alike[0].Check, title: alike[0].Check.Title()}}
		for _, f := range alike {
			r := row{rule: f.Rule, finding: &f}
			holdsIt := func(source *rules.Source) bool { return source.File == f.At.File }
			if r.rule != nil {
				r.source = r.rule.Source
			} else if i := slices.IndexFunc(s.Base.Sources(), holdsIt); i >= 0 {
				r.source = s.Base.Sources()[i]
			}
			g.rows = append(g.rows, r)
		}
		groups = append(groups, g)
	}
	return groups
}

// filter lists the rows that the chosen cell holds and the search finds, under their headings.
func (v *View) filter() {
	searching, chosen, finds := v.search.Value() != "", v.cell != report.ScopeCell{}, v.search.Finds()
	v.rows = nil
	for _, g := range v.groups {
		for i := range g.rows {
			if searching && g.rows[i].words == "" {
				g.rows[i].words = v.wordsOf(g.rows[i])
			}
		}
		found := report.Filter(g.rows, func(r row) bool { return finds(r.words) && (!chosen || v.cell.Holds(r.rule)) })
		if g.heading.count = len(found); len(found) > 0 || !searching && !chosen {
			v.rows = append(append(v.rows, g.heading), found...)
		}
	}
}

func (v *View) wordsOf(r row) string {
	if f := r.finding; v.page == findingsPage {
		return strings.ToLower(f.Check.Severity().String() + " " + string(f.Check) + " " + f.Message + " " + f.At.File)
	}
	mark, _ := markOf(v.session, r)
	return report.RuleWords(r.rule, v.session.Policy.Status(r.rule), mark)
}

// markOf returns the one thing to know about a rule at a glance.
func markOf(s *view.Session, r row) (string, theme.Role) {
	mark, role := report.RuleMark(s.Policy, r.rule, cmp.Or(r.finding, &lint.Finding{}).Check)
	switch {
	case r.draft && s.Policy.Status(r.rule).Active():
		return "trying", theme.Warn
	case mark == "" && isUnused(s, r.rule):
		return "unused", theme.Muted
	}
	return mark, role
}

func isUnused(s *view.Session, rule *rules.Rule) bool {
	return tidy.IsUnused(s.Policy, rule, s.Recorded.Uses[view.KeyOf(rule)], s.Recorded.Calls)
}
