package explore

import (
	tea "charm.land/bubbletea/v2"

	"gatewalk/rules/advice/protect"
	"gatewalk/settings"
	"gatewalk/ui/report"
	"gatewalk/ui/tui/view"
)

// routes shows the other ways to the file, host or command of the call.
func (v *View) routes(s *view.Session) tea.Cmd {
	if v.answer == nil {
		return nil
	}
	p, decision := v.answer.Policy, &v.answer.Decision
	return func() tea.Msg {
		target, err := protect.TargetOf(p.Place(), decision)
		if err != nil {
			return view.Failure(err)
		}
		project := settings.NewProject(s.Host, p)
		found := report.Protection{Plan: protect.Fix(p, []protect.Target{target.Survey(p.Place(), project)}, protect.Options{})}
		found.Partial, found.Verbose, found.OnScreen = project.Partial, true, true
		return view.Show{Title: "Routes", Lines: found.Lines}
	}
}
