package explore

import (
	"slices"
	"strings"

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
type fixRow struct{ advice.Fix }

// summaries shortens the fix's summary: brief names its files by scope, as the rest of the list
// does, and terse leaves them out.
func (r fixRow) summaries(p *rules.Policy) (brief, terse string) {
	brief, terse = r.Summary, r.Summary
	shorten := func(long, short string) {
		brief, terse = strings.Replace(brief, long, short, 1), strings.Replace(terse, long, "", 1)
	}
	for _, rule := range r.Change.Off {
		shorten(" at "+p.Where(rule.At), " at "+view.ShortPlace(rule.Source, rule.At))
	}
	for _, rule := range r.Change.Add {
		shorten(" in "+p.Where(rule.At), " in "+string(rule.Source.Scope)+" settings")
	}
	return brief, terse
}

func (r fixRow) cells(a *answer) cells {
	kind := "fix"
	if r.Verdict.Looseness() < a.Verdict.Looseness() {
		kind = "stop" // A call that runs may be just what the user wants, and then needs no fix.
	}
	shown := func(summary string) string { return layout.OneLine(strings.TrimSuffix(summary, ".")) }
	brief, terse := r.summaries(a.session.Policy)
	return cells{kind: theme.Accent.Paint(kind), text: shown(brief), terse: shown(terse), standing: theme.Verdict(r.Verdict)}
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

func (r fixRow) press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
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
