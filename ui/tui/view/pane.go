package view

import (
	"strings"

	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Pane is a box with a title. Its content is two cells narrower and two lines shorter than it is.
type Pane struct {
	Title   string
	Note    string // At the right end of the bottom border, such as "3/40".
	Focused bool
}

// Render draws the box around lines, which it cuts or pads.
func (p Pane) Render(lines []string, width, height int) []string {
	if width < 4 || height < 2 {
		return layout.Fill(nil, height)
	}
	edge, title := theme.Faint, theme.Muted
	if p.Focused {
		edge, title = theme.Accent, theme.Strong
	}
	label := func(text string) (string, int) {
		if text = layout.Truncate(text, width-6); text == "" {
			return "", width - 3
		}
		return " " + text + " ", width - 5 - layout.Width(text)
	}
	box := make([]string, 0, height)
	text, rest := label(p.Title)
	box = append(box, edge.Paint("╭─")+title.Paint(text)+edge.Paint(strings.Repeat("─", rest)+"╮"))
	side := edge.Paint("│")
	for _, line := range layout.Fill(lines, height-2) {
		box = append(box, side+layout.Fit(line, width-2)+side)
	}
	text, rest = label(p.Note)
	return append(box, edge.Paint("╰"+strings.Repeat("─", rest))+theme.Muted.Paint(text)+edge.Paint("─╯"))
}

// Beside joins two blocks line by line. The left one's lines must be equally wide, as a pane's are.
func Beside(left, right []string) []string {
	joined := layout.Fill(right, len(left))
	for i, line := range left {
		joined[i] = line + joined[i]
	}
	return joined
}
