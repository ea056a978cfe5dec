package rules

import (
	"cmp"
	"slices"
)

// FirstNamed returns whichever of two matching rules the client names. first may be nil.
func FirstNamed(first, other *Rule) *Rule {
	if first == nil || CompareSearchOrder(other, first) < 0 {
		return other
	}
	return first
}

// LastOfTwins returns which of two rules with the same pattern the client names. It keeps one rule
// for each pattern, so a source that it reads later replaces an earlier one.
func LastOfTwins(a, b *Rule) *Rule {
	if searchRank(b.Source) > searchRank(a.Source) {
		return b
	}
	return a
}

// CompareSearchOrder orders rules as the client searches them, which is not by precedence: it
// starts with the user's.
func CompareSearchOrder(a, b *Rule) int {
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
