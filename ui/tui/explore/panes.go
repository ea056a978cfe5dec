package explore

import (
	"gatewalk/rules"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// From this width on, the source stands beside the list.
const minSplit = 72

// listWidth is the share of the window that the list takes, and the walk above it.
func listWidth(width int) int { return min(width*5/8, max(width/2, 82)) }

// panes draws the list, the tip if one is given, and the file that the selected row is written in.
func (v *View) panes(s *view.Session, width, height int, t *tip) []string {
	var source *rules.Source
	var at rules.Position
	if row := v.selected(); row != nil {
		source, at = row.place()
	}
	// A narrow window has no room for a file beside a fix, which is a whole sentence, or beside a
	// what-if, which has no line to show.
	_, onFix := v.selected().(fixRow)
	unwritten := onFix || at.File != "" && at.Line == 0
	left := listWidth(width)
	if v.answer.matchesWidth() > left {
		left = max(left, width*11/16) // Long rules take room from the source, which can wrap them.
	}
	if source == nil || source.Text == "" && source.File != "" || width < minSplit || unwritten && width < minSideways {
		left = width
	}
	var lines []string
	if t == nil || len(t.paragraphs) == 0 {
		lines = v.listPane(left, height)
	} else {
		rows := min(max(len(v.answer.rows), 3)+3, height-minTipPane)
		lines = append(v.listPane(left, rows), t.pane(left, height-rows)...)
	}
	if left == width {
		return lines
	}
	return view.Beside(lines, v.source.Render(s.Policy, source, at, width-left, height))
}

// matchesWidth is about how wide the list must be to show its first matches whole.
func (a *answer) matchesWidth() int {
	const frame = 13 // The border, the cursor, the rule's list and the gaps.
	var text, place, standing int
	for _, m := range a.Matches[:min(len(a.Matches), matchesBeforeFixes)] {
		text, place = max(text, len(m.Rule.Text)), max(place, len(view.ShortPlace(m.Rule.Source, m.Rule.At)))
		standing = max(standing, len(a.Standing(m)))
	}
	return frame + text + place + standing
}

func (v *View) listPane(width, height int) []string {
	a := v.answer
	var lines []string
	if len(a.Matches) == 0 && height-2 > len(a.rows) {
		lines = []string{theme.Muted.Paint("  No rule matches.")}
	}
	// The columns fit the rows in sight, so those are fetched first and laid out after.
	var shown []cells
	gutters := v.list.Render(len(a.rows), height-2-len(lines), func(i int) string {
		shown = append(shown, a.rows[i].cells(a))
		return ""
	})
	for i, line := range inColumns(shown, width-5) {
		lines = append(lines, gutters[i]+line)
	}
	pane := view.Pane{Title: "Rules that bear on this call", Note: v.list.Position(len(a.rows)), Focused: v.inList}
	return pane.Render(lines, width, height)
}

// inColumns lays rows out so that their cells line up.
func inColumns(shown []cells, width int) []string {
	const kind, roomy = 6, 56
	room, gap := width-kind, " "
	if room >= roomy {
		gap = "  "
	}
	text, place, standing := 24, 0, 0
	for _, c := range shown {
		if c.place != "" {
			text, place, standing = max(text, layout.Width(c.text)), max(place, layout.Width(c.place)), max(standing, layout.Width(c.standing))
		}
	}
	text = min(text, room-place-standing-2*len(gap))
	lines := make([]string, len(shown))
	for i, c := range shown {
		var line string
		switch {
		case c.place != "":
			line = layout.Fit(c.text, text) + gap + layout.Fit(c.place, place) + gap + c.standing
		case c.standing != "" && room >= roomy:
			line = c.within(room-layout.Width(c.standing)-3) + theme.Faint.Paint(" → ") + c.standing
		default:
			line = c.within(room)
		}
		lines[i] = layout.Fit(c.kind, kind) + line
	}
	return lines
}
