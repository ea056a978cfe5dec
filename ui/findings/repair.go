package findings

import (
	"errors"
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings"
	"gatewalk/settings/edit"
	"gatewalk/ui/theme"
)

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
	if plan.Empty() || slices.ContainsFunc(after.Sources, func(source *rules.Source) bool {
		return files[source.File] != "" && source.State == rules.Rejected && f.Check != lint.Credential
	}) {
		return Repair{}, errors.New("this needs an editor: the client would still drop the file")
	}
	return Repair{f.Repair.Summary, plan, effects(p, after, f)}, nil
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

func effects(before, after *rules.Policy, f lint.Finding) []string {
	var sentences []string
	for _, call := range advice.TellingCalls(after, 50) {
		was, _ := before.Verdict(call)
		if is, _ := after.Verdict(call); is != was {
			sentences = append(sentences, call.String()+": "+theme.Word(was)+" → "+theme.Word(is))
		}
	}
	return sentences
}
