package rulesview

import (
	"slices"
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
		return append(lines, v.textLines(s, width, height)...)
	}
	selected := v.selected()
	if width < sideBySide {
		// The details keep their height from row to row, so that the list does not jump.
		below := min(7, height/2)
		return slices.Concat(lines, v.listLines(s, width, height-below-1), []string{v.divider(s, selected, width)},
			layout.Indent(" ", v.details(s, selected, width-2, below)))
	}
	left := width * 11 / 20
	var file []string
	if selected.source != nil && v.form == nil {
		file = v.source.Render(s.Policy, selected.source, v.positionOf(selected), width-left, height-min(max(height*3/5, 12), 18))
	}
	right := layout.Fill(layout.Indent("  ", v.details(s, selected, width-left-3, height-len(file))), height-len(file))
	list := append(v.listLines(s, left, height-1), v.divider(s, row{}, left))
	return append(lines, view.Beside(list, append(right, file...))...)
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

// prompt is the line under the tabs: what is being typed or asked, or else what the page shows.
func (v *View) prompt(s *view.Session, width int) string {
	var picked string
	if len(v.picked) > 0 {
		picked = theme.Accent.Paint(prose.Count(len(v.picked), "rule") + " selected")
	}
	switch p := s.Policy; {
	case v.form != nil:
		return v.form.line(width)
	case v.moving != nil:
		return theme.Strong.Paint("Move to which settings? ") + view.HintLine(v.Hints(), width)
	case v.search.Active():
		return layout.Spread(v.search.Line(width-layout.Width(picked)-1), picked, width)
	case picked != "":
		return picked
	case v.page == findingsPage && v.isAbout(s) && len(v.found) > 0:
		return theme.Muted.Paint(report.FindingCounts(v.found) + ", the worst first.")
	case v.page != rulesPage:
		return ""
	default:
		text := theme.Muted.Paint("The rules of all your files count together.")
		if len(p.Launch().Allowed) > 0 && p.Launch().Tools == nil && p.Offer("Bash").Offered() {
			text = theme.Warn.Paint("--allowedTools removes no tool: Bash is still offered.")
		}
		return layout.Spread(text, view.HintLine([]view.Key{keyGroup.As(groupingNames[(v.grouping+1)%groupings])}, width/4), width)
	}
}

// divider ends the list. It says where the selected row is written, and how far down the list it is.
func (v *View) divider(s *view.Session, r row, width int) string {
	var place, position string
	if r.source != nil && !r.heading && v.form == nil {
		place = " " + layout.TruncateLeft(safe.Line(s.Policy.Where(v.positionOf(r))), width-20) + " "
	}
	if list := v.lists[v.page]; list.Position(len(v.rows)) != "" {
		position = " " + strconv.Itoa(max(entries(v.rows[:list.Cursor+1]), 1)) + " of " + strconv.Itoa(entries(v.rows)) + " "
	}
	line := func(cells int) string { return theme.Faint.Paint(strings.Repeat("─", max(cells, 0))) }
	return " " + line(2) + theme.Muted.Paint(place) + line(width-6-layout.Width(place+position)) + theme.Muted.Paint(position) + line(2) + " "
}

func (v *View) textLines(s *view.Session, width, height int) []string {
	if v.setup == nil || v.setupWidth != width {
		v.setup, v.setupWidth = nil, width
		lines := report.Overview.SetupLines
		if v.page == runsPage {
			lines = report.Overview.RunLines
		}
		for _, line := range lines(report.Overview{Policy: s.Policy, Client: s.Recorded.Client}, width-2) {
			v.setup = append(v.setup, layout.Wrap(theme.Plain, line, width-2)...)
			if line == "" {
				v.setup = append(v.setup, "")
			}
		}
	}
	top, room := &v.lists[v.page], max(height-1, 0)
	lines := layout.Fill(top.Scroll(v.setup, room), room)
	if more := len(v.setup) - top.Cursor - room; more > 0 {
		lines = append(lines, theme.Muted.Paint("↓ "+prose.Count(more, "more line")))
	}
	return layout.Indent(" ", lines)
}

