package ui

import (
	"context"

	"gatewalk/internal/tidy"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings/edit"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

// fixer is the dialogue of lint --fix.
type fixer struct {
	*dialogue
	report.Findings                 // As the files are now.
	offered         map[string]bool // What is not to be asked again, although the files are read again.
}

// run offers edits until none is left. Each moves lines, and can bring rules to life, so the settings
// are read again after it.
func (f *fixer) run() error {
	before := len(f.Policy.Rules())
	for edits := 0; ; edits++ {
		plan, err := f.offerTidying()
		if err == nil && plan == nil && !f.yes {
			plan = f.offerTheRest()
		}
		if err != nil || plan == nil {
			if edits > 0 {
				f.tell(theme.Strong, report.Tidied(before, len(f.Policy.Rules()), edits, f.undoable))
				f.say("")
			}
			return err
		}
		if err = f.write(plan); err != nil {
			return err
		}
		if f.Findings, err = f.findings(); err != nil {
			return err
		}
	}
}

// offerTheRest returns the first accepted plan that changes verdicts. The repairs of allow rules come
// after the plan, so that a leftover is dropped and not brought to life.
func (f *fixer) offerTheRest() *edit.Plan {
	plan := f.offerRepairs(report.Filter(f.Found, func(f lint.Finding) bool { return f.Check != lint.DeadAllow }))
	if plan == nil {
		plan = f.offerPlan()
	}
	if plan == nil {
		plan = f.offerRepairs(f.Found)
	}
	return plan
}

// offerTidying returns the plan that takes out the removable rules, if it is accepted.
func (f *fixer) offerTidying() (*edit.Plan, error) {
	const key = "tidying"
	change := lint.Tidy(f.Found)
	if len(change.Off) == 0 || f.offered[key] || f.stopped {
		return nil, nil
	}
	plan, err := edit.Prepare(change)
	if err != nil || plan.Empty() {
		return nil, err
	}
	f.say(theme.Strong.Paint(report.TidyTitle(len(change.Off))))
	for _, finding := range f.Found {
		// Someone who meant a dead rule to work had better mend it than lose it.
		if finding.Removable && finding.Repair != nil {
			text := f.Policy.Where(finding.At) + ": " + finding.Message
			if !f.yes {
				text += " To mend it instead, answer n: its repair is offered later."
			}
			f.tell(theme.Muted, text)
		}
	}
	if f.offered[key] = !f.confirm(plan); f.offered[key] {
		return nil, nil
	}
	return plan, nil
}

// offerRepairs returns the plan of the first repair that is accepted.
func (f *fixer) offerRepairs(found []lint.Finding) *edit.Plan {
	for _, finding := range found {
		isClutter := finding.Check.Severity() == lint.Note // The plan takes those together.
		if finding.Repair == nil || isClutter || f.stopped || f.offered[finding.At.File+finding.Repair.Summary] {
			continue
		}
		f.offered[finding.At.File+finding.Repair.Summary] = true
		repair, err := tidy.Prepare(f.host, f.query, finding)
		if err != nil {
			continue // It stays among the findings, with its remedy.
		}
		f.tell(theme.Strong, finding.Repair.Summary+".")
		f.say(report.EffectLines(repair.Effects, textWidth())...)
		f.tell(theme.Plain, f.Policy.Where(finding.At)+": "+finding.Message)
		if f.confirmDiff(repair.Plan) {
			return repair.Plan
		}
	}
	return nil
}

// offerPlan returns the default plan of gatewalk tidy, if it is accepted.
func (f *fixer) offerPlan() *edit.Plan {
	const key = "plan"
	if f.offered[key] || f.stopped {
		return nil
	}
	f.offered[key] = true
	answer, edits, err := f.tidyPlan(context.Background(), f.Policy)
	if err != nil {
		f.notice("the allow lists were not tidied: " + err.Error())
	}
	if err != nil || edits.Empty() {
		return nil
	}
	f.say(answer.Lines(textWidth())...)
	f.say("", "gatewalk tidy lets you choose among these groups.")
	if !f.ask(edits, true) {
		return nil
	}
	return edits
}
