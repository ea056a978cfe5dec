package explore

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

const modesPaneHeight = 8

// modeOrigin says where the configured mode comes from, and what the logs say was last used.
// Where room is short, it keeps whichever is news.
func modeOrigin(s *view.Session, room int) string {
	choice := s.Base.Mode()
	origin := "from " + choice.Origin
	switch {
	case choice.Assumed:
		origin = "assumed, none set"
	case choice.At.File != "":
		origin = "from " + view.ShortPlace(&rules.Source{Scope: choice.Scope}, choice.At)
	case s.Query.Question.Mode != "":
		origin = "from --mode"
	case choice.Scope == "":
		origin = "by default"
	}
	origin = choice.Mode.Label() + " " + origin
	last := s.Recorded.LastMode
	switch used := " · last used: " + last.Label(); {
	case last == "":
	case layout.Width(origin+used) <= room:
		origin += used
	case last != choice.Mode:
		origin = choice.Mode.Label() + used
	}
	return layout.Truncate(layout.OneLine(origin), room)
}

type inMode advice.InMode

// modes lists all six modes.
func (a *answer) modes() []inMode {
	var all []inMode
	for _, in := range slices.Insert(slices.Clone(a.Modes), slices.Index(rules.Modes(), a.Mode), advice.InMode{Mode: a.Mode, Verdict: a.Verdict}) {
		all = append(all, inMode(in))
	}
	return all
}

func (in inMode) verdict() string {
	if in.Verdict == "" {
		return theme.Muted.Paint("– disabled")
	}
	return theme.Verdict(in.Verdict)
}

// modesBand shows the six modes side by side under a rule or, if they all agree, says so in it.
func (a *answer) modesBand(width int) []string {
	rule := func(title string) string {
		title = theme.Faint.Paint("─ ") + title + " "
		origin := " " + theme.Muted.Paint(modeOrigin(a.session, width-layout.Width(title)-4)) + theme.Faint.Paint(" ─")
		return title + theme.Faint.Paint(strings.Repeat("─", max(width-layout.Width(title+origin), 1))) + origin
	}
	if !slices.ContainsFunc(a.modes(), func(in inMode) bool { return in.Verdict != a.Verdict }) {
		return []string{rule(theme.Verdict(a.Verdict) + " in all six modes")}
	}

	spare := width - 1
	for _, in := range a.modes() {
		spare -= columnWidth(in.Mode)
	}
	top, bottom := " ", " "
	for _, in := range a.modes() {
		column := columnWidth(in.Mode) + min(spare/len(a.modes()), 6)
		if spare < 0 {
			column = (width - 1) / len(a.modes())
		}
		name := " " + theme.Muted.Paint(in.Mode.Label())
		if in.Mode == a.Mode {
			name = theme.Accent.Paint(theme.Selected) + theme.Strong.Paint(in.Mode.Label())
		}
		top += layout.Fit(name, column)
		bottom += layout.Fit(" "+in.verdict(), column)
	}
	return []string{rule("In each mode"), top, bottom}
}

// columnWidth is the least room for a mode's name and any verdict that it can give.
func columnWidth(mode rules.Mode) int {
	switch mode {
	case rules.Manual, rules.DontAsk:
		return 11
	case rules.Bypass:
		return 18
	default:
		return 13
	}
}

// modesPane shows the six modes one below the other, each with what decides.
func (a *answer) modesPane(width int) []string {
	lines := make([]string, len(a.modes()))
	for i, in := range a.modes() {
		name := theme.Muted
		if in.Mode == a.Mode {
			name = theme.Strong
		}
		lines[i] = view.Gutter(in.Mode == a.Mode) + layout.Fit(name.Paint(in.Mode.Label()), 18) + layout.Fit(in.verdict(), 13)
	}
	pane := view.Pane{Title: "In each mode", Note: modeOrigin(a.session, width-6)}
	return pane.Render(lines, width, modesPaneHeight)
}
