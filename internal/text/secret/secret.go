// Package secret finds credentials in rules, calls and settings text, so that they are never shown.
//
// It goes by shape (ghp_…) and by context (API_KEY=…, a header, a URL's password). It is a single
// pass without regular expressions, because every string of every answer goes through it.
package secret

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Placeholder stands where a credential stood. It has no *, which would read as a wildcard.
const Placeholder = "[masked]"

// Span is the range of bytes that a credential takes up. It never holds a line break.
type Span struct{ Start, End int }

// Find lists the credentials in text, in order.
func Find(text string) []Span {
	if hasEscapes(text) {
		return union(scan(text), scanUnescaped(text))
	}
	return scan(text)
}

// Holds reports whether text holds a credential.
func Holds(text string) bool { return len(Find(text)) > 0 }

// Mask replaces each credential with [Placeholder]. Line breaks stay, and so do line numbers.
func Mask(text string) string {
	spans := Find(text)
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, span := range spans {
		masked.WriteString(text[done:span.Start])
		masked.WriteString(Placeholder)
		done = span.End
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// MaskJSON masks the strings of a valid JSON document, whatever escapes they use, and keeps it valid.
func MaskJSON(document string) string {
	var masked []byte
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
			masked = gjson.AppendJSONString(append(masked, document[done:i]...), shown)
			done = end
		}
		key, keyEnd, i = text, end, end-1
	}
	if done == 0 {
		return document
	}
	return string(masked) + document[done:]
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
