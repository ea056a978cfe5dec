package gates

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gatewalk/rules"
)

// longPiece is the length past which a reason numbers a piece instead of quoting it.
const longPiece = 40

// winner returns the rule that decided the lane, if one did.
func (l *lane) winner() *rules.Rule {
	if l.finish.verdict == rules.Allow || l.finish.verdict == rules.Classifier {
		return nil
	}
	return l.rule
}

// deciding returns the lane that the verdict comes from: the strictest, and among equals the one
// with the firmest reason.
func (w *walk) deciding() *lane {
	firmness := func(l *lane) int {
		switch {
		case l.rule != nil && l.rule.Specifier != "":
			return 3
		case l.rule != nil:
			return 2
		case l.gate == SafetyGate:
			return 1
		}
		return 0
	}
	return slices.MinFunc(w.lanes, func(a, b *lane) int {
		return cmp.Or(
			cmp.Compare(a.outcome().verdict.Looseness(), b.outcome().verdict.Looseness()),
			cmp.Compare(a.verdict.Looseness(), b.verdict.Looseness()),
			cmp.Compare(firmness(b), firmness(a)))
	})
}

// decision writes up the finished walk.
func (w *walk) decision() Decision {
	deciding := w.deciding()
	d := Decision{
		Call: w.call, Mode: w.Mode().Mode, Verdict: deciding.outcome().verdict, Rule: deciding.winner(),
		Cause: deciding.cause, Finish: deciding.finish.cause, Deciding: deciding.index,
		Pieces: make([]Piece, len(w.lanes)), Trace: make([]Step, 0, 4*len(w.lanes)+1),
		Hooks: w.seenBy, Notes: w.notes,
	}
	for i, l := range w.lanes {
		d.Pieces[i] = Piece{Text: l.text, Path: l.path, Verdict: l.outcome().verdict, Cause: l.cause, Rule: l.winner()}
		d.Trace = w.appendSteps(d.Trace, l)
	}
	d.Matches = w.rankedMatches(&d)
	d.Reason = w.reason(deciding, &d)
	return d
}

// appendSteps adds a lane's steps: a pass at each gate before the one that stopped it.
func (w *walk) appendSteps(steps []Step, l *lane) []Step {
	for _, gate := range Gates() {
		for _, remark := range l.remarks {
			if remark.Gate == gate {
				steps = append(steps, remark)
			}
		}
		if gate == l.gate {
			break
		}
		if gate == DenyGate || gate == AskGate || gate == AllowGate {
			steps = append(steps, Step{Piece: l.index, Gate: gate, Text: w.passing(l, gate)})
		}
	}
	stop := Step{Piece: l.index, Gate: l.gate, Verdict: l.verdict, Rule: l.rule, Text: l.why}
	switch finish := l.finish; {
	case finish.verdict == "":
	case l.gate == ModeGate:
		stop.Verdict, stop.Text = finish.verdict, l.why+" "+finish.why
	default:
		steps = append(steps, stop)
		stop = Step{Piece: l.index, Gate: ModeGate, Verdict: finish.verdict, Text: finish.why}
	}
	return append(steps, stop)
}

// passing says why a lane passes a gate of rules.
func (w *walk) passing(l *lane, gate Gate) string {
	var held string
	for _, m := range w.matches {
		switch {
		case m.Piece != l.index || GateOf(m.Rule.Behavior) != gate:
		case m.Status.Active():
			return m.Rule.Text + " matches, but does not settle it."
		case held == "":
			held = m.Rule.Text + " would match, but " + m.Status.Why + "."
		}
	}
	switch {
	case held != "":
		return held
	case gate == DenyGate:
		return "No deny rule matches."
	case gate == AskGate:
		return "No ask rule matches."
	}
	return "No allow rule matches."
}

// rankedMatches lists each matching rule once: the winner, the others in effect by gate, the rest.
func (w *walk) rankedMatches(d *Decision) []Match {
	if len(w.matches) < 2 {
		return w.matches
	}
	rank := func(m Match) int {
		switch {
		case m.Rule == d.Rule:
			return -1
		case !m.Status.Active():
			return 4 + m.Rule.Behavior.Verdict().Looseness()
		}
		return m.Rule.Behavior.Verdict().Looseness()
	}
	elsewhere := func(m Match) int { return min(max(m.Piece-d.Deciding, d.Deciding-m.Piece), 1) }
	matches := slices.Clone(w.matches)
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), rules.CompareSearchOrder(a.Rule, b.Rule), cmp.Compare(elsewhere(a), elsewhere(b)))
	})
	matches = slices.CompactFunc(matches, func(a, b Match) bool { return a.Rule == b.Rule })
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(elsewhere(a), elsewhere(b)))
	})
	return matches
}

// reason sums the decision up for someone who reads nothing else.
func (w *walk) reason(l *lane, d *Decision) string {
	reason := l.why
	if l.rule != nil && l.rule.Behavior != rules.AllowRule && l.verdict != rules.Hidden {
		reason += precedenceLesson(l, d)
	}
	if l.cause == NoRule {
		reason += heldBack(l, d)
	}
	if l.overruled != "" && l.verdict != rules.Allow {
		reason += " " + l.overruled
	}
	if l.finish.verdict != "" {
		reason += " " + l.finish.why
	}
	switch {
	case len(w.lanes) == 1:
		return reason
	case d.Verdict == rules.Allow:
		return "Every piece is approved on its own."
	case len(l.text) > longPiece || strings.Contains(l.text, "\n"):
		return "Piece " + strconv.Itoa(l.index+1) + " decides for the whole line. " + reason
	}
	return "`" + l.text + "` decides for the whole line. " + reason
}

// precedenceLesson points out an allow rule that a stricter rule beat, which surprises people most.
func precedenceLesson(l *lane, d *Decision) string {
	for _, m := range d.Matches {
		if m.Piece == l.index && m.Rule.Behavior == rules.AllowRule && m.Status.Active() {
			if l.rule.Behavior == rules.DenyRule {
				return " Deny is checked first, so the allow rule " + m.Rule.Text + " cannot override it."
			}
			return " Ask is checked before allow, so " + m.Rule.Text + " cannot override it."
		}
	}
	return ""
}

// heldBack points out an allow rule that matches and is out of effect, since that is then the real cause.
func heldBack(l *lane, d *Decision) string {
	for _, m := range d.Matches {
		if m.Piece == l.index && m.Rule.Behavior == rules.AllowRule && !m.Status.Active() && m.Status.Hold != rules.InsideOnly {
			return " " + m.Rule.Text + " would allow it, but " + m.Status.Why + "."
		}
	}
	return ""
}
