package secret

import (
	"slices"
	"strings"
	"sync/atomic"

	"gatewalk/rules/shell"
)

// A credential is known by its place, and an answer takes it out of that place: into a piece with its
// variables filled in, a quoted word, a proposed rule. So the values of the latest calls, and of the
// command line, are remembered, and found in any text. This is state of the process because then no
// sentence, screen or error has to be told, and none can be missed.

// memory is the latest few values, newest first. Reading it takes no lock.
type memory struct{ values atomic.Pointer[[]string] }

var ofCalls, ofFlags memory

const (
	mostValues    = 32
	shortestValue = 3
)

func (m *memory) load() []string {
	if values := m.values.Load(); values != nil {
		return *values
	}
	return nil
}

// update adds values, and drops the older ones that are stale.
func (m *memory) update(fresh []string, stale func(value string) bool) {
	for len(fresh) > 0 || slices.ContainsFunc(m.load(), stale) {
		last, values := m.values.Load(), slices.Clone(fresh)
		for _, value := range m.load() {
			if !stale(value) && !slices.Contains(fresh, value) {
				values = append(values, value)
			}
		}
		if m.values.CompareAndSwap(last, new(values[:min(len(values), mostValues)])) {
			return
		}
	}
}

// Remember has the credentials of a call found wherever they appear. Whoever words an answer calls it first.
//
// A password such as postgres or test is also a word. That is remembered only if it moves within the
// call, and until a call shows it as a word or brings other credentials.
func Remember(call string) {
	values := valuesIn(call)
	holds := len(values) > 0
	values = slices.DeleteFunc(values, func(value string) bool { return !isDistinct(value) && (shows(call, value) || !moves(call, value)) })
	ofCalls.update(values, func(value string) bool { return !isDistinct(value) && (holds || shows(call, value)) })
}

// Forget drops the values of all calls, for answers that must not depend on earlier ones.
func Forget() { ofCalls.values.Store(nil) }

// moves reports whether a piece of a call would show a value, on its own and with its variables filled in.
func moves(call, value string) bool {
	return slices.ContainsFunc(shell.Parse(call, "").Commands, func(c shell.Command) bool {
		return shows(c.Text, value) || slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return shows(r.Target.Text, value) })
	})
}

// RememberFlags has the credentials of a command line found in the parts that it is split into, such as
// the rules of an --allowedTools value that lacks its quotes.
func RememberFlags(args, parts []string) {
	if len(args) == 0 {
		return
	}
	var torn []string
	for _, value := range valuesIn(strings.Join(args, " ")) {
		for _, part := range parts {
			if shows(part, value) {
				torn = append(torn, value)
			} else if part = strings.Trim(part, "-()'\""); len(part) > shortestValue && strings.Contains(value, part) {
				torn = append(torn, value, part)
			}
		}
	}
	ofFlags.update(slices.Compact(torn), func(string) bool { return false })
}

// valuesIn lists the credentials of a text, as they are written and as a shell may respell them.
func valuesIn(text string) []string {
	var values []string
	for _, span := range inPlace(text) {
		written := text[span.Start:span.End]
		parts := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(`\'"`, r) })
		for _, value := range append(parts, written, strings.Join(parts, "")) {
			if len(value) >= shortestValue && len(values) < mostValues && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// isDistinct reports whether a value is unlikely to appear by chance.
func isDistinct(value string) bool { return len(value) >= 12 || ifNotWord.fits(value) }

// shows reports whether a text has a value in a place that does not give it away as a credential.
func shows(text, value string) bool {
	return strings.Contains(text, value) && len(appendPlaces(nil, masked(text, inPlace(text)), value)) > 0
}

// appendRemembered adds the places of the remembered values.
func appendRemembered(spans []Span, text string) []Span {
	for _, values := range [...][]string{ofCalls.load(), ofFlags.load()} {
		for _, value := range values {
			spans = appendPlaces(spans, text, value)
		}
	}
	return spans
}

// appendPlaces adds the places of a value. One that could be part of a word must stand alone, or
// after a short flag.
func appendPlaces(spans []Span, text, value string) []Span {
	s := scanner{text: text}
	for end := 0; ; {
		at := strings.Index(text[end:], value)
		if at < 0 {
			return spans
		}
		start := end + at
		end = start + len(value)
		alone := (!isAlnum(s.at(start-1)) || s.at(start-2) == '-') && !isAlnum(s.at(end))
		if (alone || isDistinct(value)) && !strings.HasPrefix(text[max(start-1, 0):], Placeholder) {
			spans = append(spans, Span{start, end})
		}
	}
}
