// Package secret finds credentials in rules, calls and settings text, so that they are never shown.
//
// It goes by shape (ghp_…), by name (API_KEY=…, a header, a URL's password), by the words of a command
// whose program is in a table, and by the values that it was told to [Remember]. It is a single pass
// without regular expressions, because every string of every answer goes through it.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"
)

// Placeholder stands where a credential stood. It has no *, which would read as a wildcard.
const Placeholder = "[masked]"

// Span is the range of bytes that a credential takes up. It never holds a line break.
type Span struct{ Start, End int }

// Find lists the credentials in text, in order.
func Find(text string) []Span { return merged(appendRemembered(marked(text), text)) }

// Holds reports whether text holds a credential.
func Holds(text string) bool { return len(Find(text)) > 0 }

// Reveals is [Holds] for a judgement that must not depend on the call at hand: it knows no remembered value.
func Reveals(text string) bool { return len(inPlace(text)) > 0 }

// inPlace lists the credentials that the text itself marks as such.
func inPlace(text string) []Span { return merged(marked(text)) }

// lastLong is the latest long text that was scanned. One frame masks a pasted script several times.
var lastLong atomic.Pointer[scanned]

type scanned struct {
	text  string
	spans []Span
}

// marked is [inPlace] in any order.
func marked(text string) []Span {
	if len(text) < 4<<10 {
		return scanLayers(text, mostLayers)
	}
	last := lastLong.Load()
	if last == nil || last.text != text {
		last = &scanned{text, scanLayers(text, mostLayers)}
		lastLong.Store(last)
	}
	return slices.Clone(last.spans)
}

// merged sorts spans, and joins those that overlap.
func merged(spans []Span) []Span {
	if len(spans) < 2 {
		return spans
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Mask replaces each credential with [Placeholder]. Line breaks stay, and so do line numbers.
func Mask(text string) string { return masked(text, Find(text)) }

func masked(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var shown strings.Builder
	done := 0
	for _, span := range spans {
		shown.WriteString(text[done:span.Start])
		shown.WriteString(Placeholder)
		done = span.End
	}
	shown.WriteString(text[done:])
	return shown.String()
}

// MaskJSON masks the strings of a valid JSON document, whatever escapes they use, and keeps it valid.
func MaskJSON(document string) string {
	var result []byte
	var key string
	done, keyEnd := 0, 0
	for i := 0; i < len(document); i++ {
		if document[i] != '"' {
			continue
		}
		end := min(closingQuote(document, i+1)+1, len(document))
		text := gjson.Parse(document[i:end]).Str
		shown := Mask(text)
		// What precedes a string is its name: an object's key, or a flag in a list of arguments.
		between := strings.TrimSpace(document[keyEnd:i])
		if between == ":" && member(key).fits(text) || between == "," && flag(key).fits(text) {
			shown = Placeholder
		}
		if shown != text {
			result = gjson.AppendJSONString(append(result, document[done:i]...), shown)
			done = end
		}
		key, keyEnd, i = text, end, end-1
	}
	if done == 0 {
		return document
	}
	return string(result) + document[done:]
}

// closingQuote returns the index of the first unescaped " or line break from i on, or the length.
func closingQuote(text string, i int) int {
	for ; i < len(text) && text[i] != '"' && !isBreak(text[i]); i++ {
		if text[i] == '\\' && i+1 < len(text) && !isBreak(text[i+1]) {
			i++
		}
	}
	return i
}
