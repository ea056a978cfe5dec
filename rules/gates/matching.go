package gates

import (
	"strings"

	"gatewalk/rules"
)

// hits holds, for each behavior, the matching rule in effect that the client would name.
type hits struct{ deny, ask, allow *rules.Rule }

func (h *hits) add(rule *rules.Rule) {
	switch rule.Behavior {
	case rules.DenyRule:
		h.deny = rules.FirstNamed(h.deny, rule)
	case rules.AskRule:
		h.ask = rules.FirstNamed(h.ask, rule)
	case rules.AllowRule:
		h.allow = rules.FirstNamed(h.allow, rule)
	}
}

// find tests the rules of a family against a subject of the current piece. It notes every match
// for the trace, in effect or not, and returns those that count.
func (w *walk) find(f rules.Family, subject string, matches func(*rules.Rule) bool) hits {
	var found hits
	w.Candidates(f, subject, func(rule *rules.Rule) {
		if matches(rule) && w.noteMatch(rule, subject) {
			found.add(rule)
		}
	})
	return found
}

// noteMatch records that a rule matches the current piece, and reports whether it is in effect.
func (w *walk) noteMatch(rule *rules.Rule, subject string) bool {
	status := w.Status(rule)
	if status.Hold == rules.SetAside && w.kind == rules.ReviewedTool {
		status = rules.Status{} // The client lists such a rule as set aside, and obeys it all the same (allowall-auto).
	}
	w.matches = append(w.matches, Match{Rule: rule, Piece: max(len(w.pieces)-1, 0), Subject: subject, Status: status})
	return status.Active()
}

// findKeyed is [walk.find] for rules that the client keeps in a table by their specifier. It looks
// the subject's own spelling up first, and then tries the patterns in order.
func (w *walk) findKeyed(f rules.Family, subject string, matches func(*rules.Rule) bool) hits {
	before := len(w.matches)
	found := w.find(f, subject, matches)
	named := func(rule *rules.Rule) *rules.Rule {
		return keptTwin(firstExact(rule, w.matches[before:]), w.matches[before:])
	}
	return hits{named(found.deny), named(found.ask), named(found.allow)}
}

// competes reports whether a match could be named in place of a rule, which may be nil.
func (m Match) competes(rule *rules.Rule) bool {
	return rule != nil && m.Status.Active() && m.Rule.Behavior == rule.Behavior
}

// firstExact returns a matching rule without a star in place of one with a star, if there is one.
func firstExact(rule *rules.Rule, matches []Match) *rules.Rule {
	for _, m := range matches {
		if m.competes(rule) && strings.Contains(rule.Specifier, "*") && !strings.Contains(m.Rule.Specifier, "*") {
			return m.Rule
		}
	}
	return rule
}

// keptTwin returns, of the matching rules with the same specifier as this one, the one that the client keeps.
func keptTwin(rule *rules.Rule, matches []Match) *rules.Rule {
	for _, m := range matches {
		if m.competes(rule) && m.Rule.Specifier == rule.Specifier {
			rule = rules.LastOfTwins(rule, m.Rule)
		}
	}
	return rule
}

// fileUnderWholeCall says that the matches from an index on are not those of the current piece alone.
func (w *walk) fileUnderWholeCall(from int) {
	for i := from; i < len(w.matches); i++ {
		w.matches[i].WholeCall = true
	}
}
