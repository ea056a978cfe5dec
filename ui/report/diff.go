package report

import (
	"bufio"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/compare"
	"gatewalk/settings"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Diff is all that gatewalk diff says about a change to the settings.
type Diff struct {
	settings.Revision
	compare.Report
	Notes []string
	name  string // The revision as the user spelled it.
}

// NewDiff compares the two sides of a revision.
func NewDiff(revision settings.Revision, name string) Diff {
	c := Diff{Revision: revision, Report: compare.Policies(revision.Before, revision.After), name: name}
	for i, d := range c.Looser {
		c.Looser[i], _ = advice.Worst(c.After, d)
	}
	for _, origin := range c.MayBeLooser {
		c.Notes = append(c.Notes, originSentence(c.After, origin, asWritten)+" No call was found that it makes looser, but that is not proven.")
	}
	return c
}

// mostPerCause bounds the examples that people are shown for one cause, such as a broken file.
const mostPerCause = 8

// byCause parts changes into runs that share their cause.
func byCause(changes []compare.Difference) [][]compare.Difference {
	return Runs(changes, func(change compare.Difference) compare.Origin { return change.Cause() })
}

// direction is one half of a comparison.
type direction struct {
	title  string
	role   theme.Role
	groups [][]compare.Difference
}

func (c Diff) directions() []direction {
	return []direction{{"Looser", theme.Bad, byCause(c.Looser)}, {"Tighter", theme.Good, byCause(c.Tighter)}}
}

func (c Diff) headline(directions []direction) string {
	tally := func(d direction) string {
		if len(d.groups) == 0 {
			return "none"
		}
		return prose.Count(len(d.groups), "change")
	}
	switch {
	case len(c.Looser) > 0:
		return "Looser than " + c.name + ": " + tally(directions[0]) + ". Tighter: " + tally(directions[1]) + "."
	case len(c.Tighter) > 0:
		return "Found nothing looser than " + c.name + ". Tighter: " + tally(directions[1]) + "."
	}
	return "Found no call whose verdict differs from " + c.name + "."
}

// versionOf returns the side in which a change's cause is written.
func (c Diff) versionOf(change compare.Difference) *rules.Policy {
	if change.Old {
		return c.Before
	}
	return c.After
}

// place says where the line that is responsible stands, and in which version.
func (c Diff) place(change compare.Difference) string {
	switch {
	case change.At.File == "":
		return ""
	case change.Old:
		return c.Before.Where(change.At) + " in " + c.name
	}
	return c.After.Where(change.At)
}

// ownRule returns a change's rule, unless its cause names that already.
func ownRule(change compare.Difference) string {
	if change.Rule == nil || change.Dropped == nil {
		return ""
	}
	return change.Rule.Text
}

// shown returns the examples of one cause that people see, and how many more there are.
func shown(group []compare.Difference) (examples []compare.Difference, more int) {
	examples = group[:min(len(group), mostPerCause)]
	return examples, len(group) - len(examples)
}

// Text writes the comparison for a terminal.
func (c Diff) Text(w *bufio.Writer, width int) {
	directions := c.directions()
	WriteLines(w, wrapped("", plain(c.headline(directions)).as(theme.Strong), width)...)
	for _, d := range directions {
		if len(d.groups) > 0 {
			WriteLines(w, "", d.role.Paint(d.title))
		}
		for _, group := range d.groups {
			c.writeCause(w, group, width)
		}
	}
	if len(c.Notes) > 0 {
		WriteLines(w, "", theme.Warn.Paint("Also changed"))
	}
	for _, note := range c.Notes {
		WriteLines(w, wrapped(indent, plain(note), width)...)
	}
}

func (c Diff) writeCause(w *bufio.Writer, group []compare.Difference, width int) {
	why := originSentence(c.After, group[0].Origin, asWritten)
	if place := c.place(group[0]); place != "" && ownRule(group[0]) == "" {
		why += " (" + place + ")"
	}
	WriteLines(w, wrapped(indent, plain(why), width)...)
	examples, more := shown(group)
	WriteLines(w, layout.Indent(indent+indent, each(examples, exampleLine))...)
	if more > 0 {
		WriteLines(w, wrapped(indent+indent, muted("and "+strconv.Itoa(more)+" more; --json lists all"), width)...)
	}
}

func exampleLine(change compare.Difference) string {
	const column = len(rules.Classifier + rules.Allow)
	line := theme.Of(change.Before).Paint(string(change.Before)) + " → " + theme.Of(change.After).Paint(string(change.After)) +
		layout.Spaces(column-len(change.Before+change.After)) + "  " + theme.Strong.Paint(safe.Line(spelled(change.Call)))
	aside := when(change.Session)
	if rule := ownRule(change); rule != "" {
		aside = strings.TrimSuffix(string(change.Rule.Behavior)+" rule "+rule+", "+aside, ", ")
	}
	if aside == "" {
		return line
	}
	// Without colour, only the brackets part the call from what is said about it.
	return line + "  " + theme.Muted.Paint(safe.Line("("+aside+")"))
}

// Markdown writes the comparison for a pull request.
func (c Diff) Markdown(w *bufio.Writer) {
	directions := c.directions()
	WriteLines(w, "## Claude Code permissions", "", safe.Markdown(c.headline(directions)))
	for _, d := range directions {
		if len(d.groups) > 0 {
			WriteLines(w, "", "### "+d.title)
			writeTableHead(w, []string{"Example", "Before", "After", "Why", "Where"})
		}
		for _, group := range d.groups {
			examples, more := shown(group)
			WriteLines(w, each(examples, c.exampleRow)...)
			if more > 0 {
				WriteLines(w, "| and "+strconv.Itoa(more)+" more | | | | |")
			}
		}
	}
	if len(c.Notes) > 0 {
		WriteLines(w, "", "### Also changed", "")
	}
	WriteLines(w, layout.Indent("- ", each(c.Notes, safe.Markdown))...)
}

func (c Diff) exampleRow(change compare.Difference) string {
	why := safe.Markdown(originSentence(c.After, change.Origin, asWritten))
	if rule := ownRule(change); rule != "" {
		why += " " + safe.Cell(rule)
	} else if change.Rule != nil {
		why = strings.Replace(why, safe.Markdown(change.Rule.Text), safe.Cell(change.Rule.Text), 1)
	}
	example := strings.TrimSpace(safe.Cell(spelled(change.Call)) + " " + safe.Markdown(when(change.Session)))
	return tableLine([]string{example, string(change.Before), "**" + string(change.After) + "**", why, safe.Markdown(c.place(change))})
}
