package rules

import (
	"cmp"
	"slices"
	"strings"
)

// hits holds, for each behavior, the matching rule in effect that the client would name.
type hits struct{ deny, ask, allow *Rule }

// strictest returns the rule that wins among them, or nil.
func (h hits) strictest() *Rule { return cmp.Or(h.deny, h.ask, h.allow) }

func (h *hits) add(rule *Rule) {
	switch rule.Behavior {
	case DenyRule:
		h.deny = firstNamed(h.deny, rule)
	case AskRule:
		h.ask = firstNamed(h.ask, rule)
	case AllowRule:
		h.allow = firstNamed(h.allow, rule)
	}
}

// find tests the rules of a family against a subject of the current lane. It notes every match
// for the trace, in effect or not, and returns those that count.
func (w *walk) find(f family, subject string, matches func(*Rule) bool) hits {
	var found hits
	w.candidates(f, subject, func(rule *Rule) {
		if matches(rule) && w.noteMatch(rule, subject) {
			found.add(rule)
		}
	})
	return found
}

// noteMatch records that a rule matches the current lane, and reports whether it is in effect.
func (w *walk) noteMatch(rule *Rule, subject string) bool {
	status := w.Status(rule)
	if status.Hold == SetAside && w.tool.kind == reviewedTool {
		status = Status{} // The client lists such a rule as set aside, and obeys it all the same (allowall-auto).
	}
	w.matches = append(w.matches, Match{Rule: rule, Piece: max(len(w.lanes)-1, 0), Subject: subject, Status: status})
	return status.Active()
}

// firstNamed returns whichever of two matching rules the client names. first may be nil.
func firstNamed(first, other *Rule) *Rule {
	if first == nil || compareSearchOrder(other, first) < 0 {
		return other
	}
	return first
}

// lastOfTwins returns which of two rules with the same pattern the client names. It keeps one rule
// for each pattern, so a source that it reads later replaces an earlier one.
func lastOfTwins(a, b *Rule) *Rule {
	if searchRank(b.Source) > searchRank(a.Source) {
		return b
	}
	return a
}

// findKeyed is [walk.find] for rules that the client keeps in a table by their specifier. It looks
// the subject's own spelling up first, and then tries the patterns in order.
func (w *walk) findKeyed(f family, subject string, matches func(*Rule) bool) hits {
	before := len(w.matches)
	found := w.find(f, subject, matches)
	named := func(rule *Rule) *Rule { return keptTwin(firstExact(rule, w.matches[before:]), w.matches[before:]) }
	return hits{named(found.deny), named(found.ask), named(found.allow)}
}

// competes reports whether a match could be named in place of a rule, which may be nil.
func (m Match) competes(rule *Rule) bool {
	return rule != nil && m.Status.Active() && m.Rule.Behavior == rule.Behavior
}

// firstExact returns a matching rule without a star in place of one with a star, if there is one.
func firstExact(rule *Rule, matches []Match) *Rule {
	for _, m := range matches {
		if m.competes(rule) && strings.Contains(rule.Specifier, "*") && !strings.Contains(m.Rule.Specifier, "*") {
			return m.Rule
		}
	}
	return rule
}

// keptTwin returns, of the matching rules with the same specifier as this one, the one that the client keeps.
func keptTwin(rule *Rule, matches []Match) *Rule {
	for _, m := range matches {
		if m.competes(rule) && m.Rule.Specifier == rule.Specifier {
			rule = lastOfTwins(rule, m.Rule)
		}
	}
	return rule
}

// compareSearchOrder orders rules as the client searches them, which is not by precedence: it
// starts with the user's.
func compareSearchOrder(a, b *Rule) int {
	return cmp.Or(
		cmp.Compare(searchRank(a.Source), searchRank(b.Source)),
		cmp.Compare(a.At.File, b.At.File),
		cmp.Compare(a.order, b.order))
}

func searchRank(source *Source) int {
	order := [...]Scope{User, Project, Local, CLI, Managed}
	switch source.Kind {
	case SettingsSource:
		return slices.Index(order[:], source.Scope)
	case FlagsSource:
		return len(order)
	default:
		return len(order) + 1
	}
}
