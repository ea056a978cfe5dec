// Package secret finds credentials in rules, calls and settings text, so that they are never shown.
//
// It goes by shape (ghp_…), by name (API_KEY=…, a header, a URL's password), by the words of a command
// whose program is in a table, and by the values that it was told to [Remember].
package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules/pattern"
)

// Placeholder stands where a credential stood. It has no *, which would read as a wildcard.
const Placeholder = "[masked]"

// Find lists what may be a credential in text, in order. No span holds a line break.
func Find(text string) []pattern.Span { return merged(append(inPlace(text), remembered(text)...)) }

// Holds reports whether text may hold a credential.
func Holds(text string) bool { return len(Find(text)) > 0 }

// inPlace lists the credentials that the text itself marks as such.
func inPlace(text string) []pattern.Span { return merged(scanLayers(text, mostLayers)) }

// merged sorts spans, and joins those that overlap.
func merged(spans []pattern.Span) []pattern.Span {
	slices.SortFunc(spans, func(a, b pattern.Span) int { return cmp.Compare(a.Start, b.Start) })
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

// Excerpt masks a text, and then cuts it to a length in bytes. Half a credential would not be recognised.
func Excerpt(text string, most int) string {
	if text = Mask(text); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

func masked(text string, spans []pattern.Span) string {
	if len(spans) == 0 {
		return text
	}
	var shown strings.Builder
	done := 0
	for _, span := range spans {
		shown.WriteString(text[done:span.Start] + Placeholder)
		done = span.End
	}
	return shown.String() + text[done:]
}

var jsonString = pattern.Regexp(`"([^"\\]|\\.)*"`)

// MaskJSON masks the strings of a valid JSON document, whatever escapes they use, and keeps it valid.
func MaskJSON(document string) string {
	var result []byte
	var key string
	done := 0
	for _, at := range jsonString().FindAllStringIndex(document, -1) {
		between, written := document[done:at[0]], document[at[0]:at[1]]
		text := gjson.Parse(written).Str
		shown := Mask(text)
		// What precedes a string is its name: an object's key, or a flag in a list of arguments.
		if sign := strings.TrimSpace(between); sign == ":" && member(key).fits(text) || sign == "," && flag(key).fits(text) {
			shown = Placeholder
		} else if sign == ":" && isHelper(key) {
			shown = masked(shown, printedBy(shown))
		}
		if result = append(result, between...); shown == text {
			result = append(result, written...)
		} else {
			result = gjson.AppendJSONString(result, shown)
		}
		key, done = text, at[1]
	}
	return string(result) + document[done:]
}
