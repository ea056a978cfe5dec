package tui

import (
	"slices"
	"strings"

	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/explore"
	"gatewalk/ui/tui/view"
)

// helpDialog opens with the keys that matter, explains the marks, and lists every key, those of the view in front first.
func helpDialog(front string) *dialog {
	sections := Sections()
	i := slices.IndexFunc(sections, func(s Section) bool { return s.Title == front })
	sections = slices.Concat(sections[i:i+1], sections[:i], sections[i+1:])
	return newDialog("Help", func(width int) []string {
		lines := []string{theme.Strong.Paint("The keys that matter")}
		for _, key := range append(explore.FirstKeys(), view.KeyMode, keyFlags, keyReset, keyNextView, keyExit) {
			lines = append(lines, helpEntry(theme.Accent.Paint(key.Name()), key.Help, width)...)
		}
		lines = slices.Concat(lines, []string{"", theme.Strong.Paint("How a call is decided")}, legend(width))
		for _, section := range sections {
			for _, group := range section.Groups {
				lines = append(lines, "", theme.Strong.Paint(section.Title)+"  "+theme.Muted.Paint(group.Title))
				for _, key := range group.Keys {
					lines = append(lines, helpEntry(theme.Accent.Paint(strings.Join(key.Names(), " ")), key.Help, width)...)
				}
			}
		}
		return lines
	})
}

func legend(width int) []string {
	lines := layout.Wrap(theme.Plain, "A call meets the gates in order: deny, ask, allow, then the mode. The first gate that has an answer decides, whichever file the rule is in and however specific it is.", width)
	for _, verdict := range append(theme.Verdicts(), "") {
		lines = append(lines, helpEntry(theme.Verdict(verdict), theme.Definition(verdict), width)...)
	}
	return lines
}

// helpEntry sets a text beside its term, or below one that is too long.
func helpEntry(term, text string, width int) []string {
	const column = 16
	lines := layout.Wrap(theme.Plain, text, width-column)
	if layout.Width(term) > column-3 {
		return append([]string{"  " + term}, layout.Indent(layout.Spaces(column), lines)...)
	}
	return layout.Hang(layout.Fit("  "+term, column), lines)
}
