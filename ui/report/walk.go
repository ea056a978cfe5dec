package report

import (
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// AllSteps stands for every step of a trace, or for no limit on the height.
const AllSteps = 1 << 30

// Headline is the verdict and what decided it, with its scope, file and line, on one line. The
// rule's text gives way before its place does.
func Headline(p *rules.Policy, d *gates.Decision, width int) string {
	badge := theme.Badge(d.Verdict)
	if d.Rule == nil {
		return layout.Truncate(badge+" "+theme.Strong.Paint(theme.Meaning(d.Verdict))+theme.Muted.Paint(" · "+Because(d, d.Deciding)), width)
	}
	place := safe.Line(d.Rule.Source.Label() + " · " + p.Where(d.Rule.At))
	text := safe.Line(d.Rule.Text)
	by := " by "
	if d.Rule.Behavior == rules.AskRule && d.Verdict != rules.Ask {
		by = " by the ask rule " // Or it would be taken for a deny rule.
	}
	room := width - layout.Width(badge) - len(by) - 2
	if layout.Width(text+place) > room && d.Rule.Source.Kind == rules.SettingsSource && d.Rule.At.File != "" {
		place = safe.Line(p.Where(d.Rule.At)) // The file's name implies the scope.
	}
	text = layout.Truncate(text, max(room-layout.Width(place), room/3))
	return badge + by + theme.Strong.Paint(text) + "  " + theme.Muted.Paint(layout.TruncateLeft(place, room-layout.Width(text)))
}

// StepSentence tells one step of the trace, counting from 1. It is safe and unpainted.
func StepSentence(d *gates.Decision, step int) string {
	s := d.Trace[step-1]
	if len(d.Pieces) == 1 {
		return layout.OneLine(s.Text)
	}
	return layout.Truncate(layout.OneLine(d.Pieces[s.Piece].Text), 24) + ": " + layout.OneLine(s.Text)
}

// WalkLines draws the gates' names and a lane for each piece, as far as the first steps of the trace
// take them. If the pieces need more than height lines, it draws those around the one in question.
func WalkLines(d *gates.Decision, steps, width, height int) []string {
	first, last := window(d, steps, height-1)
	c := newChart(d, first, last, width)
	lines := []string{c.heading(steps)}
	for piece := first; piece < last; piece++ {
		lines = append(lines, c.lane(piece, steps))
	}
	return lines
}

// window picks the pieces to draw.
func window(d *gates.Decision, steps, rows int) (first, last int) {
	rows = max(min(rows, len(d.Pieces)), 1)
	focus := d.Deciding
	if steps > 0 && steps < len(d.Trace) {
		focus = d.Trace[steps-1].Piece
	}
	first = max(min(focus-rows/2, len(d.Pieces)-rows), 0)
	return first, first + rows
}

// chart is the layout of the lanes.
type chart struct {
	d            *gates.Decision
	gates        []gates.Gate
	first        int
	names        []string // Of the pieces in sight.
	labels       []string
	name, stride int // The width of a name, and from one gate to the next.
	width        int
}

// The room that a gate's name needs on each side of its mark, and the bounds of a stride.
const (
	margin    = 3
	minStride = 7
	maxStride = 14
)

func newChart(d *gates.Decision, first, last, width int) *chart {
	c := &chart{d: d, first: first, width: width}
	c.gates = slices.DeleteFunc(gates.Gates(), func(gate gates.Gate) bool {
		optional := gate == gates.ToolsGate || gate == gates.HooksGate || gate == gates.SafetyGate
		return optional && !slices.ContainsFunc(d.Trace, func(s gates.Step) bool { return s.Gate == gate })
	})
	// The layout follows from the width alone, so that the gates stay put as the user types.
	gaps := len(c.gates) - 1
	c.stride = min(max(width/3/gaps, minStride), maxStride)
	c.name = min(max((width-gaps*c.stride-2*margin-1)*12/25, 6), 48)
	for piece := first; piece < last; piece++ {
		c.names = append(c.names, layout.OneLine(d.Pieces[piece].Text))
		c.labels = append(c.labels, Because(d, piece))
	}
	return c
}

func (c *chart) heading(steps int) string {
	var at gates.Gate
	if steps > 0 && steps < len(c.d.Trace) {
		at = c.d.Trace[steps-1].Gate
	}
	var count string
	if len(c.names) < len(c.d.Pieces) {
		count = strconv.Itoa(c.first+1) + "–" + strconv.Itoa(c.first+len(c.names)) + " of " + prose.Count(len(c.d.Pieces), "piece")
	}
	line, used := theme.Muted.Paint(layout.Fit(count, c.name)), c.name
	for i, gate := range c.gates {
		role := theme.Muted
		if gate == at {
			role = theme.Accent
		}
		start := c.name + margin + i*c.stride - (len(gate)-1)/2
		line += layout.Spaces(start-used) + role.Paint(string(gate))
		used = start + len(gate)
	}
	return layout.Truncate(line, c.width)
}

func (c *chart) lane(piece, steps int) string {
	marks := make([]string, len(c.gates))
	reached, done := -1, true
	for i, step := range c.d.Trace {
		switch {
		case step.Piece != piece:
		case i >= steps:
			done = false
		default:
			gate := slices.Index(c.gates, step.Gate)
			reached = max(reached, gate)
			marks[gate] = theme.Of(step.Verdict).Paint(theme.Mark(step.Verdict))
			if i == steps-1 && steps < len(c.d.Trace) && step.Verdict == "" {
				marks[gate] = theme.Accent.Paint("●")
			}
		}
	}
	name, label := theme.Plain, theme.Faint
	if done {
		label = theme.Of(c.d.Pieces[piece].Verdict)
	}
	if piece == c.d.Deciding && len(c.d.Pieces) > 1 {
		name = theme.Strong
	}
	var line strings.Builder
	line.WriteString(layout.Fit(name.Paint(layout.Truncate(c.names[piece-c.first], c.name)), c.name) + " ")
	for gate, mark := range marks {
		track := c.stride - 1
		if gate == 0 {
			track = margin - 1
		}
		switch {
		case gate > reached:
			line.WriteString(layout.Spaces(track) + theme.Faint.Paint("·"))
		case mark == "":
			line.WriteString(theme.Muted.Paint(strings.Repeat("─", track+1)))
		default:
			line.WriteString(theme.Muted.Paint(strings.Repeat("─", track)) + mark)
		}
	}
	line.WriteString(layout.Spaces(margin) + label.Paint(c.labels[piece-c.first]))
	return layout.Truncate(line.String(), c.width)
}
