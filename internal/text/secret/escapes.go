package secret

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A settings file is shown as it is written, and JSON writers differ in what they escape: PowerShell
// writes ' as \u0027, and PHP writes / as \/. Such text is scanned a second time, as it would be read.

// hasEscapes reports whether text has an escape that the scanner does not see through.
func hasEscapes(text string) bool {
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at+1 == len(text) {
			return false
		}
		if strings.IndexByte("u/nrt", text[at+1]) >= 0 {
			return true
		}
		text = text[at+2:]
	}
}

// scanUnescaped finds the credentials of the unescaped text, and returns their places in text.
func scanUnescaped(text string) []Span {
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		c, size := unescape(text[i:])
		plain, i = append(plain, c), i+size
	}
	var read, written int
	locate := func(offset int) int {
		for ; read < offset; read++ {
			_, size := unescape(text[written:])
			written += size
		}
		return written
	}
	spans := scan(string(plain))
	for i, span := range spans {
		spans[i] = Span{locate(span.Start), locate(span.End)}
	}
	return spans
}

// unescape reads the first byte of text, or the JSON escape of an ASCII character.
func unescape(text string) (c byte, size int) {
	if text[0] != '\\' || len(text) == 1 {
		return text[0], 1
	}
	if at := strings.IndexByte(`\/nrt`, text[1]); at >= 0 {
		return "\\/\n\r\t"[at], 2
	}
	if text[1] == 'u' && len(text) >= 6 {
		if code, err := strconv.ParseUint(text[2:6], 16, 7); err == nil {
			return byte(code), 6
		}
	}
	return '\\', 1
}

// union joins two lists of spans, and those that overlap.
func union(a, b []Span) []Span {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(x, y Span) int { return cmp.Compare(x.Start, y.Start) })
	var joined []Span
	for _, span := range all {
		if last := len(joined) - 1; last >= 0 && span.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