// listLines draws the rows in sight, each exactly as wide as the list.
func (v *View) listLines(s *view.Session, width, height int) []string {
	room := width - 4
	lines := v.lists[v.page].Render(len(v.rows), height, func(i int) string {
		r := v.rows[i]
		if r.heading {
			return headingLine(s.Policy, r, room)
		}
		lead := "  "
		if v.picked[r.rule] {
			lead = theme.Accent.Paint("● ")
		}
		return lead + v.entryLine(s, r, room-2)
	})
	switch {
	case len(v.rows) > 0:
	case v.page == findingsPage && !v.isAbout(s):
		lines = []string{"Checking the rules…"}
	case v.search.Text() != "":
		lines = []string{"Nothing holds these words."}
	case v.page == findingsPage:
		lines = []string{"Lint finds nothing wrong."}
	default:
		lines = []string{"There are no rules, so the mode decides every call."}
	}
	lines = layout.Fill(lines, height)
	for i, line := range lines {
		lines[i] = layout.Fit(" "+line, width)
	}
	return lines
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
	switch {
	case r.check != "":
		severity := r.check.Severity()
		return layout.Spread(theme.Strong.Paint(r.title), report.SeverityRole(severity).Paint(prose.Count(r.count, severity.String())), width)
	case r.gate != "":
		order := map[rules.Behavior]string{rules.DenyRule: "first", rules.AskRule: "next", rules.AllowRule: "last"}
		return layout.Spread(theme.Strong.Paint(prose.Capital(string(r.gate)))+theme.Muted.Paint(" is checked "+order[r.gate]), count, width)
	case r.source == nil:
		return layout.Spread(theme.Strong.Paint(layout.Excerpt(r.title, width)), count, width)
	}
	if status := p.SourceStatus(r.source); !status.Active() && r.source.State != rules.Missing {
		count = theme.Warn.Paint(string(status.Hold))
	} else if r.count == 0 {
		count = theme.Muted.Paint("no rules")
	}
	return layout.Spread(theme.Strong.Paint(safe.Line(r.source.Label()))+" "+theme.Muted.Paint(safe.Line(p.Where(rules.Position{File: r.source.File}))), count, width)
}

// entryLine draws a rule or a finding. It repeats nothing that its heading says, and the rule has
// all the room that the rest does not need.
func (v *View) entryLine(s *view.Session, r row, width int) string {
	var lead, text, tail string
	if v.page == findingsPage || v.grouping != byFile {
		tail = theme.Muted.Paint(layout.Fit(ownerOf(r.source), len("managed")))
	}
	if r.rule == nil {
		return layout.Spread(layout.Excerpt(r.finding.Message, width), tail, width)
	}
	role := theme.Plain
	if v.page == rulesPage {
		if !s.Policy.Status(r.rule).Active() {
			role = theme.Struck
		}
		if mark, markRole := markOf(s, r); mark != "" && tail != "" {
			tail = markRole.Paint(mark) + "  " + tail
		} else if mark != "" {
			tail = markRole.Paint(mark)
		}
	}
	if v.page == findingsPage || v.grouping != byGate {
		lead = theme.Of(r.rule.Behavior.Verdict()).Paint(layout.Fit(string(r.rule.Behavior), 6))
	}
	text = role.Paint(layout.Excerpt(r.rule.Text, width-layout.Width(lead+tail)-2))
	return layout.Spread(lead+text, tail, width)
}

// ownerOf says in a word where something is written. The divider has the file and the line.
func ownerOf(source *rules.Source) string {
	switch {
	case source == nil, source.Scope == rules.CLI:
		return "flags"
	case source.Kind == rules.SkillSource, source.Kind == rules.AgentSource, source.Kind == rules.PluginSource:
		return string(source.Kind)
	}
	return string(source.Scope)
}
