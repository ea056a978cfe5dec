package explore

import (
	"fmt"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules/pattern"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

const (
	margin      = "  "
	minTipPane  = 7
	minAiry     = 30  // From this height on, a blank line sets the verdict off.
	minSideways = 124 // From this width on, the modes stand beside the walk.
)

// Render implements [view.View].
func (v *View) Render(s *view.Session, width, height int) []string {
	a := v.answer
	if a == nil {
		return v.renderStart(s, width, height)
	}
	upper, modes := width, []string(nil)
	sideways := width >= minSideways && height >= 20
	if sideways {
		upper = max(listWidth(width), width-64)
	} else {
		modes = a.modesBand(width)
	}
	inner := upper - 2*len(margin)
	reason, caveats, steps := v.reason(inner), a.caveatLines(inner), v.steps(inner, height)
	tip := v.tip()
	tipLines := tip.inline(width - 2*len(margin))
	tipHeight, air := 2, min(height/minAiry, 1)
	if tip.onRow {
		tipHeight = max(len(tipLines), tipHeight)
	}
	h := allot(heights{
		fieldPart: 3, headlinePart: 1, reasonPart: len(reason), caveatsPart: len(caveats),
		lanesPart: len(a.Pieces) + 1, stepsPart: len(steps), rowsPart: max(len(a.rows), 3) + 2,
		tipPart: tipHeight, moreTipPart: len(tipLines) - tipHeight, modesPart: len(modes), gapAboveLanes: 1, gapBelowLanes: 1,
	}, height-air)
	h[tipPart] += h[moreTipPart]

	verdict := layout.Indent(margin, slices.Concat(
		layout.Fill(nil, air),
		layout.Fill([]string{report.Headline(s.Policy, &a.Decision, inner)}, h[headlinePart]),
		layout.Clip(reason, h[reasonPart], inner),
		layout.Clip(caveats, h[caveatsPart], inner),
		layout.Fill(nil, h[gapAboveLanes]),
		layout.Fill(report.WalkLines(&a.Decision, v.player.Steps(), inner, h[lanesPart]), h[lanesPart]),
		steps[:h[stepsPart]],
		layout.Fill(nil, h[gapBelowLanes])))
	if sideways {
		verdict = layout.Fill(verdict, max(len(verdict), modesPaneHeight))
		for i, line := range verdict {
			verdict[i] = layout.Fit(line, upper)
		}
		verdict = view.Beside(verdict, a.modesPane(width-upper))
	}
	lines := append(v.field(width, h[fieldPart]), verdict...)

	// The panes take all that is left. With room to spare, the tip gets one too, under the list.
	rest := height - len(lines) - h[modesPart]
	if rest >= h[rowsPart]+minTipPane {
		lines = append(lines, v.panes(s, width, rest, &tip)...)
	} else {
		lines = append(lines, v.panes(s, width, rest-h[tipPart], nil)...)
		lines = append(lines, layout.Indent(margin, layout.Fill(layout.Clip(tipLines, h[tipPart], width-2*len(margin)), h[tipPart]))...)
	}
	return append(lines, modes[:h[modesPart]]...)
}

// field draws the call being typed, in a box if there are three lines for it.
func (v *View) field(width, height int) []string {
	pane, text := view.Pane{Title: "Tool call", Focused: !v.inList}, v.input.Text()
	if v.answer != nil {
		pane.Title += ": " + safe.Line(v.answer.Call.Tool)
	}
	if breaks := strings.Count(text, "\n"); breaks > 0 {
		pane.Title += ", " + prose.Count(breaks+1, "line")
	}
	// The completion stays out of the field, where it could be taken for part of the call.
	if word, choices := v.completer.suggest(text); choices > 0 && !v.inList {
		pane.Note = "tab: " + layout.Truncate(layout.OneLine(word), width/2)
		if choices > 1 {
			pane.Note += fmt.Sprintf(", or %d more", choices-1)
		}
	}
	line := " " + theme.Accent.Paint("❯") + " " + v.input.Render(width-6, !v.inList, v.marks()...)
	if height < 3 {
		return layout.Fill([]string{line}, height)
	}
	return pane.Render([]string{line}, width, height)
}

// marks finds in the typed text what the selected rule's wildcards consumed, or where a near miss
// parts from it.
func (v *View) marks() []pattern.Span {
	var subject string
	var spans []pattern.Span
	switch r := v.selected().(type) {
	case matchRow:
		subject, spans = r.Subject, r.Wildcards()
	case missRow:
		if v.inList {
			subject, spans = r.Subject, []pattern.Span{r.InCall}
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
	marks := make([]pattern.Span, len(spans))
	for i, span := range spans {
		marks[i] = pattern.Span{Start: span.Start + shift, End: span.End + shift}
	}
	return marks
}

// prose makes sentences safe and ready to wrap. If they quote a long call, that is cut so that the
// rest can be read.
func (a *answer) prose(text string) string {
	const longestQuote = 48
	text = layout.OneLine(text)
	piece := a.Pieces[a.Deciding].Text
	if len(piece) > longestQuote {
		piece = layout.OneLine(piece)
		text = strings.ReplaceAll(text, piece, layout.Truncate(piece, longestQuote))
	}
	return text
}

// reason says why or, while the user follows the walk, what happens at this step.
func (v *View) reason(width int) []string {
	a := v.answer
	lines := layout.Wrap(theme.Plain, a.prose(a.Reason), width)
	height := len(lines)
	if len(a.caveats) == 0 {
		height = max(height, 2) // So that what is below stays put.
	}
	if step := v.player.CurrentStep(); step > 0 {
		lines = layout.Wrap(theme.Accent, fmt.Sprintf("Step %d of %d. %s", step, len(a.Trace), report.StepSentence(&a.Decision, step)), width)
	}
	return layout.Fill(lines, max(height, len(lines)))
}

func (a *answer) caveatLines(width int) []string {
	var lines []string
	for _, c := range a.caveats {
		lines = append(lines, layout.Hang(c.role.Paint("! "), layout.Wrap(c.role, a.prose(c.text), width-2))...)
	}
	return lines
}

// steps tells the whole walk, for a window that has the room.
func (v *View) steps(width, height int) []string {
	a := v.answer
	if len(a.Trace) > height-24 {
		return nil
	}
	lines, names := []string{""}, 0
	if len(a.Pieces) > 1 {
		for _, piece := range a.Pieces {
			names = min(max(names, len(piece.Text)+2), width/3)
		}
	}
	for i, step := range a.Trace {
		role := theme.Muted
		switch {
		case i+1 == v.player.CurrentStep():
			role = theme.Accent
		case i >= v.player.Steps():
			role = theme.Faint
		}
		var piece string
		if i == 0 || a.Trace[i-1].Piece != step.Piece {
			piece = layout.OneLine(a.Pieces[step.Piece].Text)
		}
		lead := role.Paint(layout.Fit(layout.Truncate(piece, names-2), names)) + theme.Of(step.Verdict).Paint(theme.Mark(step.Verdict)) + " " + role.Paint(layout.Fit(string(step.Gate), 7))
		room := width - layout.Width(lead)
		lines = append(lines, layout.Hang(lead, layout.Clip(layout.Wrap(role, a.prose(step.Text), room), 3, room))...)
	}
	return lines
}
