package view

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/rules"
	"gatewalk/rules/secret"
	"gatewalk/ui/safe"
	"gatewalk/ui/theme"
)

// OneLine makes a user's text safe, with a sign for each line break.
func OneLine(text string) string { return Escaped(secret.Mask(text)) }

// Escaped is [OneLine] for a part of a text that was masked as a whole.
func Escaped(masked string) string { return safe.Escape(strings.ReplaceAll(masked, "\n", "↵")) }

// Highlight makes a user's text safe and paints it, with some spans, in order, in another role. A
// text that holds a credential gets no highlight, since masking moves what follows.
func Highlight(text string, spans []rules.Span, base, marked theme.Role) string {
	masked := secret.Mask(text)
	if masked != text {
		spans = nil
	}
	return paintSpans(masked, 0, len(masked), spans, base, marked)
}

func paintSpans(masked string, from, to int, spans []rules.Span, base, marked theme.Role) string {
	var painted strings.Builder
	for _, span := range spans {
		if start, end := max(span.Start, from), min(span.End, to); start < end {
			painted.WriteString(base.Paint(Escaped(masked[from:start])))
			painted.WriteString(marked.Paint(Escaped(masked[start:end])))
			from = end
		}
	}
	painted.WriteString(base.Paint(Escaped(masked[from:to])))
	return painted.String()
}

// The functions below lay out text that is already safe, and may be painted.

// Width is the number of cells that a line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Truncate cuts a line to a width, with an ellipsis if anything is lost.
func Truncate(line string, width int) string {
	switch {
	case width <= 0:
		return ""
	case len(line) <= width:
		return line
	}
	return ansi.Truncate(line, width, "…")
}

// TruncateLeft cuts the start of a line, which suits a path.
func TruncateLeft(line string, width int) string {
	over := Width(line) - width
	if over <= 0 {
		return line
	}
	return Truncate(ansi.TruncateLeft(line, over+1, "…"), width)
}

// Fit cuts or pads a line to exactly a width.
func Fit(line string, width int) string {
	used := Width(line)
	if used > width {
		line = Truncate(line, width)
		used = Width(line)
	}
	return line + Spaces(width-used)
}

// Spaces is n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Spread puts one text at each end of a line. The left one gives way.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(left, width-Width(right)-1) + " " + right
}

// Stand-ins at which ansi.Wrap does not break. After a real hyphen it does, which would part a flag
// from its dashes.
const (
	hyphen = "\ue000"
	space  = "\ue001"
)

// unbroken joins the words of each Tool(argument) and `quotation` of at most longest bytes.
func unbroken(text string, longest int) string {
	var joined strings.Builder
	for {
		start := strings.IndexAny(text, "(`")
		if start < 0 {
			return joined.String() + text
		}
		closer := "`"
		if text[start] == '(' {
			closer = ")"
		}
		phrase, _, closed := strings.Cut(text[start+1:min(start+1+longest, len(text))], closer)
		isAside := closer == ")" && (start == 0 || text[start-1] == ' ')
		end := start + 1
		switch {
		case closed && !isAside:
			end += len(phrase) + 1
			joined.WriteString(text[:start] + strings.ReplaceAll(text[start:end], " ", space))
		case closer == "`": // A long quotation, whose closing mark must not be taken to open another.
			end += strings.Index(text[end:], closer) + 1
			fallthrough
		default:
			joined.WriteString(text[:end])
		}
		text = text[end:]
	}
}

// Wrap breaks unpainted text into lines of at most a width, and paints each. A rule or a quoted
// command stays on one line, so that it can be read and copied, unless it takes half of it.
func Wrap(role theme.Role, text string, width int) []string {
	if text == "" {
		return nil
	}
	lines := strings.Split(ansi.Wrap(strings.ReplaceAll(unbroken(text, max(width/2, 0)), "-", hyphen), max(width, 1), ""), "\n")
	for i, line := range lines {
		lines[i] = role.Paint(strings.ReplaceAll(strings.ReplaceAll(line, hyphen, "-"), space, " "))
	}
	return lines
}

// Clip keeps the first n lines, and ends the last with an ellipsis if any are lost.
func Clip(lines []string, n, width int) []string {
	switch {
	case n <= 0:
		return nil
	case len(lines) <= n:
		return lines
	}
	return append(lines[:n-1:n-1], Truncate(lines[n-1]+" …", width))
}

// Fill cuts or pads lines to exactly a height.
func Fill(lines []string, height int) []string {
	filled := make([]string, max(height, 0))
	copy(filled, lines)
	return filled
}

// Indent puts a prefix before each line.
func Indent(prefix string, lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = prefix + line
	}
	return indented
}

// Hang puts a lead before the first line, and indents the others by its width.
func Hang(lead string, lines []string) []string {
	hung := Indent(Spaces(Width(lead)), Fill(lines, max(len(lines), 1)))
	hung[0] = lead + hung[0][Width(lead):]
	return hung
}

// Count spells a number of things: "1 rule", "2 rules".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// Pane is a box with a title. Its content is two cells narrower and two lines shorter than it is.
type Pane struct {
	Title   string
	Note    string // At the right end of the bottom border, such as "3/40".
	Focused bool
}

// Render draws the box around lines, which it cuts or pads.
func (p Pane) Render(lines []string, width, height int) []string {
	if width < 4 || height < 2 {
		return Fill(nil, height)
	}
	border, edge, title := lipgloss.RoundedBorder(), theme.Faint, theme.Muted
	if p.Focused {
		edge, title = theme.Accent, theme.Strong
	}
	label := func(text string) (string, int) {
		if text = Truncate(text, width-6); text == "" {
			return "", width - 3
		}
		return " " + text + " ", width - 5 - Width(text)
	}
	box := make([]string, 0, height)
	text, rest := label(p.Title)
	box = append(box, edge.Paint(border.TopLeft+border.Top)+title.Paint(text)+edge.Paint(strings.Repeat(border.Top, rest)+border.TopRight))
	side := edge.Paint(border.Left)
	for _, line := range Fill(lines, height-2) {
		box = append(box, side+Fit(line, width-2)+side)
	}
	text, rest = label(p.Note)
	return append(box, edge.Paint(border.BottomLeft+strings.Repeat(border.Bottom, rest))+theme.Muted.Paint(text)+edge.Paint(border.Bottom+border.BottomRight))
}

// Beside joins two blocks line by line. The left one's lines must be equally wide, as a pane's are.
func Beside(left, right []string) []string {
	joined := Fill(right, len(left))
	for i, line := range left {
		joined[i] = line + joined[i]
	}
	return joined
}
