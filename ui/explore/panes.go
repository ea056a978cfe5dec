package explore

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
)

// From this width on, the source stands beside the list.
const minSplit = 72

// listWidth is the share of the window that the list takes, and the walk above it.
func listWidth(width int) int { return min(width*5/8, max(width/2, 82)) }

// tip is what stands under the list: safe paragraphs, of which a small window shows the first.
type tip struct {
	title      string
	paragraphs []string
	onRow      bool // It is about the selected row, and so needs no title where room is short.
}

// tip explains the selected row or, while the user types, gives the best advice.
func (v *View) tip() tip {
	a := v.answer
	if row := v.selected(); row != nil && v.inList {
		return tip{"About the selected line", []string{a.prose(row.explain(a))}, true}
	}
	t := tip{title: "To " + string(a.goal)}
	if i := slices.IndexFunc(a.rows, isMiss); i >= 0 && a.Rule == nil && a.Verdict != rules.Allow {
		t = tip{title: "Near miss", paragraphs: []string{a.prose(a.rows[i].explain(a))}}
	}
	if a.remedies.Obstacle != "" {
		t.paragraphs = append(t.paragraphs, a.prose(a.remedies.Obstacle))
	}
	for _, fix := range a.remedies.Fixes {
		brief, _ := fixRow{fix}.summaries(a.session.Policy)
		t.paragraphs = append(t.paragraphs, a.prose(brief+" "+fix.Effect))
	}
	return t
}

func isMiss(r row) bool {
	_, ok := r.(missRow)
	return ok
}

func (t tip) inline(width int) []string {
	switch {
	case len(t.paragraphs) == 0:
		return nil
	case t.onRow:
		return layout.Wrap(theme.Plain, t.paragraphs[0], width)
	}
	lines := layout.Wrap(theme.Plain, t.title+": "+t.paragraphs[0], width)
	if rest, ok := strings.CutPrefix(lines[0], t.title+":"); ok {
		lines[0] = theme.Accent.Paint(t.title+":") + rest
	}
	return lines
}

func (t tip) pane(width, height int) []string {
	var lines []string
	for i, paragraph := range t.paragraphs {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, layout.Wrap(theme.Plain, paragraph, width-6)...)
	}
	return view.Pane{Title: t.title}.Render(layout.Indent(margin, layout.Clip(lines, height-2, width-6)), width, height)
}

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
	const kind, roomy = 6, 56
	room, gap := width-5-kind, " "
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
		lines = append(lines, gutters[i]+layout.Fit(c.kind, kind)+line)
	}
	pane := view.Pane{Title: "Rules that bear on this call", Note: v.list.Position(len(a.rows)), Focused: v.inList}
	return pane.Render(lines, width, height)
}
