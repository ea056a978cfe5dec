package report

import (
	"strconv"
	"strings"

	"gatewalk/internal/review"
	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Diff is all that gatewalk diff says about a change to the settings.
type Diff struct {
	review.Review
	Name  string      // The revision or the earlier file, as the user spelled it.
	Scope rules.Scope // Whose settings they are, if two files are compared.
}

// mostPerChange bounds the examples that people are shown for one change, such as a broken file.
const mostPerChange = 8

const proofLimits = "That is proven for plain commands, paths, hosts and tool names. Outside the proof: " +
	"wrappers and other shell syntax, what programs, prompts and a workflow's other steps do, options that a " +
	"program computes, new releases of actions, and settings that were not compared."

func (c Diff) byDirection() [][]review.Finding {
	return Stretches(c.Changes, func(change review.Finding) review.Direction { return change.Direction })
}

var directionTitles = map[review.Direction]phrase{
	review.Looser:  plain("Looser").as(theme.Bad),
	review.Other:   warning("Not examined"),
	review.Tighter: plain("Tighter").as(theme.Good),
}

func (c Diff) headline() string {
	counts, high := map[review.Direction]int{}, 0
	for _, change := range c.Changes {
		if counts[change.Direction]++; change.Severity == review.High && change.Direction == review.Looser {
			high++
		}
	}
	than, rest := c.Name, ""
	if c.Scope != "" {
		than += ", as " + string(c.Scope) + " settings"
	}
	for _, direction := range []review.Direction{review.Other, review.Tighter} {
		if counts[direction] > 0 {
			rest += " " + directionTitles[direction].text + ": " + prose.Count(counts[direction], "change") + "."
		}
	}
	switch looser := prose.Count(counts[review.Looser], "change"); {
	case c.NothingLooser():
		return "Nothing is looser than " + than + "." + rest
	case counts[review.Looser] == 0:
		return "May be looser than " + than + "." + rest
	case high == 0:
		return "Looser than " + than + ": " + looser + ", none high." + rest
	default:
		return "Looser than " + than + ": " + looser + ", " + strconv.Itoa(high) + " high." + rest
	}
}

// place says where the line that is responsible stands, and in which version.
func (c Diff) place(change review.Finding) string {
	if change.At.File == "" || change.Kind == review.ScriptChange {
		return ""
	}
	where := c.After.Where(change.At) // A subfolder's own policy would leave the folder out.
	if change.Old && c.Scope == "" {
		where += " in " + c.Name
	}
	return where
}

// conditions says what else an example depends on: its own rule, if a whole file changed, and where it is made.
func conditions(change review.Finding, d compare.Difference) string {
	if change.Concern == review.NewLaunch || change.Concern == review.NewTagMode {
		change.Launch = "" // The change names it.
	}
	if d.Dropped == nil || d.Rule == nil {
		return whenOf(change, d)
	}
	return strings.TrimSuffix(string(d.Rule.Behavior)+" rule "+d.Rule.Text+", "+whenOf(change, d), ", ")
}

// examplesOf returns the examples of a change that people see, and how many more there are.
func examplesOf(change review.Finding) (examples []compare.Difference, more int) {
	examples = change.Examples[:min(len(change.Examples), mostPerChange)]
	return examples, len(change.Examples) - len(examples)
}

// Lines implements [Report].
func (c Diff) Lines(width int) []string {
	lines := plain(c.headline()).as(theme.Strong).lines("", width)
	if c.NothingLooser() {
		lines = append(lines, muted(proofLimits).lines("", width)...)
	}
	for _, changes := range c.byDirection() {
		title := directionTitles[changes[0].Direction]
		lines = append(lines, "", title.role.Paint(title.text))
		for _, change := range changes {
			lines = append(lines, c.changeLines(change, width)...)
		}
	}
	return lines
}

func (c Diff) changeLines(change review.Finding, width int) []string {
	text, label := changeSentence(change).String(), indent
	if where := c.place(change); where != "" {
		text += " (" + where + ")"
	}
	switch {
	case change.Direction == review.Tighter:
	case change.Severity == review.High:
		label += theme.Bad.Paint("high  ")
	default:
		label += theme.Muted.Paint("low   ")
	}
	width -= layout.Width(label)
	lines := plain(text).lines("", width)
	examples, more := examplesOf(change)
	for _, d := range examples {
		const column = len(rules.Classifier + rules.Allow)
		line := indent + theme.Of(d.Before).Paint(string(d.Before)) + " → " + theme.Of(d.After).Paint(string(d.After)) +
			layout.Spaces(column-len(d.Before+d.After)) + "  " + theme.Strong.Paint(safe.Line(spelled(d.Call)))
		if given := conditions(change, d); given == "" {
			lines = append(lines, line)
		} else { // Without colour, only the brackets part the call from what is said about it.
			aside := muted("("+given+")").lines("", width-2*len(indent))
			lines = append(lines, joinOrStack([]string{line}, aside, indent+indent, width)...)
		}
	}
	if more > 0 {
		lines = append(lines, muted("and "+strconv.Itoa(more)+" more; --json lists all").lines(indent, width)...)
	}
	return layout.Hang(label, lines)
}

// Markdown implements [Page].
func (c Diff) Markdown() []string {
	lines := []string{"## Claude Code permissions", "", safe.Markdown(c.headline())}
	if c.NothingLooser() {
		lines = append(lines, "", proofLimits)
	}
	for _, changes := range c.byDirection() {
		skipped := 0
		if changes[0].Direction == review.Tighter { // It has no severity worth showing.
			skipped = 1
		}
		lines = append(lines, "", "### "+directionTitles[changes[0].Direction].text)
		rows := each(changes, func(change review.Finding) []string { return c.row(change)[skipped:] })
		lines = append(lines, markdownTable([]string{"Severity", "Change", "Example", "Where"}[skipped:], rows)...)
	}
	return lines
}

func (c Diff) row(change review.Finding) []string {
	severity := string(change.Severity)
	if change.Severity == review.High {
		severity = "**high**"
	}
	examples, more := examplesOf(change)
	lines := each(examples, func(d compare.Difference) string {
		return strings.TrimSpace(safe.Cell(spelled(d.Call)) + " " + string(d.Before) + " → **" + string(d.After) +
			"** " + safe.Markdown(conditions(change, d)))
	})
	if more > 0 {
		lines = append(lines, "and "+strconv.Itoa(more)+" more")
	}
	return []string{severity, changeSentence(change).markdown(), strings.Join(lines, "<br>"),
		safe.Markdown(c.place(change))}
}
