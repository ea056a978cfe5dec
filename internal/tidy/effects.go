package tidy

import (
	"path/filepath"
	"slices"

	"gatewalk/internal/review"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/risk"
	"gatewalk/settings"
	"gatewalk/settings/edit"
)

// Effects is what writing a plan would do to verdicts.
type Effects struct {
	// Report is for this person in this folder, once it is trusted.
	compare.Report
	// A rule that leaves one scope may still be covered here by another, which others do not have.
	LooserForTeammates, LooserElsewhere []compare.Difference
	// Keys are the changed settings that have a direction, such as what the classifier or the sandbox is told.
	Keys []review.Finding
	// Unexamined lists the plan's settings files that the client does not read in this folder.
	Unexamined []string

	after *rules.Policy
}

// EffectsOf reads the settings as they are before a plan and after it, and compares them.
func EffectsOf(host settings.Host, query settings.Query, plan *edit.Plan) (Effects, error) {
	query.Trust, query.Everything = new(true), true
	was, will := map[string]string{}, map[string]string{}
	var absent, removed []string
	for _, file := range plan.Files {
		was[file.Path], will[file.Path] = file.Before, file.After
		if file.Before == "" {
			absent = append(absent, file.Path)
			delete(was, file.Path)
		}
		if file.Removes() {
			removed = append(removed, file.Path)
			delete(will, file.Path)
		}
	}
	before, err := settings.Load(host.Overlay(was, absent...), query)
	if err != nil {
		return Effects{}, err
	}
	after, err := settings.Load(host.Overlay(will, removed...), query)
	if err != nil {
		return Effects{}, err
	}
	e := Effects{Report: atWorst(before, after), Keys: review.Keys(before, after), after: after}
	for _, file := range plan.Files {
		sources := after.Sources()
		switch i := slices.IndexFunc(sources, func(s *rules.Source) bool { return s.File == file.Path }); {
		case i < 0 && filepath.Ext(file.Path) == ".json":
			e.Unexamined = append(e.Unexamined, file.Path)
		case i < 0:
		case sources[i].Scope == rules.Project:
			e.LooserForTeammates = e.looserWith(before, rules.Project)
		case sources[i].Scope == rules.User:
			e.LooserElsewhere = e.looserWith(before, rules.User)
		}
	}
	if len(e.Unexamined) == len(plan.Files) && len(plan.Files) > 0 {
		// An undo may be of an edit in another project.
		if folder := filepath.Dir(e.Unexamined[0]); filepath.Base(folder) == ".claude" && filepath.Dir(folder) != host.Dir {
			host.Dir = filepath.Dir(folder)
			return EffectsOf(host, settings.Query{}, plan)
		}
	}
	return e, nil
}

// atWorst compares two policies, and gives what gets looser by its worst example.
func atWorst(before, after *rules.Policy) compare.Report {
	report := compare.Policies(before, after)
	for i, d := range report.Looser {
		report.Looser[i], _ = risk.Worst(after, d)
	}
	return report
}

// looserWith lists what gets looser where only one scope is in force, and not here too.
func (e Effects) looserWith(before *rules.Policy, scope rules.Scope) []compare.Difference {
	here := map[rules.Position]bool{}
	for _, d := range e.Looser {
		here[d.At] = true
	}
	there := atWorst(Only(before, rules.Managed, scope), Only(e.after, rules.Managed, scope))
	return slices.DeleteFunc(there.Looser, func(d compare.Difference) bool { return here[d.At] })
}

// Only returns a policy as it would be on a machine with no settings but those of some scopes.
func Only(p *rules.Policy, scopes ...rules.Scope) *rules.Policy {
	setup := p.Setup()
	isOther := func(s *rules.Source) bool { return !slices.Contains(scopes, s.Scope) }
	setup.Sources = slices.DeleteFunc(slices.Clone(setup.Sources), isOther)
	setup.Servers = slices.DeleteFunc(slices.Clone(setup.Servers), func(s rules.Server) bool { return isOther(s.Source) })
	return rules.Merge(setup)
}
