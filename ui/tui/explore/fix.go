package explore

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// fixRow is a change that is proven to give another verdict.
type fixRow struct {
	advice.Fix
	rank int // From 1.
	goal advice.Goal
}

// lines gives the best way to let a call run with what else it does, and the others in brief.
func (r fixRow) lines(a *answer, c columns, selected bool) []string {
	const briefly = 2
	lead := strconv.Itoa(r.rank)
	switch {
	case c.labelled:
	case r.goal == advice.Stop:
		lead = "To stop"
	default:
		lead = "Fix"
	}
	width := c.width - len(lead) - 1
	lines := paragraph(theme.Plain, r.Summary, width)
	if selected || r.rank == 1 && a.Verdict != rules.Allow {
		lines = append(lines, paragraph(theme.Muted, r.Effect, width)...)
	} else {
		lines = layout.Clip(lines, briefly, width)
	}
	return layout.Hang(theme.Accent.Paint(lead)+" ", lines)
}

func (r fixRow) place() (*rules.Source, rules.Position) {
	if r.Source != nil && len(r.Source.Faults) > 0 {
		return r.Source, r.Source.Faults[0].At
	}
	for _, changed := range [][]*rules.Rule{r.Change.Off, r.Change.Add} {
		if len(changed) > 0 {
			return changed[0].Source, changed[0].At
		}
	}
	return nil, rules.Position{}
}

func (r fixRow) identity() view.RuleKey { return view.RuleKey{Text: r.Summary} }

func (r fixRow) hints(*view.Session) []view.Key {
	switch r.Kind {
	case advice.ChangeRules:
		return []view.Key{keyTry.As("try"), keyUse}
	case advice.RepairFile:
		return []view.Key{keyUse.As("repair"), keyEditor}
	case advice.ChangeByHand:
		return []view.Key{keyTry.As("try"), keyEditor}
	default:
		return []view.Key{keyTry.As("try")}
	}
}

func (r fixRow) press(a *answer, msg tea.KeyPressMsg) tea.Cmd {
	s := a.session
	switch {
	case !keyTry.Matches(msg) && !keyUse.Matches(msg):
		return nil
	case r.Editable() && keyUse.Matches(msg):
		return view.Send(view.Apply{Title: r.Summary, Change: r.Change})
	case r.Kind == advice.Respell:
		return view.Send(view.OpenCall{Call: r.Call})
	case r.Kind == advice.RepairFile:
		plan, err := edit.Revive(r.Source)
		if err != nil {
			return view.Fail(err)
		}
		return view.Send(view.Apply{Title: "Repair " + s.Policy.Place().Short(r.Source.File) + ". " + r.Effect, Plan: plan})
	}
	return r.try(s)
}

// try makes the fix in memory: its rules as a what-if, and the rest as flags or suppositions.
func (r fixRow) try(s *view.Session) tea.Cmd {
	change, query := r.Change, s.Query
	var also tea.Cmd
	switch {
	case r.Kind == advice.ChangeMode:
		also = view.Send(view.TryMode{Mode: r.Mode})
	case r.Kind == advice.TrustFolder:
		query.Trust = new(true)
		also = view.Send(view.Requery{Query: query})
	case len(r.Flags) > 0:
		var err error
		if query.Launch, err = settings.ParseLaunch(slices.Concat(query.Launch.Args, r.Flags)); err != nil {
			return view.Fail(err)
		}
		change.Add = slices.DeleteFunc(slices.Clone(change.Add), func(rule *rules.Rule) bool { return rule.Source.Kind == rules.FlagsSource })
		also = view.Send(view.Requery{Query: query})
	}
	return tea.Batch(view.Send(s.Trying(change)), also)
}
