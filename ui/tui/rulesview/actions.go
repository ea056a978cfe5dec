package rulesview

import (
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
	"gatewalk/ui/tui/view"
)

// act carries out a key that does something with the selected row.
func (v *View) act(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	r := v.selected()
	switch {
	case keyTidy.Matches(msg):
		return v.tidy(s)
	case keyFix.Matches(msg):
		return fix(s, r.finding)
	case keyOpen.Matches(msg):
		return v.open(s, r)
	case r.source == nil:
	case keyEdit.Matches(msg):
		return view.Send(view.Edit{At: v.positionOf(r)})
	case keyScope.Matches(msg), keySwitch.Matches(msg) && r.rule == nil:
		return view.Send(s.ToggledScope(r.source.Scope))
	case r.rule == nil:
	case keySwitch.Matches(msg), keyRemove.Matches(msg) && r.draft:
		return view.Send(s.Toggled(r.rule))
	case keyWrite.Matches(msg) && r.draft:
		return apply("Add "+describe(r.rule)+" to "+string(r.source.Scope)+" settings.", rules.Change{Add: []*rules.Rule{r.rule}})
	case keyRemove.Matches(msg):
		return apply("Remove "+describe(r.rule)+".", rules.Change{Off: []*rules.Rule{r.rule}})
	case keyMove.Matches(msg) && !r.draft:
		if err := edit.Editable(r.source); err != nil {
			return view.Fail(err)
		}
		v.moving = r.rule
	}
	return nil
}

func apply(title string, change rules.Change) tea.Cmd {
	return view.Send(view.Apply{Title: title, Change: change})
}

func describe(rule *rules.Rule) string { return "the " + string(rule.Behavior) + " rule " + rule.Text }

func (v *View) positionOf(r row) rules.Position {
	switch {
	case r.rule != nil:
		return r.rule.At
	case r.finding != nil:
		return r.finding.At
	}
	return rules.Position{File: r.source.File}
}

func (v *View) open(s *view.Session, r row) tea.Cmd {
	if r.finding != nil && r.finding.Proof != nil {
		return view.Send(view.OpenCall{Call: r.finding.Proof.Call})
	}
	if r.rule != nil {
		if call, ok := advice.Example(s.Policy, r.rule); ok {
			return view.Send(view.OpenCall{Call: call})
		}
	}
	return view.Send(view.Notice{Text: "There is no call to explore for this row."})
}

// move takes the key that names the new scope. Any other cancels.
func (v *View) move(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	rule := v.moving
	v.moving = nil
	for _, scope := range writableScopes {
		if !keyMoveTo(scope).Matches(msg) {
			continue
		}
		change, err := edit.Move(s.Base, rule, scope)
		if err != nil {
			return view.Fail(err)
		}
		title := "Move " + describe(rule) + " to " + string(scope) + " settings."
		if len(change.Add) > 0 {
			v.wanted = new(view.KeyOf(change.Add[0]))
			if text := change.Add[0].Text; text != rule.Text {
				title += " There, " + text + " names the same files."
			}
		}
		return apply(title, change)
	}
	return nil
}

func fix(s *view.Session, f *lint.Finding) tea.Cmd {
	switch {
	case f == nil:
		return view.Send(view.Notice{Text: "Lint has found nothing to fix in this row."})
	case f.Repair != nil:
		return func() tea.Msg {
			repair, err := tidy.Prepare(s.Host, s.Query, s.Base, *f)
			if err != nil {
				return view.Fail(err)()
			}
			return view.Apply{Title: f.Repair.Summary + ". " + strings.Join(report.Effects(repair.Effects), " "), Plan: repair.Plan}
		}
	case f.Removable:
		return apply("Remove "+describe(f.Rule)+". That changes no verdict.", rules.Change{Off: []*rules.Rule{f.Rule}})
	}
	return view.Fail(errors.New("this fix takes a choice of yours: e opens the file, and x removes the rule"))
}

func (v *View) tidy(s *view.Session) tea.Cmd {
	if !v.isAbout(s) || v.removable == 0 {
		return view.Send(view.Notice{Text: "No rule can be removed without changing a verdict for someone."})
	}
	return apply(report.TidyTitle(v.removable), lint.Tidy(v.found))
}
