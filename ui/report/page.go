package report

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// A report says what it has to say once, as sections. Text and Markdown are two ways to lay them
// out, and these are the places where users' text is made safe.

// section is a heading, a table and some remarks. With neither of the last two, it is left out.
type section struct {
	title   string
	columns []string // Markdown needs names for them.
	rows    []row
	remarks []cell
}

type row struct {
	cells   []cell
	details []cell // Sentences below the cells.
}

type cell struct {
	text string
	role theme.Role
	code bool // It is a rule, a call or a path.
}

func plain(text string) cell { return cell{text: text} }
func muted(text string) cell { return cell{text: text, role: theme.Muted} }
func code(text string) cell  { return cell{text: text, code: true} }

func (c cell) as(role theme.Role) cell {
	c.role = role
	return c
}

func (s *section) add(cells ...cell) *row {
	s.rows = append(s.rows, row{cells: cells})
	return &s.rows[len(s.rows)-1]
}

func (s *section) remark(c cell) { s.remarks = append(s.remarks, c) }

// shortened cuts a section's rows, and says so, unless all are asked for.
func (s section) shortened(most int, verbose bool) section {
	if more := len(s.rows) - most; more > 1 && !verbose {
		s.rows = s.rows[:most]
		s.remarks = slices.Insert(s.remarks, 0, muted("And "+strconv.Itoa(more)+" more, which --verbose lists."))
	}
	return s
}

func (r *row) detail(c cell) {
	if c.text != "" {
		r.details = append(r.details, c)
	}
}

// longest is the most of one text that a report shows, in cells. A call can be a whole file.
const longest = 2000

func (c cell) shown() string { return layout.Truncate(safe.Line(c.text), longest) }

// WriteLines writes lines that are safe, without the spaces at their ends.
func WriteLines(w *bufio.Writer, lines ...string) {
	for _, line := range lines {
		_, _ = w.WriteString(strings.TrimRight(line, " ") + "\n") // Flush returns the first error.
	}
}

// linesOf returns what a function writes, for a screen.
func linesOf(write func(*bufio.Writer)) []string {
	var text strings.Builder
	w := bufio.NewWriter(&text)
	write(w)
	w.Flush()
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

const indent = "  "

// writeText lays sections out for a terminal. It cuts nothing to fit, and never breaks a rule or a
// path, so that they can be copied and searched for.
func writeText(w *bufio.Writer, width int, sections ...section) {
	first := true
	for _, s := range sections {
		if len(s.rows)+len(s.remarks) == 0 {
			continue
		}
		if !first {
			WriteLines(w, "")
		}
		first = false
		margin := ""
		if s.title != "" {
			WriteLines(w, theme.Strong.Paint(safe.Line(s.title)))
			margin = indent
		}
		s.writeRows(w, margin, width)
		for _, remark := range s.remarks {
			WriteLines(w, wrapped(margin, remark, width)...)
		}
	}
}

func wrapped(margin string, c cell, width int) []string {
	return layout.Indent(margin, layout.Wrap(c.role, c.shown(), width-len(margin)))
}

func (s section) writeRows(w *bufio.Writer, margin string, width int) {
	const gap, narrowest = 2, 28
	texts := make([][]string, len(s.rows))
	widths := make([]int, len(s.columns))
	for i, r := range s.rows {
		texts[i] = each(r.cells, cell.shown)
		for j, text := range texts[i] {
			// One long rule pushes its own row along, and not the whole column.
			if used := layout.Width(text); used <= width*2/5 {
				widths[j] = max(widths[j], used)
			}
		}
	}
	for i, r := range s.rows {
		line, used, start := margin, len(margin), len(margin)
		var below []string
		for j, c := range r.cells {
			text := texts[i][j]
			pad := max(start-used, min(j, 1)*gap)
			room := width - used - pad
			switch {
			case text == "":
			case c.code || j < len(r.cells)-1 || layout.Width(text) <= room:
				line, used = line+layout.Spaces(pad)+c.role.Paint(text), used+pad+layout.Width(text)
			case room >= narrowest:
				lines := layout.Wrap(c.role, text, room)
				line, below = line+layout.Spaces(pad)+lines[0], layout.Indent(layout.Spaces(used+pad), lines[1:])
			default:
				below = wrapped(margin+indent+indent, c, width)
			}
			start += widths[j] + gap
		}
		WriteLines(w, line)
		WriteLines(w, below...)
		for _, detail := range r.details {
			WriteLines(w, wrapped(margin+indent+indent, detail, width)...)
		}
	}
}

func writeMarkdown(w *bufio.Writer, sections ...section) {
	for _, s := range sections {
		if s.title != "" && len(s.rows)+len(s.remarks) > 0 {
			WriteLines(w, "", "### "+safe.Markdown(s.title))
		}
		if len(s.rows) > 0 {
			writeTableHead(w, s.columns)
		}
		for _, r := range s.rows {
			cells := make([]string, len(s.columns))
			copy(cells, each(r.cells, cell.markdown))
			last := &cells[len(cells)-1]
			for _, detail := range r.details {
				*last = strings.TrimPrefix(*last+"<br>"+detail.markdown(), "<br>")
			}
			WriteLines(w, tableLine(cells))
		}
		for _, remark := range s.remarks {
			WriteLines(w, "", remark.prose(safe.Code))
		}
	}
}

func writeTableHead(w *bufio.Writer, columns []string) {
	WriteLines(w, "", tableLine(columns), "|"+strings.Repeat(" --- |", len(columns)))
}

func tableLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

// prose is a sentence as Markdown. What it quotes in backticks becomes code, spelt by span.
func (c cell) prose(span func(string) string) string {
	parts := strings.Split(c.shown(), "`")
	// Stray or doubled backticks are a user's, and stay text.
	if len(parts)%2 == 0 || strings.Contains(c.text, "``") {
		return safe.Markdown(c.shown())
	}
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = safe.Markdown(part)
		} else {
			parts[i] = cmp.Or(span(part), part)
		}
	}
	return strings.Join(parts, "")
}

// markdown is a cell of a table.
func (c cell) markdown() string {
	switch {
	case !c.code:
		return c.prose(safe.Cell)
	case c.role == theme.Struck:
		return "~~" + safe.Cell(c.shown()) + "~~"
	}
	return safe.Cell(c.shown())
}

// sentence makes one of a clause.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return prose.Capital(strings.TrimSuffix(clause, ".")) + "."
}
