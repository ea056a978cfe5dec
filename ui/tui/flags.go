package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"gatewalk/rules"
	"gatewalk/rules/shell"
	"gatewalk/settings"
	"gatewalk/ui/tui/view"
)

func (m *Model) editFlags() {
	m.flags = &view.Input{Placeholder: "flags, such as -p --permission-mode acceptEdits"}
	m.launches = m.findLaunches()
	if args := m.wanted.Launch.Args; len(args) > 0 {
		m.flags.Set(shell.Spell(args...) + " ")
	}
}

func (m *Model) pressInFlags(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case keyCancel.Matches(msg):
		m.flags = nil
	case keyUseFlags.Matches(msg):
		return m.launch(settings.ReadLaunch(m.flags.Text(), m.session.Base.Place().Getenv))
	case keyLaunch.Matches(msg):
		return m.stepLaunch(msg.Code == tea.KeyUp)
	default:
		m.flags.Update(msg)
	}
	return nil
}

func (m *Model) toggleHeadless() tea.Cmd {
	launch := m.wanted.Launch
	if !launch.Print {
		return m.launch(settings.ParseLaunch(slices.Concat([]string{"-p"}, launch.Args)))
	}
	return m.launch(settings.ParseLaunch(slices.DeleteFunc(slices.Clone(launch.Args), func(arg string) bool { return arg == "-p" || arg == "--print" })))
}

// launch asks about another claude command line. One that cannot be read stays open for editing.
func (m *Model) launch(launch rules.Launch, err error) tea.Cmd {
	if err != nil {
		return view.Fail(err)
	}
	m.flags = nil
	query := m.wanted
	query.Launch = launch
	if len(launch.Unknown) > 0 {
		m.notice.Text = "gatewalk does not know " + shell.Spell(launch.Unknown...) + ", and takes it to change nothing."
	}
	return m.reload(query)
}
