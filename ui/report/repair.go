package report

import (
	"errors"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/theme"
)

// TidyTitle offers to take out the removable rules.
func TidyTitle(count int) string {
	return "Remove " + prose.Count(count, "rule") + ". That changes no verdict, in any mode, for anyone."
}

// Repair is a finding's repair, ready to be offered.
type Repair struct {
	Summary string
	Plan    *edit.Plan
	Effects []string // What it changes, a sentence each. They may quote users' text.
}

// PrepareRepair plans the repair of a finding in p, and tries it on a copy of the host.
func PrepareRepair(host settings.Host, query settings.Query, p *rules.Policy, f lint.Finding) (Repair, error) {
	plan, err := planOf(f)
	if err != nil {
		return Repair{}, err
	}
	files := map[string]string{}
	for _, file := range plan.Files {
		files[file.Path] = file.After
	}
	after, err := settings.Load(host.Overlay(files), query)
	if err != nil {
		return Repair{}, err
	}
	if plan.Empty() || slices.ContainsFunc(after.Sources(), func(source *rules.Source) bool {
		return files[source.File] != "" && source.State == rules.Rejected && f.Check != lint.Credential
	}) {
		return Repair{}, errors.New("this needs an editor: the client would still drop the file")
	}
	return Repair{f.Repair.Summary, plan, effects(p, after)}, nil
}

func planOf(f lint.Finding) (*edit.Plan, error) {
	switch repair := f.Repair; {
	case repair.Source == nil:
		return edit.Prepare(repair.Change)
	case repair.Key == "":
		return edit.Revive(repair.Source)
	default:
		return edit.Relocate(repair.Source, f.At, repair.Key)
	}
}

// effects says which verdicts a repair changes, those that become looser first.
func effects(before, after *rules.Policy) []string {
	const mostEach = 4
	var sentences []string
	report := compare.Policies(before, after)
	for _, changes := range [][]compare.Change{report.Looser, report.Tighter} {
		for _, change := range changes[:min(len(changes), mostEach)] {
			call := strings.TrimSpace("`" + change.Call.String() + "` " + change.When)
			sentences = append(sentences, call+": "+theme.Word(change.Before)+" → "+theme.Word(change.After)+".")
		}
		if more := len(changes) - mostEach; more > 0 {
			sentences = append(sentences, "And "+prose.Count(more, "more change")+" in that direction.")
		}
	}
	if sentences = append(sentences, report.Notes...); len(sentences) == 0 {
		return []string{"No call was found whose verdict it changes here."}
	}
	return sentences
}
