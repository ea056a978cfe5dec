package app

import (
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/settings/edit"
	"gatewalk/ui/safe"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
)

// preview opens the dialog that shows a change as a diff and asks whether to write it.
func (m *Model) preview(apply view.Apply) tea.Cmd {
	s := m.session
	return func() tea.Msg {
		plan, err := apply.Plan, error(nil)
		if plan == nil {
			plan, err = edit.Prepare(apply.Change)
		}
		if err == nil && plan.Empty() {
			err = errors.New("the files are like that already, so there is nothing to write")
		}
		if err != nil {
			return view.Fail(err)()
		}
		role, footnote, confirm := theme.Muted, "Each file is backed up first, outside the repository.", write(plan)
		if !onDisk(s, plan) {
			role, footnote, confirm = theme.Warn, "This is an example, so nothing can be written.", nil
		}
		d := newDialog("Preview", func(width int) []string {
			lines := view.Wrap(theme.Strong, view.OneLine(apply.Title), width)
			lines = append(lines, view.Wrap(role, footnote, width)...)
			return append(lines, diffLines(plan.Diff(), width)...)
		})
		d.confirm = confirm
		return d
	}
}

// onDisk reports whether the plan's paths name the files that the session was read from.
func onDisk(s *view.Session, plan *edit.Plan) bool {
	for _, file := range plan.Files {
		if path, ok := s.Host.OnDisk(file.Path); !ok || path != file.Path {
			return false
		}
	}
	return s.Example == ""
}

func write(plan *edit.Plan) tea.Cmd {
	return func() tea.Msg {
		written, err := plan.Apply()
		var said []string
		for _, file := range written {
			said = append(said, file.String())
		}
		if err != nil {
			said = append(said, err.Error())
		}
		return filesChanged{view.Notice{Text: strings.Join(said, " "), Failed: err != nil}}
	}
}

// diffLines paints a diff. Long lines are wrapped: nobody should confirm what they cannot see.
func diffLines(diff string, width int) []string {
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
