package app

import (
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/ui/view"
)

func (m *Model) preview(view.Apply) tea.Cmd { return view.Fail(errors.ErrUnsupported) }
