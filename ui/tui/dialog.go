package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/ui/layout"
	"gatewalk/ui/tui/view"
)

// dialog is a scrolling text that covers the view: the help, or the preview of a change.
type dialog struct {
	title   string
	content func(width int) []string
	confirm tea.Cmd // Nil if there is nothing to confirm.

	lines []string // The content, for a width.
	width int
	top   view.List
}

func newDialog(title string, content func(width int) []string) *dialog {
	return &dialog{title: title, content: content}
}

func (m *Model) pressInDialog(msg tea.KeyPressMsg) tea.Cmd {
	d := m.dialog
	switch {
	case keyClose.Matches(msg), keyGuide.Matches(msg):
		m.dialog = nil
	case keyConfirm.Matches(msg) && d.confirm != nil:
		m.dialog = nil
		return d.confirm
	default:
		d.top.Update(msg, len(d.lines))
	}
	return nil
}

func (d *dialog) hints() []view.Key {
	scroll := view.KeySelect.As(keyScroll.Hint)
	if d.confirm != nil {
		return []view.Key{keyConfirm, keyClose.As("cancel"), scroll}
	}
	return []view.Key{scroll, keyClose}
}

func (d *dialog) render(width, height int) []string {
	if inner := max(width-4, 1); d.width != inner {
		// A line that is too wide goes on below, so that nothing is out of sight.
		d.lines, d.width = strings.Split(ansi.Hardwrap(strings.Join(d.content(inner), "\n"), inner, true), "\n"), inner
	}
	pane := view.Pane{Title: d.title, Focused: true}
	inSight := d.top.Scroll(d.lines, max(height-2, 1))
	if len(inSight) < len(d.lines) {
		pane.Note = fmt.Sprintf("lines %d–%d of %d", d.top.Cursor+1, d.top.Cursor+len(inSight), len(d.lines))
	}
	return pane.Render(layout.Indent(" ", inSight), width, height)
}
