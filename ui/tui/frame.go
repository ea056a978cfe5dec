package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules/advice"
	"gatewalk/settings"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

const (
	minFramedHeight = 10 // Below it, the view gets the whole window.
	minTabsWidth    = 60 // Below it, only the view in front is named, and the header may lack hints.
)

// View implements [tea.Model].
func (m *Model) View() tea.View {
	return tea.View{Content: strings.Join(m.frame(), "\n"), AltScreen: true}
}

// frame draws the window's lines.
func (m *Model) frame() []string {
	var header, footer []string
	if m.height >= minFramedHeight {
		header, footer = m.header(), m.footer()
	} else if m.flags != nil {
		header = []string{m.launchLine()}
	}
	height := max(m.height-len(header)-len(footer), 0)
	var body []string
	if m.dialog != nil {
		body = m.dialog.render(m.width, height)
	} else {
		body = m.views[m.front].Render(m.session, m.width, height)
	}
	lines := slices.Concat(header, layout.Fill(body, height), footer)
	for i, line := range lines {
		lines[i] = layout.Truncate(line, m.width)
	}
	return lines
}

func (m *Model) header() []string {
	if v, ok := m.views[m.front].(view.Detached); ok && v.HidesSession() && m.flags == nil {
		return []string{m.titleLine(), ""}
	}
	return []string{m.titleLine(), m.launchLine()}
}

// titleLine has the tabs and, before them, whatever makes this other than the user's real settings.
func (m *Model) titleLine() string {
	tabs, typing := "", m.views[m.front].Typing()
	for i, v := range m.views {
		// The numbers are shown only while they are keys.
		number := strconv.Itoa(i+1) + " "
		if typing {
			number = ""
		}
		switch {
		case i == m.front:
			tabs += theme.AccentBadge.Paint("[" + number + v.Title() + "]")
		case m.width >= minTabsWidth:
			tabs += " " + theme.Accent.Paint(number) + theme.Muted.Paint(v.Title()) + " "
		}
	}
	if typing {
		tabs = theme.Accent.Paint(keyNextView.Name()) + " " + tabs
	}
	title := " " + theme.Strong.Paint("gatewalk")
	if example := m.session.Example; example != "" {
		title += " " + theme.Muted.Paint(safe.Line(example))
	}
	switch {
	case m.session.WhatIfs() > 0:
		title = " " + theme.WarnBadge.Paint(" WHAT IF ") + " " + theme.Warn.Paint(prose.Count(m.session.WhatIfs(), "change")) +
			"  " + view.HintLine([]view.Key{keyReset}, m.width)
	case m.own != nil:
		title += "  " + view.HintLine([]view.Key{view.KeySetup.As("back")}, m.width)
	}
	return layout.Spread(title, tabs+" ", m.width)
}

// launchLine shows how the client is started, as a shell prompt would, and the mode that results.
func (m *Model) launchLine() string {
	p := m.session.Policy
	prompt := " " + theme.Muted.Paint(layout.TruncateLeft(safe.Line(advice.FromHome(p, p.Place().Dir)), m.width/4)+" $") + " claude "
	if m.flags != nil {
		return prompt + m.flags.Render(m.width-layout.Width(prompt)-1, true)
	}
	toggle := view.KeyHeadless
	if p.Launch().Print {
		toggle = toggle.As("drop -p")
	}
	line, mode := strings.TrimSuffix(prompt+layout.OneLine(advice.ShellWords(p.Launch().Args)), " "), m.modeLabel()+" "
	const gap = "   "
	room := m.width - 2*len(gap)
	if m.width >= minTabsWidth {
		// The flags give way, and then what is supposed. The first hint is how to read flags that are cut.
		rest := room - layout.Width(view.HintLine([]view.Key{keyFlags}, room))
		mode = layout.TruncateLeft(mode, rest-layout.Width(prompt)-1)
		line = layout.Truncate(line, rest-layout.Width(mode))
	}
	if hints := view.HintLine([]view.Key{keyFlags, toggle}, room-layout.Width(line+mode)); hints != "" {
		line += gap + hints
	}
	return layout.Spread(line, mode, m.width)
}

func (m *Model) modeLabel() string {
	label := theme.Muted.Paint(m.session.Policy.Mode().Mode.Label() + " mode")
	if m.session.Mode != "" {
		label = theme.Warn.Paint("trying " + m.session.Mode.Label() + " mode")
	}
	for _, supposed := range suppositions(m.session.Query) {
		label = theme.Warn.Paint(safe.Line(supposed)) + theme.Faint.Paint(" · ") + label
	}
	return label
}

// suppositions lists what the query takes as given, beyond files and flags.
func suppositions(query settings.Query) []string {
	var supposed []string
	add := func(prefix, value string) {
		if value != "" {
			supposed = append(supposed, prefix+value)
		}
	}
	add("hooks say ", string(query.Question.Hook))
	add("in skill ", query.Question.Skill)
	add("in agent ", query.Question.Agent)
	add("managed by ", query.Managed)
	switch {
	case query.Trust == nil:
	case *query.Trust:
		add("as if ", "trusted")
	default:
		add("as if ", "untrusted")
	}
	return supposed
}

// footer is a notice, in full, or else the keys that matter now.
func (m *Model) footer() []string {
	if m.notice.Text != "" {
		role, mark := theme.Accent, "● "
		if m.notice.Failed {
			role, mark = theme.Bad, "✗ "
		}
		return layout.Indent(" ", layout.Clip(layout.Wrap(role, mark+layout.OneLine(m.notice.Text), m.width-2), 4, m.width-2))
	}
	front := m.views[m.front]
	hints, always := front.Hints(), []view.Key{keyHelp, keyQuit}
	switch {
	case m.dialog != nil:
		hints, always = m.dialog.hints(), nil
	case m.flags != nil:
		hints, always = []view.Key{keyUseFlags, keyCancel, view.KeyClear}, nil
	case front.Typing():
		always = []view.Key{keyGuide}
	}
	right := view.HintLine(always, m.width/2)
	return []string{layout.Spread(" "+view.HintLine(hints, m.width-layout.Width(right)-4), right+" ", m.width)}
}
