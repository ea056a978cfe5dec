package layout

import (
	"strings"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules/pattern"
	"gatewalk/ui/theme"
)

// OneLine makes a user's text safe, with a sign for each line break.
func OneLine(text string) string { return escaped(secret.Mask(text)) }

// escaped is [OneLine] for a part of a text that was masked as a whole.
func escaped(masked string) string { return safe.Escape(strings.ReplaceAll(masked, "\n", "↵")) }

// Highlight makes a user's text safe and paints it, with some spans, in order, in another role. A
// text that holds a credential gets no highlight, since masking moves what follows.
func Highlight(text string, spans []pattern.Span, base, marked theme.Role) string {
	masked := secret.Mask(text)
	if masked != text {
		spans = nil
	}
	var painted strings.Builder
	from := 0
	for _, span := range spans {
		if start, end := max(span.Start, from), min(span.End, len(masked)); start < end {
			painted.WriteString(base.Paint(escaped(masked[from:start])) + marked.Paint(escaped(masked[start:end])))
			from = end
		}
	}
	return painted.String() + base.Paint(escaped(masked[from:]))
}

// Excerpt is [OneLine], cut to a width. Only what might be in sight is escaped and measured.
func Excerpt(text string, width int) string {
	masked := secret.Mask(text)
	if reach := (max(width, 0) + 1) * maxBytesPerCell; len(masked) > reach {
		masked = strings.ToValidUTF8(masked[:reach], "") + "…"
	}
	return Truncate(escaped(masked), width)
}

// maxBytesPerCell is a generous bound on the text that one cell shows.
const maxBytesPerCell = 8
