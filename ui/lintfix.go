package ui

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"gatewalk/internal/text/safe"
	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/settings/edit"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

// fixer is the dialogue of lint --fix.
type fixer struct {
	*invocation
	yes     bool
	talk    *bufio.Writer // Standard output, unless that is for a program.
	answers *bufio.Reader
	offered map[string]bool // What is not to be asked again, although the files are read again.
	stopped bool
}

func (in *invocation) newFixer(options lintOptions) *fixer {
	f := &fixer{invocation: in, yes: options.yes, talk: in.out, answers: bufio.NewReader(os.Stdin), offered: map[string]bool{}}
	if in.json || options.sarif {
		f.talk = bufio.NewWriter(os.Stderr)
	}
	return f
}

// run offers edits until none is left, and returns the policy and the findings that remain. Each
// edit moves lines, and can bring rules to life, so the settings are read again after it.
func (f *fixer) run(p *rules.Policy, found []lint.Finding) (*rules.Policy, []lint.Finding, error) {
	defer f.talk.Flush()
	for {
		plan, err := f.offerTidying(p, found)
		if err == nil && plan == nil && !f.yes {
			plan = f.offerRepairs(p, found)
		}
		if err != nil || plan == nil {
			return p, found, err
		}
		written, err := plan.Apply()
		for _, file := range written {
			f.say(safe.Line(file.String()), "")
		}
		if err == nil {
			p, found, err = f.findings()
		}
		if err != nil {
			return nil, nil, err
		}
	}
}

// offerTidying returns the plan that takes out the removable rules, if it is accepted.
func (f *fixer) offerTidying(p *rules.Policy, found []lint.Finding) (*edit.Plan, error) {
	const key = "tidying"
	change := lint.Tidy(found)
	if len(change.Off) == 0 || f.offered[key] || f.stopped {
		return nil, nil
	}
	plan, err := edit.Prepare(change)
	if err != nil || plan.Empty() {
		return nil, err
	}
	f.say(theme.Strong.Paint(report.TidyTitle(len(change.Off))))
	for _, finding := range found {
		// Someone who meant a dead rule to work had better mend it than lose it.
		if finding.Removable && finding.Repair != nil {
			text := p.Where(finding.At) + ": " + finding.Message
			if !f.yes {
				text += " To mend it instead, answer n: its repair is offered next."
			}
			writeWrapped(f.talk, theme.Muted, text)
		}
	}
	if f.offered[key] = !f.confirm(plan); f.offered[key] {
		return nil, nil
	}
	return plan, nil
}

// offerRepairs returns the plan of the first repair that is accepted.
func (f *fixer) offerRepairs(p *rules.Policy, found []lint.Finding) *edit.Plan {
	for _, finding := range found {
		if finding.Repair == nil || f.stopped || f.offered[finding.At.File+finding.Repair.Summary] {
			continue
		}
		f.offered[finding.At.File+finding.Repair.Summary] = true
		repair, err := tidy.Prepare(f.host, f.query, p, finding)
		if err != nil {
			continue // It stays among the findings, with its remedy.
		}
		writeWrapped(f.talk, theme.Strong, finding.Repair.Summary+".")
		writeWrapped(f.talk, theme.Plain, p.Where(finding.At)+": "+finding.Message)
		for _, effect := range report.Effects(repair.Effects) {
			writeWrapped(f.talk, theme.Warn, effect)
		}
		if f.confirm(repair.Plan) {
			return repair.Plan
		}
	}
	return nil
}

// confirm shows a plan, and reports whether to write it.
func (f *fixer) confirm(plan *edit.Plan) bool {
	f.say(append(layout.DiffLines(plan.Diff(), textWidth()), "")...)
	if f.demo {
		f.say("The demo is only in memory, so nothing is written.", "")
		return false
	}
	if f.yes {
		return true
	}
	fmt.Fprint(f.talk, "Write this? [y/N, q to stop] ")
	f.talk.Flush()
	line, err := f.answers.ReadString('\n')
	answer := strings.ToLower(strings.TrimSpace(line))
	f.stopped = err != nil || answer == "q"
	if f.say(""); err != nil && answer == "" {
		f.say("No answer, so it is not written. In a script, add --yes.", "")
	}
	return answer == "y" || answer == "yes"
}

func (f *fixer) say(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(f.talk, line)
	}
}
