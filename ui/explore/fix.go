package explore

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/theme"
	"gatewalk/ui/view"
)

// fixRow is a change that is proven to give another verdict.
type fixRow struct{ advice.Fix }

// brief is the fix's summary, with its files named by scope as they are in the rest of the list.
func (r fixRow) brief(a *answer) string {
	text, p := r.Summary, a.session.Policy
	for _, rule := range r.Change.Off {
		text = strings.Replace(text, " at "+p.Where(rule.At), " at "+shortPlace(rule.Source, rule.At), 1)
	}
	for _, rule := range r.Change.Add {
		text = strings.Replace(text, " in "+p.Where(rule.At), " in "+string(rule.Source.Scope)+" settings", 1)
	}
	return text
}

func (r fixRow) cells(a *answer) cells {
	return cells{kind: theme.Accent.Paint("fix"), text: view.OneLine(strings.TrimSuffix(r.brief(a), ".")), standing: theme.Verdict(r.Verdict)}
}

func (r fixRow) explain(*answer) string { return strings.TrimSpace(r.Summary + " " + r.Effect) }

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

func (r fixRow) press(s *view.Session, msg tea.KeyMsg) tea.Cmd {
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
		return view.Send(view.Apply{Title: "Repair " + s.Policy.Place.Short(r.Source.File) + ". " + r.Effect, Plan: plan})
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
