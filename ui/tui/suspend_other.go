//go:build !unix

package tui

import tea "charm.land/bubbletea/v2"

func suspend() tea.Cmd { return nil }

func (*Model) suspendOnSignal(*tea.Program) (stop func()) { return func() {} }
