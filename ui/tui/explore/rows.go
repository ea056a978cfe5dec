package explore

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// row is one line of the list: a rule that matches, a near miss, a hook, a fix or a note.
type row interface {
	cells(a *answer) cells
	// explain says more about it, in unpainted sentences that are not yet safe.
	explain(a *answer) string
	// place is where it is written; the source is nil if it is not written anywhere.
	place() (*rules.Source, rules.Position)
	// identity is the same for the same row in another answer.
	identity() view.RuleKey
	hints(s *view.Session) []view.Key
	// press returns nil for a key that does nothing on this row.
	press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd
}

// cells are a row's columns, safe and painted. Without a place, the text takes that column too.
type cells struct {
	kind, text, place, standing string
	terse                       string // Stands in for a text that does not fit, if it is not empty.
}

func (c cells) within(width int) string {
	if c.terse != "" && layout.Width(c.text) > width {
		return layout.Truncate(c.terse, width)
	}
	return layout.Truncate(c.text, width)
}

func ruleCells(s *view.Session, rule *rules.Rule, text, standing string) cells {
	place := theme.Muted.Paint(view.ShortPlace(rule.Source, rule.At))
	if s.IsDraft(rule) {
		place = theme.Warn.Paint("what-if")
	}
	return cells{kind: theme.Of(rule.Behavior.Verdict()).Paint(string(rule.Behavior)), text: text, place: place, standing: standing}
}

// matchRow is a rule that matches, whether or not it gets its way.
type matchRow struct {
	gates.Match
	why string // Why it does not, if it does not.
}

func (r matchRow) cells(a *answer) cells {
	var stars []pattern.Span
	for i, c := range r.Rule.Text {
		if c == '*' {
			stars = append(stars, pattern.Span{Start: i, End: i + 1})
		}
	}
	text, standing := theme.Plain, theme.Muted
	switch {
	case r.Rule == a.Rule:
		text, standing = theme.Strong, theme.Of(r.Rule.Behavior.Verdict())
	case !r.Status.Active():
		text, standing, stars = theme.Struck, theme.Warn, nil
	case a.Beaten(r.Match):
		text, stars = theme.Struck, nil
	}
	return ruleCells(a.session, r.Rule, layout.Highlight(r.Rule.Text, stars, text, theme.Wildcard), standing.Paint(a.Standing(r.Match)))
}

func (r matchRow) explain(a *answer) string {
	switch {
	case r.why != "":
		return r.why
	case !r.Status.Active():
		return report.WouldMatch(r.Match)
	}
	text := advice.Reading(a.session.Policy, r.Rule).Text
	var consumed []string
	for _, span := range r.Wildcards() {
		consumed = append(consumed, "“"+r.Subject[span.Start:span.End]+"”")
	}
	// A part of a credential would no longer be known for one.
	if len(consumed) > 0 && !secret.Holds(r.Subject) {
		text += " Here * stands for " + strings.Join(consumed, ", then ") + "."
	}
	return text
}

func (r matchRow) place() (*rules.Source, rules.Position) { return r.Rule.Source, r.Rule.At }
func (r matchRow) identity() view.RuleKey                 { return view.KeyOf(r.Rule) }

func (r matchRow) hints(s *view.Session) []view.Key {
	switch {
	case s.IsDraft(r.Rule):
		return []view.Key{keyTry.As("drop")}
	case r.Status.Hold == rules.SwitchedOff:
		return []view.Key{keyTry.As("switch on")}
	case r.Status.Hold == rules.Untrusted:
		return []view.Key{keyTrust.As("suppose trust"), keyEditor}
	case !r.Status.Active():
		return []view.Key{keyEditor}
	}
	return []view.Key{keyTry, keyEditor}
}

func (r matchRow) press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case !keyTry.Matches(msg):
		return nil
	case r.Status.Hold == rules.SwitchedOff && slices.Contains(s.WhatIf.OffScopes, r.Rule.Source.Scope):
		return view.Send(s.ToggledScope(r.Rule.Source.Scope))
	}
	return view.Send(s.Toggled(r.Rule))
}

// missRow is a rule that nearly matches, or a call that is nearly spelt right.
type missRow struct{ advice.NearMiss }

func (r missRow) cells(a *answer) cells {
	if r.Rule == nil {
		return cells{kind: theme.Warn.Paint("typo"), text: layout.OneLine(r.Why)}
	}
	text := layout.Highlight(r.Rule.Text, []pattern.Span{r.InRule}, theme.Muted, theme.Parting)
	return ruleCells(a.session, r.Rule, text, theme.Warn.Paint("near miss"))
}

func (r missRow) explain(*answer) string {
	if r.Repair == "" || strings.Contains(r.Why, r.Repair) {
		return r.Why
	}
	return r.Why + " " + r.Repair + " would match."
}

func (r missRow) place() (*rules.Source, rules.Position) {
	if r.Rule == nil {
		return nil, rules.Position{}
	}
	return r.Rule.Source, r.Rule.At
}

func (r missRow) identity() view.RuleKey {
	if r.Rule == nil {
		return view.RuleKey{Text: r.Why}
	}
	return view.KeyOf(r.Rule)
}

func (r missRow) hints(*view.Session) []view.Key {
	switch {
	case r.Rule == nil:
		return nil
	case r.Repair == "":
		return []view.Key{keyEditor}
	}
	return []view.Key{keyTry.As("try repaired"), keyEditor}
}

func (r missRow) press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	if !keyTry.Matches(msg) || r.Rule == nil || r.Repair == "" {
		return nil
	}
	return view.Send(s.Trying(rules.Change{Add: []*rules.Rule{s.Policy.Draft(r.Rule.Behavior, r.Repair, r.Rule.Source.Scope)}}))
}

// hookRow is a hook that sees the call.
type hookRow struct{ rules.Hook }

func (r hookRow) cells(a *answer) cells {
	standing := "sees it"
	if said := a.session.Policy.Question().Hook; said != "" {
		standing = "says " + string(said)
	}
	return cells{kind: theme.Unsure.Paint("hook"), text: layout.OneLine(r.Command), place: theme.Muted.Paint(view.ShortPlace(r.Source, r.At)), standing: theme.Muted.Paint(standing)}
}

func (r hookRow) explain(*answer) string {
	return "This " + string(r.Event) + " hook sees the call. gatewalk never runs it, so press h to suppose what it answers."
}

func (r hookRow) place() (*rules.Source, rules.Position)     { return r.Source, r.At }
func (r hookRow) identity() view.RuleKey                     { return view.RuleKey{File: r.At.File, Text: r.Command} }
func (hookRow) hints(*view.Session) []view.Key               { return []view.Key{keyHook, keyEditor} }
func (hookRow) press(*view.Session, tea.KeyPressMsg) tea.Cmd { return nil }

// noteRow lets a caveat be read in full when the window clips it.
type noteRow struct{ caveat }

func (r noteRow) cells(*answer) cells {
	return cells{kind: r.role.Paint(r.kind), text: theme.Muted.Paint(safe.Line(r.text))}
}

func (r noteRow) explain(*answer) string                     { return r.text }
func (noteRow) place() (*rules.Source, rules.Position)       { return nil, rules.Position{} }
func (r noteRow) identity() view.RuleKey                     { return view.RuleKey{Text: r.text} }
func (noteRow) hints(*view.Session) []view.Key               { return nil }
func (noteRow) press(*view.Session, tea.KeyPressMsg) tea.Cmd { return nil }
