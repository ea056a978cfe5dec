package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/layout"
	"gatewalk/ui/tui/view"
)

// dialog is a scrolling text that covers the view: the help, or the preview of a change.
type dialog struct {
	title   string
	content func(width int) []string
	confirm tea.Cmd // Nil if there is nothing to confirm.
	port    viewport.Model
}

func newDialog(title string, content func(width int) []string) *dialog {
	return &dialog{title: title, content: content, port: viewport.New()}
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
		d.port, _ = d.port.Update(msg)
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
	inner := max(width-4, 1)
	d.port.SetHeight(max(height-2, 1))
	if d.port.Width() != inner {
		d.port.SetWidth(inner)
		d.port.SetContentLines(d.content(inner))
	}
	pane := view.Pane{Title: d.title, Focused: true}
	if total, top := d.port.TotalLineCount(), d.port.YOffset(); total > d.port.Height() {
		pane.Note = fmt.Sprintf("lines %d–%d of %d", top+1, min(top+d.port.Height(), total), total)
	}
	return pane.Render(layout.Indent(" ", strings.Split(d.port.View(), "\n")), width, height)
}
