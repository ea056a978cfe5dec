package explore

import (
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
)

// answer is all that is worked out for a call, on each keystroke.
type answer struct {
	rules.Decision
	session    *view.Session
	modes      []inMode
	goal       advice.Goal
	remedies   advice.Remedies
	otherFixes []advice.Fix // For a less likely goal.
	caveats    []caveat
	rows       []row
}

// inMode is the decision in one of the six modes.
type inMode struct {
	mode     rules.Mode
	disabled bool
	decision *rules.Decision
}

// caveat is a sentence that stands beside the verdict.
type caveat struct {
	kind string
	role theme.Role
	text string
}

func newAnswer(s *view.Session, call rules.Call) *answer {
	p := s.Policy
	a := &answer{Decision: p.Decide(call), session: s}
	for _, mode := range rules.Modes() {
		in := inMode{mode: mode, disabled: p.Disables(mode) != "", decision: &a.Decision}
		if mode != a.Mode && !in.disabled {
			in.decision = new(p.InMode(mode).Decide(call))
		}
		a.modes = append(a.modes, in)
	}
	misses := advice.NearMisses(p, &a.Decision, s.Recorded.Tools...)
	goals := advice.Goals(&a.Decision, misses)
	a.goal = goals[0]
	a.remedies = advice.FixesAfter(p, &a.Decision, a.goal, misses)
	for _, goal := range goals[1:] {
		a.otherFixes = append(a.otherFixes, advice.FixesAfter(p, &a.Decision, goal, misses).Fixes...)
	}
	a.caveats = a.findCaveats()
	a.rows = a.findRows(misses)
	return a
}

func (a *answer) findCaveats() []caveat {
	var caveats []caveat
	s := a.session
	if fault := s.Policy.Refusal(); fault != nil {
		caveats = append(caveats, caveat{"error", theme.Bad, "The client would not start. " + s.Policy.Where(fault.At) + ": " + fault.Message})
	}
	if s.WhatIfs() > 0 {
		verdict, _ := s.With(rules.Change{}, s.Mode).Policy.Verdict(a.Call)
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

// A list of matches longer than this would hide the fixes, so the rest come after them.
const matchesBeforeFixes = 8

// findRows lists the rules that match, those that nearly do, the hooks, the fixes and the caveats.
func (a *answer) findRows(misses []advice.NearMiss) []row {
	matches := make([]row, len(a.Matches))
	for i, match := range a.Matches {
		r := matchRow{Match: match}
		if j := slices.IndexFunc(misses, func(m advice.NearMiss) bool { return m.Rule == match.Rule && m.Matched() }); j >= 0 {
			r.why = misses[j].Why
		}
		matches[i] = r
	}
	var others []row
	for _, miss := range misses {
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
