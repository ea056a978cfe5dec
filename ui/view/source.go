package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatewalk/rules"
	"gatewalk/rules/secret"
	"gatewalk/ui/safe"
	"gatewalk/ui/theme"
)

// SourcePane shows a place in a file, with credentials masked.
type SourcePane struct {
	files map[string]maskedFile
}

// maskedFile is masked whole, since a key on one line can make a credential of the next.
type maskedFile struct {
	text  string // Unmasked, to notice a reload.
	lines []string
}

func (sp *SourcePane) lines(source *rules.Source) []string {
	file, ok := sp.files[source.File]
	if !ok || file.text != source.Text {
		file = maskedFile{source.Text, strings.Split(strings.TrimRight(secret.Mask(source.Text), "\r\n"), "\n")}
		if sp.files == nil {
			sp.files = map[string]maskedFile{}
		}
		sp.files[source.File] = file
	}
	return file.lines
}

// Render draws a pane with the lines around a position. Line 0 shows the start of the file.
func (sp *SourcePane) Render(p *rules.Policy, source *rules.Source, at rules.Position, width, height int) []string {
	pane := Pane{Title: TruncateLeft(safe.Line(p.Where(rules.Position{File: source.File})), width-6), Note: safe.Line(source.Label())}
	switch {
	case source.File == "":
		line := safe.Line("claude " + ShellWords(p.Launch.Args))
		return pane.Render(Indent(" ", Wrap(theme.Plain, line, width-4)), width, height)
	case source.Text == "":
		return pane.Render(Indent(" ", Wrap(theme.Muted, "There is nothing in this file to show.", width-4)), width, height)
	}
	lines, rows := sp.lines(source), max(height-2, 0)
	first := max(min(at.Line-1-(rows-1)/2, len(lines)-rows), 0)
	shown := make([]string, min(rows, len(lines)-first))
	for i := range shown {
		shown[i] = safe.Escape(strings.ReplaceAll(strings.TrimSuffix(lines[first+i], "\r"), "\t", " "))
	}
	digits := len(strconv.Itoa(first + len(shown)))
	room := width - digits - 5
	shift := 0
	if i := at.Line - 1 - first; i >= 0 && i < len(shown) {
		shift = scrollTo(shown, i, at.Column, room)
	}
	for i, line := range shown {
		role, selected := theme.Muted, first+i+1 == at.Line
		if selected {
			role = theme.Strong
		}
		number := theme.Faint.Paint(fmt.Sprintf("%*d ", digits, first+i+1))
		shown[i] = Gutter(selected) + number + role.Paint(Truncate(shifted(line, shift, room), room))
	}
	return pane.Render(shown, width, height)
}

// scrollTo says how many cells to leave off the left so that a column of one line can be read:
// the indent that all the lines share, or all before the column if it lies far to the right.
func scrollTo(lines []string, selected, column, room int) int {
	if Width(lines[selected]) <= room {
		return 0
	}
	shared := len(lines[selected])
	for _, line := range lines {
		if line != "" {
			shared = min(shared, len(line)-len(strings.TrimLeft(line, " ")))
		}
	}
	if column-shared > room/2 {
		return column - 2
	}
	return shared
}

func shifted(line string, shift, room int) string {
	if len(line) > shift && strings.TrimLeft(line[:shift], " ") != "" {
		return "…" + ansi.Cut(line, shift+1, shift+room+1)
	}
	return line[min(shift, len(line)):]
}

// ShellWords spells arguments as one would type them.
func ShellWords(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n\"'\\$`*?()[]{}<>|&;#~") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
