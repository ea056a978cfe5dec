package explore

import (
	"slices"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

const (
	exampleCount = 5
	mostRecorded = 3 // Of the examples.
)

// start is the screen before there is a call: some calls to try, and the settings that were found.
type start struct {
	session *view.Session
	calls   []example
}

type example struct {
	shown
	decision gates.Decision
}

// examples are the latest calls that were held up, and then some that these settings bear on.
func (st *start) examples(s *view.Session) []example {
	if st.session == s {
		return st.calls
	}
	*st = start{session: s}
	add := func(sh shown, most int) {
		if len(st.calls) < most && !slices.ContainsFunc(st.calls, func(e example) bool { return e.text == sh.text }) {
			st.calls = append(st.calls, example{sh, gates.Decide(sh.under(s), sh.call)})
		}
	}
	for _, record := range s.Recorded.Latest {
		if record.Outcome.Notable() && len(st.calls) < mostRecorded {
			add(recorded(record), mostRecorded)
		}
	}
	for _, call := range advice.TypicalCalls(s.Policy, exampleCount) {
		add(shown{text: call.String(), call: call}, exampleCount)
	}
	return st.calls
}

func (v *View) renderStart(s *view.Session, width, height int) []string {
	sources := settingsSources(s.Policy)
	found := slices.DeleteFunc(slices.Clone(sources), func(source *rules.Source) bool { return source.State == rules.Missing })
	intro := layout.Wrap(theme.Plain, "See what Claude Code would do with a tool call, and which line of which file decides it. Nothing that you type is run.", width-2)
	title := theme.Strong.Paint("Settings") + theme.Muted.Paint("  the rules of all these count together")
	switch fault := s.Policy.Refusal(); {
	case v.waiting != nil:
		intro = paragraph(theme.Plain, "No verdict yet: "+v.waiting.Error()+".", width-2)
	case fault != nil:
		intro = paragraph(theme.Bad, report.WouldNotStart(s.Policy, fault), width-2)
	case len(found) == 0:
		intro = layout.Wrap(theme.Plain, "There are no settings here, so only the client's defaults decide. "+
			view.KeySetup.Name()+" opens a demo project that has rules in every scope.", width-2)
	}
	if len(found) == 0 {
		title, found = theme.Strong.Paint("Where settings can go"), sources
	}
	lines := slices.Concat(
		layout.Fill(nil, min(height/12, 1)),
		v.field(nil, width, min(v.input.Wrapped(width-2).Height(nil), max(height/3, 1))),
		layout.Indent("  ", layout.Fill(intro, max(len(intro), 2))),
		[]string{"", theme.Strong.Paint("Calls to try")})
	lines = append(lines, v.exampleLines(v.start.examples(s), width, max(height-len(lines), 1))...)
	if height-len(lines) >= 3 {
		lines = append(lines, "", title)
		lines = append(lines, layout.Clip(sourceLines(s.Policy, found, width), height-len(lines), width)...)
	}
	return lines
}

func (v *View) exampleLines(examples []example, width, height int) []string {
	const verdict = 14
	call := min(max((width-verdict)/2, width-verdict-30), 48)
	if width < narrow {
		call = width - verdict - 1
	}
	line := func(i int) string {
		d := &examples[i].decision
		return layout.Fit(layout.Excerpt(examples[i].text, call-1), call) + layout.Fit(theme.Verdict(d.Verdict), verdict) + theme.Muted.Paint(report.Because(d, d.Deciding))
	}
	lines := v.list.Render(len(examples), height, line)
	if !v.inList && len(lines) > 0 {
		lines[0] = view.Gutter(false) + line(0)
	}
	return lines
}

// settingsSources lists the settings files, and the flags if they hold a rule.
func settingsSources(p *rules.Policy) []*rules.Source {
	return slices.DeleteFunc(p.Sources(), func(source *rules.Source) bool {
		isFile := source.Kind == rules.SettingsSource && (source.File != "" || source.State != rules.Missing)
		return !isFile && (source.Kind != rules.FlagsSource || len(source.Rules) == 0)
	})
}

func sourceLines(p *rules.Policy, sources []*rules.Source, width int) []string {
	names, file := make([]string, len(sources)), 0
	for i, source := range sources {
		names[i] = layout.TruncateLeft(safe.Line(p.Where(rules.Position{File: source.File})), width/2)
		file = max(file, layout.Width(names[i]))
	}
	var lines []string
	for i, source := range sources {
		state, why := theme.Muted.Paint(prose.Count(len(source.Rules), "rule")), ""
		switch {
		case source.State == rules.Missing:
			state = ""
		case source.State == rules.Rejected:
			state, why = theme.Bad.Paint("✗ ignored"), source.Why
		case source.State != rules.Loaded:
			state, why = theme.Warn.Paint("! not read"), source.Why
		case source.NeedsTrust && !p.Place().Trusted:
			state += theme.Warn.Paint(", folder not trusted")
		}
		lines = append(lines, "  "+theme.Muted.Paint(layout.Fit(string(source.Scope), 9))+layout.Fit(names[i], file)+"  "+state)
		lines = append(lines, layout.Indent(layout.Spaces(11), paragraph(theme.Muted, why, width-11))...)
	}
	return lines
}
