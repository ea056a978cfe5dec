package safe

import "strings"

// Markdown is [Line] as Markdown prose, in a paragraph or a table's cell. A backslash before each
// punctuation mark that could start markup, a link or a mention keeps it text.
func Markdown(text string) string {
	var shown strings.Builder
	text = Line(text)
	for i := range len(text) {
		c := text[i]
		switch {
		case c == '@' || c == '#':
			// GitHub finds mentions and references after it has removed backslashes.
			shown.WriteString(`\` + text[i:i+1] + "&#8203;")
			continue
		case strings.IndexByte("\\`*_[]<>|~&$!", c) >= 0,
			c == ':' && strings.HasPrefix(text[i:], "://"),
			c == '.' && strings.HasSuffix(text[:i], "www"),
			strings.IndexByte("-+=.)", c) >= 0 && strings.Trim(text[:min(i, 16)], "0123456789 ") == "":
			shown.WriteByte('\\')
		}
		shown.WriteByte(c)
	}
	return shown.String()
}

// Code is [Line] as a Markdown code span, outside a table.
func Code(text string) string {
	text = Line(text)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

// Cell is [Code] in a table, where a bare | would end the cell even inside a code span.
func Cell(text string) string {
	if strings.Contains(text, `\|`) {
		return Markdown(text) // Renderers disagree on a backslash before an escaped bar in a code span.
	}
	return strings.ReplaceAll(Code(text), "|", `\|`)
}
