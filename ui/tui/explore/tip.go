package explore

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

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
	t := tip{title: "To " + string(a.Ways[0].Goal)}
	if i := slices.IndexFunc(a.rows, isMiss); i >= 0 && a.Rule == nil && a.Verdict != rules.Allow {
		t = tip{title: "Near miss", paragraphs: []string{a.prose(a.rows[i].explain(a))}}
	}
	if a.Ways[0].Obstacle != "" {
		t.paragraphs = append(t.paragraphs, a.prose(a.Ways[0].Obstacle))
	}
	for _, fix := range a.Ways[0].Fixes {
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
