package historyview

import (
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// Render implements [view.View].
func (v *View) Render(s *view.Session, width, height int) []string {
	lines := []string{layout.Spread(v.pageNames(), v.state()+" ", width)}
	if v.search.Active() && v.page != mostPrompts {
		lines = append(lines, " "+v.search.Line(width-2))
	}
	footer := layout.Clip(layout.Indent(" ", v.footer(s, width-2)), 2, width)
	room := height - len(lines) - len(footer)
	if v.count() == 0 {
		empty := layout.Indent(" ", layout.Wrap(theme.Plain, v.emptiness(s), width-2))
		return append(append(lines, layout.Fill(append([]string{""}, empty...), room)...), footer...)
	}
	// The list keeps its height, so that nothing jumps as the cursor moves.
	const leastList, leastDetail, mostDetail = 4, 5, 18
	detail := min(room*13/20, mostDetail, room-leastList)
	if detail < leastDetail {
		detail = 0
	}
	row := func(i int) string { return callRow(v.rows[i], i == v.list.Cursor, width-3) }
	if v.page == mostPrompts {
		row = func(i int) string { return groupRow(&v.summary.Groups[i], width-3) }
	}
	lines = append(lines, layout.Fill(layout.Indent(" ", v.list.Render(v.count(), room-detail, row)), room-detail)...)
	if detail > 0 {
		position := theme.Muted.Paint(v.list.Position(v.count()))
		lines = append(lines, " "+layout.Spread(theme.Faint.Paint(strings.Repeat("─", max(width-2-min(layout.Width(position), 1)-layout.Width(position), 0))), position, width-2))
		lines = append(lines, layout.Fill(layout.Indent(" ", layout.Clip(v.detail(s, width-2, detail-1), detail-1, width-2)), detail-1)...)
	}
	return append(lines, footer...)
}

func (v *View) pageNames() string {
	var line strings.Builder
	for p, name := range [pages]string{"All calls", "Refused or asked", "What prompts most"} {
		if page(p) == v.page {
			line.WriteString(" " + theme.Accent.Paint("[") + theme.Strong.Paint(name) + theme.Accent.Paint("]"))
		} else {
			line.WriteString("  " + theme.Muted.Paint(name) + " ")
		}
	}
	return line.String()
}

func (v *View) state() string {
	switch {
	case !v.read.complete:
		return theme.Muted.Paint("reading…")
	case v.live:
		return theme.Good.Paint("●") + theme.Muted.Paint(" live")
	}
	return ""
}

// footer is what holds for the whole page.
func (v *View) footer(s *view.Session, width int) []string {
	if v.page == mostPrompts && v.count() > 0 {
		return append(layout.Wrap(theme.Plain, report.PromptsHeadline(s.Base, *v.summary), width), layout.Wrap(theme.Muted, report.InferredNote(*v.summary), width)...)
	}
	var text string
	if recorded := v.read.recorded; recorded.Calls > 0 {
		text = prose.Count(recorded.Calls, "call") + " recorded."
		if last, set := recorded.LastMode, s.Base.Mode(); last != "" && last != set.Mode {
			text += " The latest was in " + last.Label() + " mode, not " + set.Mode.Label() + "."
		}
	}
	return append(layout.Wrap(theme.Muted, text, width), layout.Wrap(theme.Warn, strings.Join(v.read.skipped, " "), width)...)
}

func (v *View) emptiness(s *view.Session) string {
	switch {
	case len(v.entries()) > 0 && v.page != mostPrompts:
		return "No call in this list matches the search."
	case !v.read.complete:
		return "Reading the transcripts…"
	case len(v.read.lists.all) == 0 && s.Example != "":
		return "This example has no transcripts."
	case len(v.read.lists.all) == 0:
		return "Claude Code has recorded no call in this project yet. Run claude here, and its calls appear as it makes them, each with what became of it."
	case v.page == notableCalls:
		return "No recorded call was refused or prompted."
	case v.summary == nil:
		return "Counting the prompts…"
	}
	return report.PromptsHeadline(s.Base, *v.summary)
}

func callRow(e *entry, selected bool, width int) string {
	const whenWidth, outcomeWidth, roomy = len("Jan 02 15:04"), len("denied by the mode"), 60
	mark, role := report.OutcomeMark(e.Outcome)
	text, words := e.text, role
	if selected {
		text = theme.Strong.Paint(text)
	}
	if e.Outcome == history.Allowed {
		words = theme.Muted
	}
	if width < roomy {
		return layout.Truncate(role.Paint(mark)+" "+text, width)
	}
	var when string
	if !e.Time.IsZero() {
		when = e.Time.Local().Format("Jan _2 15:04")
	}
	right := words.Paint(layout.Fit(report.OutcomeWords(e.Record), outcomeWidth)) + " " + theme.Muted.Paint(layout.Fit(when, whenWidth)) + " "
	return layout.Spread(role.Paint(mark)+" "+text, right, width)
}

func groupRow(group *replay.Group, width int) string {
	count, label := layout.Fit(prose.Count(group.Prompts, "prompt"), len("1,000 prompts")), layout.OneLine(group.Label)
	if group.Rules == nil {
		return layout.Spread(count+label, theme.Muted.Paint("no rule suggested "), width)
	}
	return layout.Truncate(count+theme.Good.Paint("allow ")+label, width)
}

// detail tells of the selected row. Room goes to the story first, then to the call, then to the walk.
func (v *View) detail(s *view.Session, width, height int) []string {
	if group := v.selectedGroup(); group != nil {
		return groupDetail(s.Base, group, width)
	}
	selected := v.selected()
	story := report.RecordLines(selected.Record, width)
	var today *gates.Decision
	switch {
	case v.told.entry == nil || v.told.entry.key() != selected.key() || v.told.entry.Outcome != selected.Outcome:
	case v.told.err != nil:
		story = append(story, report.Labelled("Today", theme.Bad, v.told.err.Error(), width)...)
	default:
		told := *v.told.story
		if today = &told.Today; len(today.Matches) <= 1 { // The headline names the only rule there is.
			today.Reason = report.Why(told.Policy, today)
		}
		if len(told.Lines(width, width)) >= height {
			told.NearMiss = "" // The fix matters more, and Explore shows both.
		}
		story = told.Lines(width, width)
	}
	text := selected.Call.String()
	var marks []layout.Mark
	if today != nil {
		marks = report.Causes(today, text)
	}
	const mostCall = 4
	lines := layout.CallLines(theme.Accent.Paint("❯ "), text, marks, width, min(mostCall, max(height-len(story), 2)))
	lines = append(lines, story...)
	if spare := height - len(lines) - 1; today != nil && spare >= min(len(today.Pieces), 2)+1 {
		lines = append(append(lines, ""), report.WalkLines(today, report.AllSteps, width, spare)...)
	}
	return lines
}

func groupDetail(p *rules.Policy, group *replay.Group, width int) []string {
	lines := report.Labelled("Such as", theme.Plain, report.CallText(group.Example), width)
	if group.Rules == nil {
		return append(lines, report.Labelled("No rule", theme.Plain, group.Obstacle, width)...)
	}
	for _, reading := range group.Readings {
		lines = append(lines, report.Labelled("Means", theme.Plain, reading, width)...)
	}
	saves := prose.Count(group.Prompts, "prompt") + report.InferredShare(group) + ", once added to " + p.Where(group.Rules[0].At) + ". It covers no call that was declined."
	return append(lines, report.Labelled("Saves", theme.Plain, saves, width)...)
}
