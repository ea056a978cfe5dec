// Package pattern reads a rule's pattern as a set: of commands, paths, hosts or tools' names.
package pattern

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

// Span is a range of bytes in a string.
type Span struct{ Start, End int }

// IndexUnescaped finds the first c that no backslash escapes, or returns -1.
func IndexUnescaped(text string, c byte) int {
	if strings.IndexByte(text, '\\') < 0 {
		return strings.IndexByte(text, c)
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case c:
			return i
		}
	}
	return -1
}

// longestLiteral returns the key of a path or host pattern: its longest stretch without a wildcard
// that begins at the start, after a slash or at a dot.
func longestLiteral(pattern string) string {
	if i := strings.IndexAny(pattern, `[\`); i >= 0 {
		pattern = pattern[:i]
	}
	best, start := "", 0
	for i := 0; i <= len(pattern); i++ {
		switch {
		case i == len(pattern) || pattern[i] == '*' || pattern[i] == '?':
			if start >= 0 && i-start > len(best) {
				best = strings.TrimSuffix(pattern[start:i], "/")
			}
			start = -1
		case start < 0 && (pattern[i] == '.' || pattern[i-1] == '/'):
			start = i
		}
	}
	return best
}

func longest(texts []string) string {
	best := ""
	for _, text := range texts {
		if len(text) > len(best) {
			best = text
		}
	}
	return best
}
