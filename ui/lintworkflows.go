package ui

import (
	"gatewalk/rules/advice/lint"
	"gatewalk/settings"
)

// workflowFindings lints the repository's workflows, unless the command line asks about one launch.
// What cannot be read is a notice: it must not fail a check of the settings.
func (in *invocation) workflowFindings() []lint.Finding {
	if in.query.From != "" || len(in.claudeLine) > 0 {
		return nil
	}
	launchers, problems := settings.Launches(in.host)
	var runs [][]lint.Finding
	for _, launcher := range launchers {
		if p, err := settings.Load(in.host, settings.Query{From: launcher.Name, Managed: in.query.Managed}); err != nil {
			problems = append(problems, err)
		} else {
			runs = append(runs, lint.Workflow(p))
		}
	}
	for _, problem := range problems {
		in.notice("a workflow was not checked: " + problem.Error())
	}
	return lint.Join(runs...)
}
