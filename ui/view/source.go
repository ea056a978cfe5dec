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
	// The last excerpt is kept, since most keystrokes leave the same rule selected.
	asked excerptKey
	first int
	shown []string
}

// maskedFile is masked whole, since a key on one line can make a credential of the next.
type maskedFile struct {
	text  string // Unmasked, to notice a reload.
	lines []string
}

type excerptKey struct {
	source     *rules.Source
	at         rules.Position
	room, rows int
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
	rows := max(height-2, 0)
	digits := len(strconv.Itoa(at.Line + rows))
	if key := (excerptKey{source, at, width - digits - 5, rows}); key != sp.asked {
		sp.asked = key
		sp.first, sp.shown = excerpt(sp.masked(source), key)
	}
	lines := make([]string, len(sp.shown))
	for i, line := range sp.shown {
		role, number := theme.Muted, sp.first+i+1
		if number == at.Line {
			role = theme.Strong
		}
		lines[i] = Gutter(number == at.Line) + theme.Faint.Paint(fmt.Sprintf("%*d ", digits, number)) + role.Paint(line)
	}
	return pane.Render(lines, width, height)
}

func (sp *SourcePane) masked(source *rules.Source) []string {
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

// excerpt cuts out the lines around a position, and returns them with the index of the first.
func excerpt(lines []string, key excerptKey) (first int, shown []string) {
	first = max(min(key.at.Line-1-(key.rows-1)/2, len(lines)-key.rows), 0)
	shown = make([]string, min(key.rows, len(lines)-first))
	indent := key.room
	for i := range shown {
		if shown[i] = asShown(lines[first+i]); shown[i] != "" {
			indent = min(indent, indentOf(shown[i]))
		}
	}
	// A selected line that is too long loses its indent, or all that stands far before the column.
	if i := key.at.Line - 1 - first; i >= 0 && i < len(shown) && Width(shown[i]) > key.room {
		if before := cellsBefore(key.source.Text, key.at); before-indentOf(shown[i]) > key.room/3 {
			shown[i] = Spaces(indent) + ansi.TruncateLeft(shown[i], before, "…")
		} else {
			indent = max(indent, min(indentOf(shown[i]), Width(shown[i])-key.room))
		}
		for i, line := range shown {
			shown[i] = line[max(min(indent, indentOf(line)), 0):]
		}
	}
	for i, line := range shown {
		shown[i] = Truncate(line, key.room)
	}
	return first, shown
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func asShown(masked string) string {
	return safe.Escape(strings.ReplaceAll(strings.TrimSuffix(masked, "\r"), "\t", " "))
}

// cellsBefore says how wide the part of a line before a position is, as it is shown.
func cellsBefore(text string, at rules.Position) int {
	for range at.Line - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	column := 0
	for offset := range text {
		if column++; column >= at.Column {
			return Width(asShown(secret.Mask(text[:offset])))
		}
	}
	return 0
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
