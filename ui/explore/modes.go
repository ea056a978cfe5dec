package explore

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
	"gatewalk/ui/walk"
)

const modesPaneHeight = 8

// modeOrigin says where the configured mode comes from, and what the logs say was last used.
func modeOrigin(s *view.Session) string {
	choice := s.Base.Mode()
	origin := "from " + choice.Origin
	switch {
	case choice.Assumed:
		origin = "assumed"
	case choice.At.File != "":
		origin = "from " + shortPlace(&rules.Source{Scope: choice.Scope}, choice.At)
	case s.Query.Question.Mode != "":
		origin = "from --mode"
	case choice.Scope == "":
		origin = "by default"
	}
	origin = choice.Mode.Label() + " " + origin
	if last := s.Recorded.LastMode; last != "" {
		origin += " · last used: " + last.Label()
	}
	return view.OneLine(origin)
}

func (in inMode) verdict() string {
	if in.disabled {
		return theme.Muted.Paint("– disabled")
	}
	return theme.Verdict(in.decision.Verdict)
}

// modesBand shows the six modes side by side, on three lines.
func (a *answer) modesBand(width int) []string {
	title := theme.Faint.Paint("── ") + theme.Muted.Paint("In each mode ") + theme.Accent.Paint(view.KeyMode.Names()[0]) + " "
	origin := " " + theme.Muted.Paint(modeOrigin(a.session)) + theme.Faint.Paint(" ──")
	rule := title + theme.Faint.Paint(strings.Repeat("─", max(width-view.Width(title+origin), 1))) + origin

	// Each column is as wide as its name or the longest verdict, and the spare cells are shared out.
	names, verdicts := make([]string, len(a.modes)), make([]string, len(a.modes))
	spare := width - len(margin)
	for i, in := range a.modes {
		names[i], verdicts[i] = theme.Muted.Paint(in.mode.Label()), in.verdict()
		if in.mode == a.Mode {
			names[i] = theme.Accent.Paint(theme.Selected) + " " + theme.Strong.Paint(in.mode.Label())
		}
		spare -= columnWidth(in.mode)
	}
	top, bottom := margin, margin
	for i, in := range a.modes {
		column := columnWidth(in.mode) + min(spare/len(a.modes), 6)
		if spare < 0 {
			column = (width - len(margin)) / len(a.modes)
		}
		top += view.Fit(names[i], column-1) + " "
		bottom += view.Fit(verdicts[i], column-1) + " "
	}
	return []string{rule, top, bottom}
}

// columnWidth leaves room for the mode's name with the cursor's mark, for its verdict, and for a gap.
func columnWidth(mode rules.Mode) int {
	longest := rules.Allow
	if mode == rules.Auto || mode == rules.Plan {
		longest = rules.Classifier
	}
	return max(len(mode.Label()), len(theme.Word(longest))) + 3
}

// modesPane shows the six modes one below the other, each with what decides.
func (a *answer) modesPane(width int) []string {
	lines := make([]string, len(a.modes))
	for i, in := range a.modes {
		name := theme.Muted
		if in.mode == a.Mode {
			name = theme.Strong
		}
		lines[i] = view.Gutter(in.mode == a.Mode) + view.Fit(name.Paint(in.mode.Label()), 19) + view.Fit(in.verdict(), 14)
		if width >= 50 && !in.disabled {
			lines[i] += theme.Muted.Paint(walk.Because(in.decision, in.decision.Deciding))
		}
	}
	pane := view.Pane{Title: "In each mode (" + view.KeyMode.Names()[0] + ")", Note: modeOrigin(a.session)}
	return pane.Render(lines, width, modesPaneHeight)
}
