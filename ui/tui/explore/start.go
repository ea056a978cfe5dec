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

const exampleCount = 5

// start is the screen before there is a call: some calls to try, and the settings that were found.
type start struct {
	policy    *rules.Policy
	decisions []gates.Decision
}

func (st *start) examples(p *rules.Policy) []gates.Decision {
	if st.policy != p {
		*st = start{policy: p}
		for _, call := range advice.TypicalCalls(p, exampleCount) {
			st.decisions = append(st.decisions, gates.Decide(p, call))
		}
	}
	return st.decisions
}

func (v *View) renderStart(s *view.Session, width, height int) []string {
	fieldHeight, inner := 3, width-2*len(margin)
	if height < 10 {
		fieldHeight = 1
	}
	sources := settingsSources(s.Policy)
	found := slices.ContainsFunc(sources, func(source *rules.Source) bool { return source.State != rules.Missing })
	intro := layout.Wrap(theme.Plain, "See what Claude Code would do with a tool call, and which line of which file decides it. Nothing that you type is run.", inner)
	title := "Settings, highest precedence first"
	switch fault := s.Policy.Refusal(); {
	case v.waiting != nil:
		intro = layout.Wrap(theme.Plain, "No verdict yet: "+layout.OneLine(v.waiting.Error())+".", inner)
	case fault != nil:
		intro = layout.Wrap(theme.Bad, layout.OneLine(report.WouldNotStart(s.Policy, fault)), inner)
	case !found:
		title = "Where gatewalk looked"
		intro = append(layout.Wrap(theme.Strong, "There are no settings here, so only the client's defaults decide.", inner),
			"Press "+theme.Accent.Paint(view.KeySetup.Name())+" to explore a demo project that has rules in every scope.")
	}
	lines := slices.Concat(v.field(width, fieldHeight), layout.Indent(margin, layout.Fill(intro, max(len(intro), 2))), []string{""})
	examples := v.start.examples(s.Policy)
	lines = append(lines, v.examplesPane(examples, width, min(len(examples)+2, height-len(lines)))...)
	return append(lines, sourcesPane(title, s.Policy, sources, width, height-len(lines))...)
}

func (v *View) examplesPane(examples []gates.Decision, width, height int) []string {
	const verdict = 14
	call := min((width-verdict)/2, 48)
	lines := v.list.Render(len(examples), height-2, func(i int) string {
		d := &examples[i]
		return layout.Fit(layout.OneLine(d.Call.String()), call) + " " + layout.Fit(theme.Verdict(d.Verdict), verdict) + theme.Muted.Paint(report.Because(d, d.Deciding))
	})
	return view.Pane{Title: "Calls to try", Note: v.list.Position(len(examples)), Focused: v.inList}.Render(lines, width, height)
}

// settingsSources lists the settings files, and the flags if they hold a rule.
func settingsSources(p *rules.Policy) []*rules.Source {
	return slices.DeleteFunc(slices.Clone(p.Sources()), func(source *rules.Source) bool {
		isFile := source.Kind == rules.SettingsSource && (source.File != "" || source.State != rules.Missing)
		return !isFile && (source.Kind != rules.FlagsSource || len(source.Rules) == 0)
	})
}

func sourcesPane(title string, p *rules.Policy, sources []*rules.Source, width, height int) []string {
	if height < 3 {
		return nil
	}
	pane, file := view.Pane{Title: title}, 0
	if len(sources) > height-2 {
		pane.Note = prose.Count(len(sources)-height+2, "more source") + " in Rules"
		sources = sources[:height-2]
	}
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = layout.TruncateLeft(safe.Line(p.Where(rules.Position{File: source.File})), width/2)
		file = max(file, layout.Width(names[i]))
	}
	var lines []string
	spare := height - 2 - len(sources)
	for i, source := range sources {
		name, state := theme.Plain, prose.Count(len(source.Rules), "rule")
		switch {
		case source.State == rules.Missing:
			name, state = theme.Muted, theme.Muted.Paint("missing")
		case source.State == rules.Rejected:
			state = theme.Bad.Paint("✗ dropped: " + layout.OneLine(source.Why))
		case source.State != rules.Loaded:
			state = theme.Warn.Paint("! " + string(source.State) + ": " + layout.OneLine(source.Why))
		case source.NeedsTrust && !p.Place().Trusted:
			state += theme.Warn.Paint(", untrusted")
		}
		line := "  " + name.Paint(layout.Fit(string(source.Scope), 9)+layout.Fit(names[i], file))
		if spare > 0 && layout.Width(line+state) > width-4 { // A long reason gets a line of its own.
			lines, line = append(lines, line), layout.Spaces(9)
			spare--
		}
		lines = append(lines, line+"  "+state)
	}
	return pane.Render(lines, width, len(lines)+2)
}
