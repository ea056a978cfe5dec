package explore

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"gatewalk/internal/expect"
	"gatewalk/rules"
	"gatewalk/ui/tui/view"
)

func supposeHook(s *view.Session) tea.Cmd {
	query := s.Query
	query.Question.Hook = view.Cycle([]rules.Verdict{"", rules.Allow, rules.Ask, rules.Deny}, query.Question.Hook, 1)
	return view.Send(view.Requery{Query: query})
}

func supposeTrust(s *view.Session) tea.Cmd {
	query := s.Query
	query.Trust = nil
	if s.Query.Trust == nil {
		query.Trust = new(!s.Base.Place().Trusted)
	}
	return view.Send(view.Requery{Query: query})
}

func writeWhatIfs(s *view.Session) tea.Cmd {
	change := rules.Change{Add: s.WhatIf.Add, Off: s.WhatIf.Off, Set: s.WhatIf.Set}
	if len(change.Add)+len(change.Off)+len(change.Set) == 0 {
		return view.Fail(errors.New("there is nothing to write: first switch a rule off, or try a fix, with space"))
	}
	return view.Send(view.Apply{Title: "Write the what-ifs", Change: change})
}

// expect adds the call, with its verdict, to the project's expectations.
func (v *View) expect(s *view.Session) tea.Cmd {
	if v.answer == nil {
		return nil
	}
	call, policy := v.answer.Call, v.answer.Policy
	return func() tea.Msg {
		notice, err := expect.Add(s.Host, s.Query, policy, call)
		if err != nil {
			return view.Failure(err)
		}
		return view.Notice{Text: notice}
	}
}
