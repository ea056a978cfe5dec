package pattern

import (
	"slices"
	"strings"
)

// Set is all the commands, paths, hosts or tools' names that a pattern matches. Its members are in
// their plain spelling: a command has single blanks, and a path is absolute and clean. Only sets of
// one kind can be compared.
type Set struct {
	kind    kind
	matches func(string) bool
	build   func(*automaton) // Most questions never need it.
	only    string           // The member of a set that has no other.
}

// Answer is the result of a question about sets. Yes and No are exact.
type Answer uint8

// The answers.
const (
	NotProven Answer = iota // The patterns are past the limits below.
	No
	Yes
)

// A question about sets can take time that is exponential in the number of stars. One about real
// rules takes a few hundred steps.
const (
	mostNodes = 20_000  // About one for each character of the patterns.
	mostSteps = 100_000 // About a millisecond.
)

// kind says how the members of a set are made of words.
type kind struct {
	separator rune // No word is empty.
	isPath    bool // It starts with the separator, has no . or .., and its case does not count.
}

var (
	commands = kind{separator: ' '}
	paths    = kind{separator: '/', isPath: true}
	hosts    = kind{separator: '.'}
	names    = kind{separator: -1}
)

// Matches reports whether the set has a member.
func (s Set) Matches(member string) bool { return s.matches(member) }

// IsSingle reports whether the pattern spells out its only member.
func (s Set) IsSingle() bool { return s.only != "" }

// Contains says whether the set has every member of another.
func (s Set) Contains(other Set) Answer {
	_, outside := other.Example(s)
	return [...]Answer{NotProven: NotProven, No: Yes, Yes: No}[outside]
}

// Overlaps says whether two sets have a member in common.
func (s Set) Overlaps(other Set) Answer {
	_, found := s.Shared(other)
	return found
}

// Example looks for a member that none of some other sets has.
func (s Set) Example(not ...Set) (string, Answer) { return find([]Set{s}, not) }

// Shared looks for a member of two sets that none of some others has.
func (s Set) Shared(other Set, not ...Set) (string, Answer) { return find([]Set{s, other}, not) }

// After returns the set with some text in front of each member.
func (s Set) After(lead string) Set {
	return Set{
		kind: s.kind,
		matches: func(member string) bool {
			rest, ok := strings.CutPrefix(member, lead)
			return ok && s.matches(rest)
		},
		build: func(a *automaton) { a.lead = lead; s.build(a); a.lead = "" },
	}
}

// free stands for a character of an example that no pattern asks for.
const free = '\x00'

func find(in, not []Set) (string, Answer) {
	fits := func(member string) bool {
		return !slices.ContainsFunc(in, func(s Set) bool { return !s.matches(member) }) &&
			!slices.ContainsFunc(not, func(s Set) bool { return s.matches(member) })
	}
	if i := slices.IndexFunc(in, Set.IsSingle); i >= 0 {
		if fits(in[i].only) {
			return in[i].only, Yes
		}
		return "", No
	}
	a := automata.Get().(*automaton)
	defer automata.Put(a)
	*a = automaton{kind: in[0].kind, wanted: len(in), nodes: a.nodes[:0], queue: a.queue[:0], known: a.known}
	clear(a.known)
	for i, s := range slices.Concat(in, not) {
		a.set = int32(i)
		s.build(a)
	}
	member, outline, found := a.search()
	if found != Yes {
		return "", found
	}
	for _, member := range []string{strings.ReplaceAll(outline, string(free), anyWord), member} {
		if fits(member) {
			return member, Yes
		}
	}
	return "", NotProven // A pattern is not valid UTF-8.
}
