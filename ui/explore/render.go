package explore

import (
	"fmt"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/secret"
	"gatewalk/ui/safe"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
	"gatewalk/ui/walk"
)

const (
	margin      = "  "
	minSplit    = 72  // From this width on, the source stands beside the list.
	minSideways = 124 // From this width on, the modes stand beside the walk.
)

// Render implements [view.View].
func (v *View) Render(s *view.Session, width, height int) []string {
	a := v.answer
	if a == nil {
		return v.renderStart(s, width, height)
	}
	// The upper band has the verdict and the walk and, in a wide window, the modes beside them.
	upper, wanted := width, heights{fieldPart: 3, headlinePart: 1, modesPart: 3, panesPart: unlimited, gapAboveLanes: 1, gapBelowLanes: 1, gapAboveHeadline: 1}
	sideways := width >= minSideways && height >= 20
	if sideways {
		upper, wanted[modesPart] = width-min(width/3, 60), 0
	}
	inner := upper - 2*len(margin)
	reason, caveats := v.reason(inner), a.caveatLines(inner)
	steps, detail := v.steps(inner, height), v.detail(width-2*len(margin))
	wanted[reasonPart], wanted[caveatsPart], wanted[stepsPart] = len(reason), len(caveats), len(steps)
	wanted[lanesPart], wanted[detailPart] = len(a.Pieces)+1, max(len(detail), 2)
	h := allot(wanted, height)

	verdict := slices.Concat(
		view.Fill(nil, h[gapAboveHeadline]),
		view.Fill([]string{walk.Headline(s.Policy, &a.Decision, inner)}, h[headlinePart]),
		view.Clip(reason, h[reasonPart], inner),
		view.Clip(caveats, h[caveatsPart], inner),
		view.Fill(nil, h[gapAboveLanes]),
		view.Fill(walk.Lanes(&a.Decision, v.player.Steps(), inner, h[lanesPart]), h[lanesPart]),
		steps[:h[stepsPart]],
		view.Fill(nil, h[gapBelowLanes]))
	verdict = view.Indent(margin, verdict)
	if sideways {
		lacking := max(modesPaneHeight-len(verdict), 0)
		h[panesPart] -= lacking
		verdict = view.Fill(verdict, len(verdict)+lacking)
		for i, line := range verdict {
			verdict[i] = view.Fit(line, upper)
		}
		verdict = view.Beside(verdict, a.modesPane(width-upper))
	}
	return slices.Concat(
		v.field(width, h[fieldPart]),
		verdict,
		v.panes(s, width, h[panesPart]),
		view.Indent(margin, view.Fill(view.Clip(detail, h[detailPart], width-2*len(margin)), h[detailPart])),
		a.modesBand(width)[:h[modesPart]])
}

// field draws the call being typed, in a box if there are three lines for it.
func (v *View) field(width, height int) []string {
	extras, pane := view.Extras{Marks: v.marks()}, view.Pane{Title: "Tool call", Focused: !v.inList}
	if v.answer != nil {
		pane.Title += ": " + safe.Line(v.answer.Call.Tool)
	}
	if ending, choices := v.completer.suggest(v.input.Text()); choices > 0 && v.input.AtEnd() && !v.inList {
		extras.Suggestion, pane.Note = view.OneLine(ending), "tab completes"
		if choices > 1 {
			pane.Note = "tab: " + view.Count(choices, "completion")
		}
	}
	line := " " + theme.Accent.Paint("❯") + " " + v.input.RenderWith(extras, width-6, !v.inList)
	if height < 3 {
		return view.Fill([]string{line}, height)
	}
	return pane.Render([]string{line}, width, height)
}

// marks finds in the typed text what the selected rule's wildcards consumed, or where a near miss
// parts from it.
func (v *View) marks() []rules.Span {
	var subject string
	var spans []rules.Span
	switch r := v.selected().(type) {
	case matchRow:
		subject, spans = r.Subject, r.Wildcards()
	case missRow:
		if v.inList {
			subject, spans = r.Subject, []rules.Span{r.InCall}
		}
	}
	if len(spans) == 0 {
		return nil
	}
	// The subject may not be as typed: a path is made absolute. Its end is most often still there.
	shift := strings.Index(v.input.Text(), subject)
	if shift < 0 {
		at := strings.LastIndex(v.input.Text(), subject[spans[0].Start:])
		if at < 0 {
			return nil
		}
		shift = at - spans[0].Start
	}
	marks := make([]rules.Span, len(spans))
	for i, span := range spans {
		marks[i] = rules.Span{Start: span.Start + shift, End: span.End + shift}
	}
	return marks
}

