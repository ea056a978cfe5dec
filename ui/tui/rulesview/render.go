package rulesview

import (
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// sideBySide is the width from which the details stand beside the list, with the file below them.
const sideBySide = 120

// Render implements [view.View].
func (v *View) Render(s *view.Session, width, height int) []string {
	v.sync(s)
	lines := []string{" " + v.tabs(s, width-2), " " + v.prompt(s, width-2)}
	height -= len(lines)
	if v.page.isText() {
		return append(lines, v.setupPane(s, width, height)...)
	}
	selected := v.selected()
	if width < sideBySide {
		// The details keep their height from row to row, so that the list does not jump.
		below := min(10, height/2)
		return append(append(lines, v.listPane(s, width, height-below)...), v.detailPane(s, selected, width, below)...)
	}
	left := width * 11 / 20
	var file []string
	if selected.source != nil && v.form == nil {
		file = v.source.Render(s.Policy, selected.source, v.positionOf(selected), width-left, height-min(max(height*3/5, 12), 18))
	}
	right := append(v.detailPane(s, selected, width-left, height-len(file)), file...)
	return append(lines, view.Beside(v.listPane(s, left, height), right)...)
}

func (v *View) tabs(s *view.Session, width int) string {
	count := len(s.WhatIf.Add)
	for _, source := range s.Policy.Sources() {
		count += len(source.Rules)
	}
	names := [pages]string{prose.Count(count, "rule"), "… findings", "sources and tools", "what runs"}
	if v.isAbout(s) {
		names[findingsPage] = prose.Count(len(v.found), "finding")
	}
	var line strings.Builder
	for i, name := range names {
		switch {
		case page(i) == v.page:
			line.WriteString(theme.AccentBadge.Paint("[" + name + "]"))
		case page(i) == findingsPage && v.isAbout(s) && len(v.found) > 0:
			line.WriteString(report.SeverityRole(v.found[0].Check.Severity()).Paint(" " + name + " "))
		default:
			line.WriteString(theme.Muted.Paint(" " + name + " "))
		}
		line.WriteByte(' ')
	}
	return layout.Spread(line.String(), view.HintLine([]view.Key{keyNextPage.As("next page")}, width/4), width)
}

// prompt is the line under the tabs: what is being typed or asked, or else a summary.
func (v *View) prompt(s *view.Session, width int) string {
	switch {
	case v.form != nil:
		return v.form.line(width)
	case v.moving != nil:
		return theme.Strong.Paint("Move it to which scope? ") + view.HintLine(v.Hints(), width)
	case v.search.Active():
		return v.search.Line(width)
	case v.page == findingsPage && v.isAbout(s) && len(v.found) > 0:
		return theme.Muted.Paint(report.FindingCounts(v.found) + ", the worst first. gatewalk lint prints the same.")
	}
	return summary(s.Policy)
}

// summary says in one line what else decides calls, besides the rules.
func summary(p *rules.Policy) string {
	offered := 0
	for _, offer := range p.Tools() {
		if offer.Offered() {
			offered++
		}
	}
	mode := p.Mode().Mode.Label() + " mode"
	if p.Mode().Assumed {
		mode += ", assumed"
	}
	text := theme.Muted.Paint(mode + " · " + prose.Count(offered, "tool") + " offered, ")
	switch {
	case !p.Offer("Bash").Offered():
		text += theme.Muted.Paint("not Bash")
	case len(p.Launch().Allowed) > 0 && p.Launch().Tools == nil:
		text += theme.Warn.Paint("Bash too: --allowedTools removes none")
	default:
		text += theme.Muted.Paint("Bash among them")
	}
	return text
}

func (v *View) setupPane(s *view.Session, width, height int) []string {
	if v.setup == nil || v.setupWidth != width {
		v.setup, v.setupWidth = nil, width
		lines := report.Overview.SetupLines
		if v.page == runsPage {
			lines = report.Overview.RunLines
		}
		for _, line := range lines(report.Overview{Policy: s.Policy, Client: s.Recorded.Client}, width-5) {
			v.setup = append(v.setup, layout.Wrap(theme.Plain, line, width-5)...)
			if line == "" {
				v.setup = append(v.setup, "")
			}
		}
	}
	// Here the cursor is the first line in sight, so that each key scrolls.
	top := &v.lists[v.page]
	top.Render(max(len(v.setup)-(height-2), 0)+1, height-2, func(int) string { return "" })
	pane := view.Pane{Focused: true}
	if more := len(v.setup) - top.Cursor - (height - 2); more > 0 {
		pane.Note = "↓ " + prose.Count(more, "more line")
	}
	return pane.Render(layout.Indent(" ", v.setup[min(top.Cursor, len(v.setup)):]), width, height)
}

func (v *View) listPane(s *view.Session, width, height int) []string {
	list := &v.lists[v.page]
	pane := view.Pane{Focused: v.form == nil}
	switch {
	case v.page == findingsPage && !v.isAbout(s):
		return pane.Render([]string{"  Checking the rules…"}, width, height)
	case v.page == findingsPage:
	case v.byScope:
		pane.Title = "By scope, highest precedence first (b: by gate)"
	default:
		pane.Title = "By gate (b: by scope)"
	}
	lines := list.Render(len(v.rows), height-2, func(i int) string {
		switch r := v.rows[i]; {
		case r.heading:
			return headingLine(s.Policy, r, width-5)
		case v.page == findingsPage:
			return findingLine(r, width-5)
		default:
			return ruleLine(s, r, width-5)
		}
	})
	switch {
	case len(v.rows) > 0:
	case v.search.Text() != "":
		lines = []string{"  Nothing holds these words."}
	default:
		lines = []string{"  Lint finds nothing wrong."}
	}
	if len(v.rows) > len(lines) {
		pane.Note = strconv.Itoa(max(entries(v.rows[:list.Cursor+1]), 1)) + "/" + strconv.Itoa(entries(v.rows))
	}
	return pane.Render(lines, width, height)
}

// entries counts the rows that are not headings.
func entries(rows []row) (count int) {
	for i := range rows {
		if !rows[i].heading {
			count++
		}
	}
	return count
}

func headingLine(p *rules.Policy, r row, width int) string {
	count := theme.Muted.Paint(prose.Count(r.count, "rule"))
	if r.source == nil {
		order := map[rules.Behavior]string{rules.DenyRule: "first", rules.AskRule: "next", rules.AllowRule: "last"}
		return layout.Spread(theme.Strong.Paint(strings.ToUpper(string(r.gate)))+theme.Muted.Paint(" is checked "+order[r.gate]), count, width)
	}
	switch status := p.SourceStatus(r.source); {
	case r.source.State == rules.Missing && r.count == 0:
		count = theme.Muted.Paint("missing")
	case !status.Active() && r.source.State != rules.Missing:
		count = theme.Warn.Paint(string(status.Hold))
	}
	return layout.Spread(theme.Strong.Paint(safe.Line(r.source.Label()))+" "+theme.Muted.Paint(safe.Line(p.Where(rules.Position{File: r.source.File}))), count, width)
}

// The widths of the columns after a rule.
const placeWidth, markWidth = 13, 13

func ruleLine(s *view.Session, r row, width int) string {
	role := theme.Plain
	if !s.Policy.Status(r.rule).Active() {
		role = theme.Struck
	}
	mark, markRole := markOf(s, r)
	room := width - 8 - placeWidth - markWidth - 2
	return "  " + theme.Of(r.rule.Behavior.Verdict()).Paint(layout.Fit(string(r.rule.Behavior), 6)) +
		layout.Fit(role.Paint(layout.Truncate(layout.OneLine(r.rule.Text), room)), room) + " " +
		theme.Muted.Paint(layout.Fit(view.ShortPlace(r.source, r.rule.At), placeWidth)) + " " + markRole.Paint(mark)
}

func findingLine(r row, width int) string {
	const checkWidth = 22
	f := r.finding
	text := f.Message
	if f.Rule != nil {
		text = f.Rule.Text
	}
	severity := f.Check.Severity()
	return report.SeverityRole(severity).Paint(layout.Fit(severity.String(), 8)) + layout.Fit(string(f.Check), checkWidth) + " " +
		layout.Fit(layout.OneLine(text), width-8-checkWidth-placeWidth-2) + " " + theme.Muted.Paint(view.ShortPlace(r.source, f.At))
}
