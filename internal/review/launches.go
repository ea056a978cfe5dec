package review

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/risk"
	"gatewalk/settings/workflow"
)

// oneLaunch reviews the launch that the query names.
func (r *repository) oneLaunch() error {
	before, after, err := r.SurveyLaunch(r.query.From)
	if err != nil {
		return err
	}
	return r.launches(before, after)
}

// allLaunches reviews the workflows, some other files, and those that name a stray file of settings or a
// module with options.
func (r *repository) allLaunches(names []string) error {
	if len(r.changed) == 0 {
		return nil
	}
	strays, modules := r.strayFiles(), r.modules()
	var words []string
	for _, name := range strays {
		words = append(words, path.Base(name))
	}
	for _, name := range modules {
		words = append(words, workflow.ModuleName(name))
	}
	starters, err := r.starters(words)
	if err = cmp.Or(err, r.Fetch(modules...)); err != nil {
		return err
	}
	namedBy := r.namers(strays, starters)
	names = slices.Concat(names, slices.Collect(maps.Values(namedBy)))
	if len(modules) > 0 && len(starters) > 0 {
		names = slices.Concat(names, modules, starters)
	}
	for _, name := range r.Files {
		if workflow.IsWorkflow(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	before, after := r.Survey(names)
	err = r.launches(before, after)
	for _, module := range modules {
		r.add(termFindings(before.Imported(module, starters), after.Imported(module, starters)), "", "")
	}
	for _, stray := range slices.Sorted(maps.Keys(namedBy)) {
		if !r.judged[stray] {
			r.unexamined(stray, "it holds settings, and "+r.place.Short(namedBy[stray])+", which starts the client, names it")
		}
	}
	return err
}

// starters lists the programs that hold one of some words, and may start the client.
func (r *repository) starters(words []string) ([]string, error) {
	if len(words) == 0 {
		return nil, nil
	}
	names, err := r.Mentioning(words)
	return slices.DeleteFunc(names, func(name string) bool {
		return r.roleOf(name) != program || !workflow.MayStartClient(r.Text(name))
	}), err
}

// namers finds, for each of some files, a program that names it.
func (r *repository) namers(strays, programs []string) map[string]string {
	namedBy, byBase := map[string]string{}, map[string][]string{}
	for _, stray := range strays {
		byBase[path.Base(stray)] = append(byBase[path.Base(stray)], stray)
	}
	for _, name := range programs {
		for _, word := range risk.PathsIn(r.Text(name)) {
			for _, stray := range byBase[path.Base(word)] {
				if strings.HasSuffix(stray, path.Clean("/"+word)) {
					namedBy[stray] = name
				}
			}
		}
	}
	return namedBy
}

// launches compares two surveys.
func (r *repository) launches(before, after workflow.Survey) error {
	r.options(before, after)
	earlier, _ := match(before.Callers, after.Callers)
	for _, caller := range after.Callers {
		if old := earlier[caller]; old != nil {
			r.add(termFindings(old.Terms, caller.Terms), "", "")
		} else {
			r.add(termFindings(nil, []workflow.Term{caller.Uses()}), "", "")
		}
	}
	earlier, gone := match(before.Launches, after.Launches)
	for _, launch := range after.Launches {
		old := earlier[launch]
		if i := slices.IndexFunc(before.Launches, launch.SharesJob); old == nil && i >= 0 {
			old = before.Launches[i] // What it can do, the job could do before.
			r.add([]Finding{launchFinding(launch, Looser, NewLaunch)}, "", "")
		}
		if err := r.launch(old, launch); err != nil && r.query.From != "" {
			return err
		} else if err != nil {
			r.unexamined(r.place.Abs(launch.At.File), err.Error())
		}
	}
	for _, launch := range gone {
		r.add([]Finding{launchFinding(launch, Tighter, Removed)}, "", "")
	}
	return nil
}

// options compares the options that no launch accounts for. Those of a file that is gone may have moved.
func (r *repository) options(before, after workflow.Survey) {
	var moved []workflow.Term
	for _, file := range r.changed {
		if r.Changes[file].IsGone() {
			terms, _, _ := before.Options(file) // What cannot be read excuses nothing.
			moved = append(moved, terms...)
		}
	}
	for _, file := range r.changed {
		terms, startsClient, err := after.Options(file)
		if err != nil {
			r.unexamined(file, err.Error())
		} else if old, started, _ := before.Options(file); startsClient && started {
			r.add(termFindings(old, terms), "", "")
		} else if startsClient {
			r.add(slices.DeleteFunc(termFindings(moved, terms), func(f Finding) bool { return f.Old }), "", "")
		}
	}
}

// match finds each launch's earlier version, and the launches that have no later one.
func match(before, after []*workflow.Launch) (earlier map[*workflow.Launch]*workflow.Launch, gone []*workflow.Launch) {
	earlier, gone = map[*workflow.Launch]*workflow.Launch{}, slices.Clone(before)
	for level := range workflow.IdentityLevels {
		waiting, taken := map[string][]*workflow.Launch{}, map[*workflow.Launch]bool{}
		for _, old := range gone {
			waiting[old.Identity(level)] = append(waiting[old.Identity(level)], old)
		}
		for _, launch := range after {
			if alike := waiting[launch.Identity(level)]; earlier[launch] == nil && len(alike) > 0 {
				earlier[launch], taken[alike[0]], waiting[launch.Identity(level)] = alike[0], true, alike[1:]
			}
		}
		gone = slices.DeleteFunc(gone, func(old *workflow.Launch) bool { return taken[old] })
	}
	return earlier, gone
}

func launchFinding(launch *workflow.Launch, direction Direction, concern Concern) Finding {
	origin := compare.Origin{Old: concern == Removed, At: launch.At, Launcher: &launch.Launcher}
	return Finding{Kind: WorkflowChange, Direction: direction, Severity: Low, Origin: origin, Concern: concern}
}

// launch reviews a launch against an earlier one, or against nil.
func (r *repository) launch(old, launch *workflow.Launch) error {
	if old != nil {
		r.add(termFindings(old.Terms, launch.Terms), "", launch.Name)
		if launch.Equals(old) && !launch.NamesFiles() && r.query.From == "" {
			return nil
		}
	}
	v, err := r.LoadLaunch(r.query, old, launch)
	if err != nil {
		return err
	}
	if r.query.From != "" {
		r.after = v.After
	}
	for _, source := range v.After.Sources() {
		r.judged[r.place.Abs(source.File)] = true
	}
	if old != nil {
		r.add(between(v, r), "", launch.Name)
		return nil
	}
	v.Before = withoutLaunch(v.After)
	parts := append(termFindings(nil, launch.Terms), between(v, r)...)
	r.add(fold(launchFinding(launch, Looser, NewLaunch), parts), "", launch.Name)
	return nil
}

// withoutLaunch is the same run with nothing of its own: no flags, settings, servers or command.
func withoutLaunch(p *rules.Policy) *rules.Policy {
	plain, command := p.Setup(), p.Skill(p.Question().Skill)
	isOwn := func(source *rules.Source) bool {
		return source == command || source.Scope == rules.CLI || source.Scope == rules.User
	}
	plain.Launch = rules.Launch{Print: plain.Launch.Print}
	plain.Sources = slices.DeleteFunc(plain.Sources, isOwn)
	plain.Servers = slices.DeleteFunc(slices.Clone(plain.Servers), func(s rules.Server) bool { return isOwn(s.Source) })
	return rules.Merge(plain)
}

// fold makes one finding of a new launch and all that it brings. What is unexamined stays apart.
func fold(whole Finding, parts []Finding) []Finding {
	var apart []Finding
	for _, part := range sorted(parts) {
		switch {
		case part.Kind == Unexamined || part.Kind == ScriptChange:
			apart = append(apart, part)
		case part.Rule != nil && part.Rule.Source.AddedBy != "":
			whole.Severity, whole.Concern = High, NewTagMode
		case part.Direction == Tighter:
		default:
			whole.add(part)
		}
	}
	return append(apart, whole)
}

// add gives a new launch the example of one of its parts. It also keeps each part that is high.
func (f *Finding) add(part Finding) {
	f.Examples = append(f.Examples, part.Examples[:min(len(part.Examples), 1)]...)
	if f.Policy = cmp.Or(f.Policy, part.Policy); part.Severity == High {
		f.Severity, f.Parts = High, append(f.Parts, part)
	}
}

// termFindings compares what two versions give a run beyond its verdicts.
func termFindings(before, after []workflow.Term) []Finding {
	gained, lost := workflow.Unsettled(before, after)
	var findings []Finding
	for i, term := range slices.Concat(gained, lost) {
		f := unexamined(compare.Origin{At: term.At, Old: i >= len(gained)})
		if f.Term = term; term.IsJudged() {
			f.Kind, f.Direction, f.Severity = WorkflowChange, Looser, severity(term.Kind != workflow.WritesOther)
		}
		findings = append(findings, f)
	}
	return findings
}