// prose wraps sentences that may quote a call. A long call is cut so that the rest can be read.
func (a *answer) prose(role theme.Role, text string, width int) []string {
	const longestQuote = 48
	text = view.OneLine(text)
	if piece := a.Pieces[a.Deciding].Text; len(piece) > longestQuote {
		piece = view.Escaped(secret.Mask(piece))
		text = strings.ReplaceAll(text, piece, view.Truncate(piece, longestQuote))
	}
	return view.Wrap(role, text, width)
}

// reason says why or, while the user follows the walk, what happens at this step.
func (v *View) reason(width int) []string {
	a := v.answer
	lines := a.prose(theme.Plain, a.Reason, width)
	height := max(len(lines), 2) // So that what is below stays put.
	if step := v.player.Telling(); step > 0 {
		lines = view.Wrap(theme.Accent, fmt.Sprintf("Step %d of %d. %s", step, len(a.Trace), walk.Sentence(&a.Decision, step)), width)
	}
	return view.Fill(lines, max(height, len(lines)))
}

func (a *answer) caveatLines(width int) []string {
	var lines []string
	for _, c := range a.caveats {
		lines = append(lines, view.Hang(c.role.Paint("! "), a.prose(c.role, c.text, width-2))...)
	}
	return lines
}

// steps tells the whole walk, for a window that has the room.
func (v *View) steps(width, height int) []string {
	a := v.answer
	if len(a.Trace) > height-24 {
		return nil
	}
	lines := []string{""}
	for i, step := range a.Trace {
		role := theme.Muted
		switch {
		case i+1 == v.player.Telling():
			role = theme.Accent
		case i >= v.player.Steps():
			role = theme.Faint
		}
		lead := theme.Of(step.Verdict).Paint(theme.Mark(step.Verdict)) + " " + role.Paint(view.Fit(string(step.Gate), 7))
		lines = append(lines, view.Hang(lead, view.Clip(view.Wrap(role, walk.Sentence(&a.Decision, i+1), width-9), 3, width-9))...)
	}
	return lines
}

// detail explains the selected row or, while the user types, gives the best advice.
func (v *View) detail(width int) []string {
	a := v.answer
	if row := v.selected(); row != nil && v.inList {
		return a.prose(theme.Plain, row.explain(a), width)
	}
	title, text := "To "+string(a.goal)+":", a.remedies.Obstacle
	if fixes := a.remedies.Fixes; len(fixes) > 0 {
		text = strings.TrimSpace(text + " " + fixRow{fixes[0]}.explain(a))
	}
	if i := slices.IndexFunc(a.rows, func(r row) bool { _, ok := r.(missRow); return ok }); i >= 0 && a.Rule == nil && a.goal == advice.LetRun {
		title, text = "Near miss:", a.rows[i].explain(a)
	}
	if text == "" {
		return nil
	}
	lines := a.prose(theme.Plain, title+" "+text, width)
	if rest, ok := strings.CutPrefix(lines[0], title); ok {
		lines[0] = theme.Accent.Paint(title) + rest
	}
	return view.Clip(lines, 3, width)
}

// panes draws the list and, beside it, the file that the selected row is written in.
func (v *View) panes(s *view.Session, width, height int) []string {
	var source *rules.Source
	var at rules.Position
	if row := v.selected(); row != nil {
		source, at = row.place()
	}
	if source == nil || source.Text == "" && source.File != "" || width < minSplit {
		return v.listPane(width, height)
	}
	left := min(width*5/8, max(width/2, 84))
	return view.Beside(v.listPane(left, height), v.source.Render(s.Policy, source, at, width-left, height))
}

func (v *View) listPane(width, height int) []string {
	a := v.answer
	pane := view.Pane{Title: "Rules that bear on this call", Focused: v.inList}
	var lines []string
	if len(a.Matches) == 0 && (height-2 > len(a.rows) || len(a.rows) == 0) {
		lines = []string{theme.Muted.Paint("  No rule matches.")}
	}
	// The columns fit the rows in sight, so those are fetched first and laid out after.
	var shown []cells
	gutters := v.list.Render(len(a.rows), height-2-len(lines), func(i int) string {
		shown = append(shown, a.rows[i].cells(a))
		return ""
	})
	var place, standing int
	for _, c := range shown {
		place, standing = max(place, view.Width(c.place)), max(standing, view.Width(c.standing))
	}
	const kind = 6
	room := width - 5 - kind
	for i, c := range shown {
		line := view.Fit(c.text, room)
		switch {
		case c.place != "":
			line = view.Fit(c.text, room-place-standing-2) + " " + view.Fit(c.place, place) + " " + c.standing
		case c.standing != "":
			line = view.Fit(c.text, room-standing-1) + " " + c.standing
		}
		lines = append(lines, gutters[i]+view.Fit(c.kind, kind)+line)
	}
	pane.Note = v.list.Position(len(a.rows))
	return pane.Render(lines, width, height)
}
