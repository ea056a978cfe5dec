package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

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
	return &dialog{title: title, content: content, port: viewport.New(0, 0)}
}

func (m *Model) pressInDialog(msg tea.KeyMsg) tea.Cmd {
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
	d.port.Height = max(height-2, 1)
	if d.port.Width != inner {
		d.port.Width = inner
		d.port.SetContent(strings.Join(d.content(inner), "\n"))
	}
	pane := view.Pane{Title: d.title, Focused: true}
	if total := d.port.TotalLineCount(); total > d.port.Height {
		pane.Note = fmt.Sprintf("lines %d–%d of %d", d.port.YOffset+1, min(d.port.YOffset+d.port.Height, total), total)
	}
	return pane.Render(layout.Indent(" ", strings.Split(d.port.View(), "\n")), width, height)
}
