package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"
	"mvdan.cc/sh/v3/shell"

	"gatewalk/rules/advice"
	"gatewalk/settings"
	"gatewalk/ui/tui/view"
)

func (m *Model) editFlags() {
	m.flags = &view.Input{Placeholder: "flags, such as -p --permission-mode acceptEdits"}
	if args := m.wanted.Launch.Args; len(args) > 0 {
		m.flags.Set(advice.ShellWords(args) + " ")
	}
}

func (m *Model) pressInFlags(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case keyCancel.Matches(msg):
		m.flags = nil
	case keyUseFlags.Matches(msg):
		args, err := shell.Fields(m.flags.Text(), m.session.Base.Place().Getenv)
		if err != nil {
			return view.Fail(fmt.Errorf("a shell could not read these flags; put each rule in quotes (%w)", err))
		}
		return m.launch(args)
	default:
		m.flags.Update(msg)
	}
	return nil
}

func (m *Model) toggleHeadless() tea.Cmd {
	launch := m.wanted.Launch
	if !launch.Print {
		return m.launch(slices.Concat([]string{"-p"}, launch.Args))
	}
	return m.launch(slices.DeleteFunc(slices.Clone(launch.Args), func(arg string) bool { return arg == "-p" || arg == "--print" }))
}

// launch asks about another claude command line. One that cannot be read stays open for editing.
func (m *Model) launch(args []string) tea.Cmd {
	launch, err := settings.ParseLaunch(args)
	if err != nil {
		return view.Fail(err)
	}
	m.flags = nil
	query := m.wanted
	query.Launch = launch
	if len(launch.Unknown) > 0 {
		m.notice.Text = "gatewalk does not know " + advice.ShellWords(launch.Unknown) + ", and takes it to change nothing."
	}
	return m.reload(query)
}
