package report

import (
	"bufio"
	"strconv"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// FindingCounts sums findings up, as "1 error, 2 warnings". It is empty if there are none.
func FindingCounts(found []lint.Finding) string {
	var counts [lint.Note + 1]int
	for _, f := range found {
		counts[f.Check.Severity()]++
	}
	var parts []string
	for severity, count := range counts {
		if count > 0 {
			parts = append(parts, prose.Count(count, lint.Severity(severity).String()))
		}
	}
	return strings.Join(parts, ", ")
}

// FindingLines draws what a finding says, its proof and its remedy.
func FindingLines(p *rules.Policy, f lint.Finding, width int) []string {
	lines := layout.Wrap(theme.Plain, layout.OneLine(f.Message), width)
	if f.Proof != nil {
		lines = append(lines, layout.Hang(theme.Muted.Paint("Proof  "), proofLines(p, f, width-7))...)
	}
	return append(lines, layout.Hang(theme.Muted.Paint("Remedy "), layout.Wrap(theme.Plain, layout.OneLine(f.Remedy), width-7))...)
}

func proofLines(p *rules.Policy, f lint.Finding, width int) []string {
	proof := f.Proof
	var how []string
	if proof.Rule != nil && proof.Rule != f.Rule {
		how = append(how, "by "+code(proof.Rule.Text).shown())
	}
	if f.Check == lint.Covered && f.Rule.Behavior.Verdict() == proof.Verdict || f.Check == lint.ReadOnly {
		how = append(how, "with this rule off")
	}
	if proof.Mode != p.Mode().Mode {
		how = append(how, "in "+proof.Mode.Label()+" mode")
	}
	verdict := theme.Verdict(proof.Verdict) + " "
	outcome := layout.Hang(verdict, layout.Wrap(theme.Muted, strings.Join(how, ", "), width-layout.Width(verdict)))
	call := layout.Clip(layout.Wrap(theme.Plain, layout.Excerpt(proof.Call.String(), longest), width), 3, width)
	return joinOrStack(call, outcome, "", width)
}

// joinOrStack puts two blocks on one line if they fit, and otherwise the second below, after a margin.
func joinOrStack(first, second []string, margin string, width int) []string {
	if len(first) == 1 && len(second) == 1 && layout.Width(first[0])+2+layout.Width(second[0]) <= width {
		return []string{first[0] + "  " + second[0]}
	}
	return append(first, layout.Indent(margin, second)...)
}

// mostRepeats is how many more findings of a check the short text lists after the first.
const mostRepeats = 4

// WriteFindings writes findings check by check. The first of each is shown in full, and unless all is set,
// the next few take a line each.
func WriteFindings(w *bufio.Writer, p *rules.Policy, found []lint.Finding, width int, all bool) {
	for _, alike := range Runs(found, func(f lint.Finding) lint.Check { return f.Check }) {
		WriteLines(w, append(checkLines(p, alike, width, all), "")...)
	}
	WriteLines(w, layout.Wrap(theme.Plain, summary(p, found, all), width)...)
}

// checkLines draws the findings of one check, under its title and name.
func checkLines(p *rules.Policy, found []lint.Finding, width int, all bool) []string {
	const margin = "  "
	check := found[0].Check
	name := string(check)
	if len(found) > 1 {
		name += " (" + strconv.Itoa(len(found)) + ")"
	}
	severity := SeverityRole(check.Severity()).Paint(check.Severity().String() + ": ")
	title := layout.Hang(severity, layout.Wrap(theme.Strong, check.Title(), width-layout.Width(severity)))
	lines := joinOrStack(title, []string{theme.Muted.Paint(name)}, margin, width)
	for i, f := range found {
		where := margin + theme.Accent.Paint(safe.Line(p.Where(f.At)))
		switch {
		case i == 0 || all || f.Rule == nil:
			lines = append(append(lines, where), layout.Indent(margin+margin, FindingLines(p, f, width-2*len(margin)))...)
		case i <= mostRepeats || len(found) == mostRepeats+2:
			rule := layout.Wrap(theme.Plain, layout.Excerpt(f.Rule.Text, longest), width-2*len(margin))
			lines = append(lines, joinOrStack([]string{where}, rule, margin+margin, width)...)
		case i == mostRepeats+1:
			lines = append(lines, margin+theme.Muted.Paint("and "+strconv.Itoa(len(found)-i)+" more"))
		}
	}
	return lines
}

func summary(p *rules.Policy, found []lint.Finding, all bool) string {
	if len(found) == 0 {
		return "No findings in " + prose.Count(len(p.Rules()), "rule") + "."
	}
	text := FindingCounts(found) + "."
	for i, f := range found[1:] {
		if !all && f.Check == found[i].Check && f.Rule != nil {
			text += " --all shows each in full."
			break
		}
	}
	if removable := len(lint.Tidy(found).Off); removable > 0 {
		text += " --fix can remove " + prose.Count(removable, "rule") + " without changing a verdict."
	}
	return text
}
