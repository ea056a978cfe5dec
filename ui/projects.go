package ui

import (
	"context"
	"errors"

	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
)

const projectsUsage = "look across every project that the client knows"

func (in *invocation) survey(withLint bool) (*tidy.Machine, error) {
	if in.demo || in.query.From != "" || len(in.claudeLine) > 0 || in.query.Question.Skill+in.query.Question.Agent != "" {
		return nil, errors.New("--projects is about your own settings, so it takes no --demo, --from, --skill, --agent or claude flags")
	}
	progress := newProgress()
	defer progress.clear()
	m, err := tidy.Survey(context.Background(), in.host, in.query, withLint, progress.of("Reading projects"))
	if err != nil {
		return nil, err
	}
	return m, wouldNotStart(m.Base)
}

// listProjects answers rules --projects.
func (in *invocation) listProjects(list report.Projects, markdown bool) (err error) {
	switch list.Machine, err = in.survey(false); {
	case err != nil:
		return err
	case in.json:
		return in.printJSON(list.JSON())
	case markdown:
		list.Markdown(in.out)
	default:
		list.Text(in.out, textWidth())
	}
	return nil
}

// lintProjects answers lint --projects, after it has offered to move the common rules.
func (in *invocation) lintProjects(options lintOptions) (*rules.Policy, []lint.Finding, error) {
	m, err := in.survey(true)
	if err != nil {
		return nil, nil, err
	}
	d := in.newDialogue(false, in.json)
	defer d.talk.Flush()
	if options.fix {
		if moved, err := offerMove(d, m); err != nil {
			return nil, nil, err
		} else if moved {
			return in.lintProjects(lintOptions{})
		}
	}
	if !in.json {
		d.say(report.Surveyed(m), "")
	}
	return m.Base, m.Findings, nil
}

// offerMove reports whether the common rules were moved.
func offerMove(d *dialogue, m *tidy.Machine) (bool, error) {
	progress := newProgress()
	change, moved := m.Move(progress.of("Asking git which files are shared"))
	if progress.clear(); len(moved) == 0 {
		d.say("No rule can move to user settings. To tidy one project, run gatewalk lint --fix in it.", "")
		return false, nil
	}
	plan, err := edit.Prepare(change)
	if err != nil {
		return false, err
	}
	if d.say(report.MoveLines(m, moved, len(plan.Files), textWidth())...); !d.ask(plan, true) {
		return false, nil
	}
	return true, d.write(plan)
}
