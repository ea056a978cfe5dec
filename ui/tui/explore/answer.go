package explore

import (
	"slices"

	"gatewalk/internal/history/replay"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/gates"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// answer is all that is worked out for a call. It never changes once it is shown.
type answer struct {
	*advice.Explanation
	session *view.Session
	content content
	// unchanged is the verdict with the files as they are. It is empty without a what-if.
	unchanged rules.Verdict

	advised     bool   // If not, the advice is missing or that of an earlier text.
	differs     string // Why a recorded call went another way than it would today.
	alsoChanged string // Another call that the what-if changes.
}

// newAnswer decides a call, and leaves the advice for later.
func newAnswer(s *view.Session, what content) *answer {
	a := &answer{Explanation: advice.Explain(what.under(s), what.call), session: s, content: what}
	if what.record != nil {
		a.Decision = a.Having(a.Policy, replay.Stopped(a.Policy, what.call, what.record))
	}
	if s.WhatIf.Size() > 0 {
		a.unchanged, _ = gates.Verdict(what.under(s.With(rules.Change{}, s.Mode)), what.call)
	}
	return a
}

// withAdvice returns the answer with its own advice. That may take long, and read the disk.
func (a answer) withAdvice() *answer {
	s := a.session
	a.Explanation, a.advised = a.Advised(replay.RecentOf(slices.Values(s.Recorded.Latest), s.Recorded.Tools...)), true
	a.alsoChanged = a.otherChange()
	if record := a.content.record; record != nil {
		if r, err := s.Replayer().Replay(*record); err == nil {
			a.differs = r.Difference().Why
		}
	}
	return &a
}

// otherChange names a call that the what-if changes, other than this one and its pieces, or is empty.
func (a answer) otherChange() string {
	s := a.session
	if s.WhatIf.Size() == 0 {
		return ""
	}
	own := []rules.Call{a.Call}
	for _, piece := range a.Pieces {
		own = append(own, rules.Call{Tool: a.Call.Tool, Argument: piece.Text})
	}
	others := compare.WhatIf(a.content.under(s.With(rules.Change{}, s.Mode)), s.WhatIf, own...)
	if changes := slices.Concat(others.Looser, others.Tighter); len(changes) > 0 {
		return "It also changes " + report.Changed(changes[0]) + "."
	}
	return ""
}

// goesLike reports whether two walks pass the same gates, with the same results.
func (a *answer) goesLike(other *answer) bool {
	isAlike := func(x, y gates.Step) bool { return x.Gate == y.Gate && x.Verdict == y.Verdict }
	return slices.EqualFunc(a.Trace, other.Trace, isAlike)
}

// group is rows under one label.
type group struct {
	part  part
	label string
	rows  []row
}

// ruleRows lists the headline's rule, and the other rules and hooks. Rules that got their way are in
// the walk, so they are listed only to be selected.
func (a *answer) ruleRows(selecting bool) (winner, others []row) {
	var quiet []row
	wins := report.Winner(&a.Decision)
	for _, match := range a.Matches {
		r := matchRow{match}
		allowsAPiece := a.Verdict == rules.Allow && wins == nil && a.Pieces[match.Piece].Rule == match.Rule
		switch {
		case match.Rule == wins:
			winner = []row{r}
		case a.Beaten(match):
			others = append(others, r)
		case selecting || allowsAPiece:
			quiet = append(quiet, r)
		}
	}
	for _, miss := range a.Unmatched() {
		if miss.Rule != nil {
			others = append(others, missRow{miss})
		}
	}
	if selecting || a.Policy.Question().Hook != "" { // Or else a note tells of those that matter.
		for _, hook := range a.Hooks {
			others = append(others, hookRow{Hook: hook})
		}
	}
	return winner, append(others, quiet...)
}

// groups lists the rows, in the order of the screen. The first group is the headline's rule, which
// is drawn there, and the last is the modes.
func (a *answer) groups(selecting bool) []group {
	var notes, modes []row
	for _, miss := range a.Unmatched() {
		if miss.Rule == nil { // The call itself is misspelt.
			notes = append(notes, noteRow{text: miss.Why, role: theme.Warn})
		}
	}
	winner, others := a.ruleRows(selecting)
	groups := []group{{verdictPart, "", winner}, {rulesPart, "Rules", others}}
	for i, way := range a.Ways {
		if way.Aside && !selecting {
			continue
		}
		// An allowed call may be just what the user wants, and then needs no fix.
		if a.Verdict == rules.Allow && way.Goal == fixes.Stop && !selecting {
			way.Fixes = way.Fixes[:min(len(way.Fixes), 1)]
		}
		groups = append(groups, wayGroup(way, []part{fixesPart, otherFixesPart}[min(i, 1)]))
	}
	for _, caveat := range report.Caveats(a.Explanation) {
		if caveat.Kind >= advice.FileIgnored { // It has no bearing on this verdict.
			caveat.Role = theme.Muted
		}
		notes = append(notes, noteRow{text: caveat.Sentence, role: caveat.Role})
	}
	if len(a.Modes) > 0 {
		modes = []row{modesRow{}}
	}
	return append(groups, group{notesPart, "Note", notes}, group{modesPart, "Modes", modes})
}

func wayGroup(way advice.Way, part part) group {
	g := group{part: part, label: "Fixes"}
	if way.Goal == fixes.Stop {
		g.label = "Stop"
	} else if part == otherFixesPart && way.Goal == fixes.Unblock {
		g.label = "Sandbox"
	}
	for i, fix := range way.Fixes {
		g.rows = append(g.rows, fixRow{fix, i + 1, way.Goal})
	}
	if way.Obstacle != "" {
		role := theme.Muted
		if len(way.Fixes) == 0 {
			role = theme.Plain
		}
		g.rows = append(g.rows, noteRow{text: way.Obstacle, role: role})
	}
	return g
}

// rows lists all that can be selected.
func (a *answer) rows() []row {
	var rows []row
	for _, g := range a.groups(true) {
		rows = append(rows, g.rows...)
	}
	return rows
}
