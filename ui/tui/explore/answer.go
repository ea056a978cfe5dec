package explore

import (
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// answer is all that is worked out for a call.
type answer struct {
	*advice.Explanation
	session  *view.Session
	caveats  []caveat
	rows     []row
	borrowed bool // The advice is still that of an earlier text.
}

// caveat is a sentence that stands beside the verdict.
type caveat struct {
	kind string
	role theme.Role
	text string
}

// newAnswer decides a call. [answer.complete] or [answer.borrow] must follow.
func newAnswer(s *view.Session, call rules.Call) *answer {
	a := &answer{Explanation: advice.Explain(s.Policy, call), session: s}
	a.caveats = a.findCaveats()
	return a
}

// complete works out the answer's own advice.
func (a *answer) complete() {
	a.Explanation, a.borrowed = a.Advised(advice.Recent{Tools: a.session.Recorded.Tools}), false
	a.rows = a.findRows()
}

// borrow makes do with the advice of an earlier answer.
func (a *answer) borrow(earlier *answer) {
	a.Advice, a.borrowed = earlier.Advice, true
	a.rows = a.findRows()
}

// goesLike reports whether two walks pass the same gates, with the same results.
func (a *answer) goesLike(other *answer) bool {
	return slices.EqualFunc(a.Trace, other.Trace, func(x, y gates.Step) bool { return x.Gate == y.Gate && x.Verdict == y.Verdict })
}

func (a *answer) findCaveats() []caveat {
	var caveats []caveat
	s := a.session
	if s.WhatIfs() > 0 {
		verdict, _ := gates.Verdict(s.With(rules.Change{}, s.Mode).Policy, a.Call)
		text := "This is a what-if. With the files as they are: " + theme.Mark(verdict) + " " + theme.Word(verdict) + "."
		caveats = append(caveats, caveat{"", theme.Warn, text})
	}
	for _, c := range a.Caveats {
		if _, text, role := report.Caveat(a.Explanation, c); c.Kind != advice.FileIgnored {
			caveats = append(caveats, caveat{"note", role, text})
		}
	}
	return caveats
}

// A list of matches longer than this would hide the fixes, so the rest come after them.
const matchesBeforeFixes = 8

// findRows lists the rules that match, those that nearly do, the hooks, the fixes and the caveats.
func (a *answer) findRows() []row {
	matches := make([]row, len(a.Matches))
	for i, match := range a.Matches {
		r := matchRow{Match: match}
		if j := slices.IndexFunc(a.Misses, func(m advice.NearMiss) bool { return m.Rule == match.Rule && m.Matched() }); j >= 0 {
			r.why = a.Misses[j].Why
		}
		matches[i] = r
	}
	var others []row
	for _, miss := range a.Misses {
		if !miss.Matched() {
			others = append(others, missRow{miss})
		}
	}
	for _, hook := range a.Hooks {
		others = append(others, hookRow{hook})
	}
	for _, way := range a.Ways {
		for _, fix := range way.Fixes {
			others = append(others, fixRow{fix})
		}
	}
	if obstacle := a.Ways[0].Obstacle; obstacle != "" {
		others = append(others, noteRow{caveat{"note", theme.Muted, obstacle}})
	}
	for _, c := range a.caveats {
		if c.kind != "" {
			others = append(others, noteRow{c})
		}
	}
	for _, c := range a.Caveats {
		if _, text, role := report.Caveat(a.Explanation, c); c.Kind == advice.FileIgnored {
			others = append(others, noteRow{caveat{"note", role, text}})
		}
	}
	return slices.Insert(matches, min(len(matches), matchesBeforeFixes), others...)
}
