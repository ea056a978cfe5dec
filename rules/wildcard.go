package rules

import "strings"

// wildcard is a pattern split at its stars, each of which stands for any text.
type wildcard []string

func newWildcard(pattern string) wildcard { return strings.Split(pattern, "*") }

func (w wildcard) matches(subject string) bool { return w.scan(subject, nil) }

// consumed returns what each star stands for in a subject, or nothing if it does not match.
func (w wildcard) consumed(subject string) []Span {
	var spans []Span
	if !w.scan(subject, &spans) {
		return nil
	}
	return spans
}

// scan places each literal at its first occurrence. That never needs to backtrack, so the time is
// linear however many stars there are.
func (w wildcard) scan(subject string, spans *[]Span) bool {
	if len(w) == 1 {
		return subject == w[0]
	}
	first, last := w[0], w[len(w)-1]
	at, end := len(first), len(subject)-len(last)
	if at > end || !strings.HasPrefix(subject, first) || !strings.HasSuffix(subject, last) {
		return false
	}
	note := func(to int) {
		if spans != nil && to > at {
			*spans = append(*spans, Span{at, to})
		}
	}
	for _, literal := range w[1 : len(w)-1] {
		i := strings.Index(subject[at:end], literal)
		if i < 0 {
			return false
		}
		note(at + i)
		at += i + len(literal)
	}
	note(end)
	return true
}

// MatchWildcard reports whether a subject fits a pattern in which each * stands for any text.
func MatchWildcard(pattern, subject string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == subject
	}
	return newWildcard(pattern).matches(subject)
}
