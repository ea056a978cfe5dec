package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatewalk/internal/text/safe"
	"gatewalk/ui/theme"
)

// DiffLines paints a masked diff. Long lines are wrapped: nobody should confirm what they cannot see.
func DiffLines(diff string, width int) []string {
	var lines []string
	for line := range strings.Lines(diff) {
		role := theme.Muted
		switch {
		case strings.HasPrefix(line, "--- "):
			continue
		case strings.HasPrefix(line, "+++ "):
			lines, line, role = append(lines, ""), line[len("+++ "):], theme.Strong
		case line[0] == '+':
			role = theme.Good
		case line[0] == '-':
			role = theme.Bad
		}
		line = safe.Escape(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  "))
		for part := range strings.SplitSeq(ansi.Hardwrap(line, width, true), "\n") {
			lines = append(lines, role.Paint(part))
		}
	}
	return lines
}
