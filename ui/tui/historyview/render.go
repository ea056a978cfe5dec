package historyview

import (
	"fmt"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/prose"
	"gatewalk/rules"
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
	const leastList, mostDetail = 5, 12
	detail := min(room*11/20, mostDetail)
	if room-detail < leastList {
		detail = 0
	}
	pane := view.Pane{Title: "Newest first", Focused: !v.search.Typing}
	row := func(i int) string { return callRow(v.rows[i], i == v.list.Cursor, width-4) }
	if v.page == mostPrompts {
		pane.Title = "Prompts, and the rule that removes them"
		row = func(i int) string { return groupRow(&v.summary.Groups[i], width-4) }
	}
	rows := v.list.Render(v.count(), room-detail-2, row)
	pane.Note = v.list.Position(v.count())
	lines = append(lines, pane.Render(rows, width, room-detail)...)
	title, text := v.detail(s, width-4, detail-2)
	lines = append(lines, view.Pane{Title: title}.Render(layout.Indent(" ", layout.Clip(text, detail-2, width-4)), width, detail)...)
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
		if recorded.LastMode != "" {
			text += " Mode last used: " + recorded.LastMode.Label() + "; " + configured(s.Base.Mode()) + "."
		}
	}
	return append(layout.Wrap(theme.Muted, text, width), layout.Wrap(theme.Warn, strings.Join(v.read.skipped, " "), width)...)
}

func configured(mode rules.ModeChoice) string {
	if mode.Scope == "" {
		return "none is configured"
	}
	return "configured: " + mode.Mode.Label()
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
	count, label := fmt.Sprintf("%4d  ", group.Prompts), layout.OneLine(group.Label)
	if group.Rules == nil {
		return layout.Spread(count+label, theme.Muted.Paint("no rule suggested "), width)
	}
	return layout.Spread(count+theme.Good.Paint("allow ")+label, theme.Good.Paint(fmt.Sprintf("saves %d ", group.Prompts)), width)
}

func (v *View) detail(s *view.Session, width, height int) (title string, lines []string) {
	if group := v.selectedGroup(); group != nil {
		return layout.OneLine(group.Label), groupDetail(s.Base, group, width)
	}
	switch selected := v.selected(); {
	case v.told.entry == nil || v.told.entry.key() != selected.key() || v.told.entry.Outcome != selected.Outcome:
		return selected.text, report.RecordLines(selected.Record, width)
	case v.told.err != nil:
		return selected.text, append(report.RecordLines(selected.Record, width), report.Labelled("Today", theme.Bad, v.told.err.Error(), width)...)
	default:
		told := *v.told.story
		if len(told.Lines(width, width)) > height {
			told.NearMiss = "" // The fix matters more, and the walk shows both.
		}
		return selected.text, told.Lines(width, width)
	}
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
