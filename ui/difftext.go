package ui

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"gatewalk/rules/advice/compare"
	"gatewalk/ui/safe"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
)

// mostPerCause bounds the examples that people are shown for one cause, such as a broken file.
const mostPerCause = 8

// byCause parts changes into runs that share their cause.
func byCause(changes []compare.Change) [][]compare.Change {
	var groups [][]compare.Change
	for start, end := 0, 0; start < len(changes); start = end {
		for end < len(changes) && changes[end].Why == changes[start].Why {
			end++
		}
		groups = append(groups, changes[start:end])
	}
	return groups
}

// direction is one half of a comparison.
type direction struct {
	title  string
	role   theme.Role
	groups [][]compare.Change
}

func (c comparison) directions() []direction {
	return []direction{{"Looser", theme.Bad, byCause(c.Looser)}, {"Tighter", theme.Good, byCause(c.Tighter)}}
}

func (c comparison) headline(directions []direction) string {
	tally := func(d direction) string {
		switch len(d.groups) {
		case 0:
			return "none"
		case 1:
			return "1 change"
		}
		return strconv.Itoa(len(d.groups)) + " changes"
	}
	switch {
	case len(c.Looser) > 0:
		return "Looser than " + c.name + ": " + tally(directions[0]) + ". Tighter: " + tally(directions[1]) + "."
	case len(c.Tighter) > 0:
		return "Found nothing looser than " + c.name + ". Tighter: " + tally(directions[1]) + "."
	}
	return "Found no call whose verdict differs from " + c.name + "."
}

// place says where the line that is responsible stands, and in which version.
func (c comparison) place(change compare.Change) string {
	switch {
	case change.At.File == "":
		return ""
	case change.Old:
		return c.Before.Where(change.At) + " in " + c.name
	}
	return c.After.Where(change.At)
}

// ownRule returns a change's rule, unless its cause names that already.
func ownRule(change compare.Change) string {
	if change.Rule == nil || strings.Contains(change.Why, change.Rule.Text) {
		return ""
	}
	return change.Rule.Text
}

func (c comparison) writeText(out io.Writer) {
	width := textWidth()
	paragraph := func(margin string, role theme.Role, text string) {
		for _, line := range view.Wrap(role, safe.Line(text), width-len(margin)) {
			fmt.Fprintln(out, margin+line)
		}
	}
	directions := c.directions()
	paragraph("", theme.Strong, c.headline(directions))
	for _, d := range directions {
		if len(d.groups) > 0 {
			fmt.Fprintln(out, "\n"+d.role.Paint(d.title))
		}
		for _, group := range d.groups {
			why := group[0].Why
			if place := c.place(group[0]); place != "" && ownRule(group[0]) == "" {
				why += " (" + place + ")"
			}
			paragraph("  ", theme.Plain, why)
			for _, change := range group[:min(len(group), mostPerCause)] {
				line := "    " + theme.Of(change.Before).Paint(string(change.Before)) + " → " + theme.Of(change.After).Paint(string(change.After)) +
					view.Spaces(max(len("classifierallow")-len(change.Before)-len(change.After), 0)+2) + theme.Strong.Paint(safe.Line(spelled(change.Call)))
				// Without colour, only the brackets part the call from what is said about it.
				aside := change.When
				if rule := ownRule(change); rule != "" {
					aside = strings.TrimSuffix(string(change.Rule.Behavior)+" rule "+rule+", "+aside, ", ")
				}
				if aside != "" {
					line += "  " + theme.Muted.Paint(safe.Line("("+aside+")"))
				}
				fmt.Fprintln(out, line)
			}
			if more := len(group) - mostPerCause; more > 0 {
				paragraph("    ", theme.Muted, "and "+strconv.Itoa(more)+" more; --json lists all")
			}
		}
	}
	if len(c.Notes) > 0 {
		fmt.Fprintln(out, "\n"+theme.Warn.Paint("Also changed"))
	}
	for _, note := range c.Notes {
		paragraph("  ", theme.Plain, note)
	}
}

func (c comparison) writeMarkdown(out io.Writer) {
	directions := c.directions()
	fmt.Fprintf(out, "## Claude Code permissions\n\n%s\n", safe.Markdown(c.headline(directions)))
	for _, d := range directions {
		if len(d.groups) > 0 {
			fmt.Fprintf(out, "\n### %s\n\n| Example | Before | After | Why | Where |\n| --- | --- | --- | --- | --- |\n", d.title)
		}
		for _, group := range d.groups {
			for _, change := range group[:min(len(group), mostPerCause)] {
				why := safe.Markdown(change.Why)
				if rule := ownRule(change); rule != "" {
					why += " " + safe.Cell(rule)
				} else if change.Rule != nil {
					why = strings.Replace(why, safe.Markdown(change.Rule.Text), safe.Cell(change.Rule.Text), 1)
				}
				example := strings.TrimSpace(safe.Cell(spelled(change.Call)) + " " + safe.Markdown(change.When))
				fmt.Fprintf(out, "| %s | %s | **%s** | %s | %s |\n", example, change.Before, change.After, why, safe.Markdown(c.place(change)))
			}
			if more := len(group) - mostPerCause; more > 0 {
				fmt.Fprintf(out, "| and %d more | | | | |\n", more)
			}
		}
	}
	if len(c.Notes) > 0 {
		fmt.Fprint(out, "\n### Also changed\n\n")
	}
	for _, note := range c.Notes {
		fmt.Fprintln(out, "-", safe.Markdown(note))
	}
}
