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
	gates.Decision
	session *view.Session
	caveats []caveat
	rows    []row

	slowPart
	borrowed bool // The slowPart is still that of an earlier text.
}

// slowPart is the part of an answer that takes many more decisions: the other modes, and the advice.
type slowPart struct {
	modes      []inMode
	misses     []advice.NearMiss
	goal       advice.Goal
	remedies   advice.Remedies
	otherFixes []advice.Fix // For a less likely goal.
}

// inMode is the decision in one of the six modes.
type inMode struct {
	mode     rules.Mode
	disabled bool
	decision *gates.Decision
}

// caveat is a sentence that stands beside the verdict.
type caveat struct {
	kind string
	role theme.Role
	text string
}

// newAnswer decides a call. [answer.complete] or [answer.borrow] must follow.
func newAnswer(s *view.Session, call rules.Call) *answer {
	a := &answer{Decision: gates.Decide(s.Policy, call), session: s}
	a.caveats = a.findCaveats()
	return a
}

// complete works out the answer's own slowPart.
func (a *answer) complete() {
	a.slowPart, a.borrowed = slowPartOf(a.session, &a.Decision), false
	a.rows = a.findRows()
}

// borrow makes do with the slowPart of an earlier answer.
func (a *answer) borrow(earlier *answer) {
	a.slowPart, a.borrowed = earlier.slowPart, true
	a.rows = a.findRows()
}

// goesLike reports whether two walks pass the same gates, with the same results.
func (a *answer) goesLike(other *answer) bool {
	return slices.EqualFunc(a.Trace, other.Trace, func(x, y gates.Step) bool { return x.Gate == y.Gate && x.Verdict == y.Verdict })
}

func slowPartOf(s *view.Session, d *gates.Decision) slowPart {
	p := s.Policy
	o := slowPart{misses: advice.NearMisses(p, d, s.Recorded.Tools...)}
	for _, mode := range rules.Modes() {
		in := inMode{mode: mode, disabled: p.Disables(mode) != "", decision: d}
		if mode != d.Mode && !in.disabled {
			in.decision = new(gates.Decide(p.InMode(mode), d.Call))
		}
		o.modes = append(o.modes, in)
	}
	goals := advice.Goals(d, o.misses)
	o.goal, o.remedies = goals[0], advice.FixesAfter(p, d, goals[0], o.misses)
	for _, goal := range goals[1:] {
		o.otherFixes = append(o.otherFixes, advice.FixesAfter(p, d, goal, o.misses).Fixes...)
	}
	return o
}

func (a *answer) findCaveats() []caveat {
	var caveats []caveat
	s := a.session
	if fault := s.Policy.Refusal(); fault != nil {
		caveats = append(caveats, caveat{"error", theme.Bad, wouldNotStart(s.Policy, fault)})
	}
	if s.WhatIfs() > 0 {
		verdict, _ := gates.Verdict(s.With(rules.Change{}, s.Mode).Policy, a.Call)
		text := "This is a what-if. With the files as they are: " + theme.Mark(verdict) + " " + theme.Word(verdict) + "."
		caveats = append(caveats, caveat{"", theme.Warn, text})
	}
	for _, text := range a.Assumptions {
		caveats = append(caveats, caveat{"note", theme.Warn, text})
	}
	for _, text := range a.Notes {
		caveats = append(caveats, caveat{"note", theme.Muted, text})
	}
	return caveats
}

func wouldNotStart(p *rules.Policy, fault *rules.Fault) string {
	return "The client would not start. " + p.Where(fault.At) + ": " + fault.Message
}

// A list of matches longer than this would hide the fixes, so the rest come after them.
const matchesBeforeFixes = 8

// findRows lists the rules that match, those that nearly do, the hooks, the fixes and the caveats.
func (a *answer) findRows() []row {
	matches := make([]row, len(a.Matches))
	for i, match := range a.Matches {
		r := matchRow{Match: match}
		if j := slices.IndexFunc(a.misses, func(m advice.NearMiss) bool { return m.Rule == match.Rule && m.Matched() }); j >= 0 {
			r.why = a.misses[j].Why
		}
		matches[i] = r
	}
	var others []row
	for _, miss := range a.misses {
		if !miss.Matched() {
			others = append(others, missRow{miss})
		}
	}
	for _, hook := range a.Hooks {
		others = append(others, hookRow{hook})
	}
	for _, fix := range slices.Concat(a.remedies.Fixes, a.otherFixes) {
		others = append(others, fixRow{fix})
	}
	if a.remedies.Obstacle != "" {
		others = append(others, noteRow{caveat{"note", theme.Muted, a.remedies.Obstacle}})
	}
	for _, c := range a.caveats {
		if c.kind != "" {
			others = append(others, noteRow{c})
		}
	}
	for _, text := range report.IgnoredFiles(a.session.Policy, &a.Decision) {
		others = append(others, noteRow{caveat{"note", theme.Warn, text}})
	}
	return slices.Insert(matches, min(len(matches), matchesBeforeFixes), others...)
}
