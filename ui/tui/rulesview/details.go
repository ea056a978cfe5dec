package rulesview

import (
	"slices"
	"strconv"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/gates"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// details says all about a row, or about the rule that is being typed.
func (v *View) details(s *view.Session, r row, width, height int) []string {
	var lines []string
	switch {
	case v.form != nil:
		lines = draftLines(s, v.form.draft(s), width, height)
	case v.page == findingsPage && r.finding != nil:
		lines = append(wholeRule(r.rule, width), report.FindingLines(s.Base, *r.finding, width)...)
	case r.rule != nil:
		lines = ruleLines(s, s.Policy, r, width, height)
	case r.source != nil && r.gate == "":
		lines = layout.Paragraph(theme.Plain, sourceText(s.Policy, r.source), width)
	case r.gate != "" || v.inTable:
		lines = layout.Wrap(theme.Plain, gateTexts[r.gate], width)
	case r.title != "":
		lines = layout.Wrap(theme.Muted, keyPick+" selects this group, to remove, move or merge its rules together.", width)
	}
	return layout.Clip(lines, height, width)
}

// wholeRule spells out a rule that may be too long for its row.
func wholeRule(rule *rules.Rule, width int) []string {
	const columns, mostLines = 30, 3
	if rule == nil || len(rule.Text) <= width-columns {
		return nil
	}
	return layout.Clip(layout.Paragraph(theme.Strong, rule.Text, width), mostLines, width)
}

var gateTexts = map[rules.Behavior]string{
	"": "The rules of all scopes count together, whichever file they are in. " +
		"For the mode, the scope further up wins. What is in ( ) is not in effect.",
	rules.DenyRule: "A call that matches a deny rule is refused, in every mode. " +
		"No allow rule overrides that, however specific, and whatever its scope.",
	rules.AskRule: "A call that matches an ask rule prompts, even if an allow rule matches too. " +
		"Where nobody can answer, it is refused.",
	rules.AllowRule: "A call that matches an allow rule runs without a prompt, if no deny or ask rule matched first. " +
		"The mode decides what no rule matches.",
}

var scopeMeanings = map[rules.Scope]string{
	rules.Managed: "set by your organisation",
	rules.CLI:     "given on the claude command line, for one run",
	rules.Local:   "yours, for this project",
	rules.Project: "shared with everyone who clones the project",
	rules.User:    "yours, for every project",
}

func sourceText(p *rules.Policy, source *rules.Source) string {
	text := prose.Capital(scopeMeanings[source.Scope]) + "."
	if source.State == rules.Missing {
		return text + " There is no such file, and none is needed."
	}
	if status := p.SourceStatus(source); !status.Active() {
		return text + " Not in effect: " + status.Why + "."
	}
	return text
}

func draftLines(s *view.Session, draft *rules.Rule, width, height int) []string {
	if draft == nil {
		return layout.Wrap(theme.Muted, "Type a rule, such as Bash(npm run *), Read(.env), Edit(src/**), "+
			"WebFetch(domain:example.com) or mcp__server__tool. It is tried in memory: no file changes.", width)
	}
	return ruleLines(s, s.Policy.With(rules.Change{Add: []*rules.Rule{draft}}), draftRow(s.Policy, draft), width, height)
}

// ruleLines reads a rule out, and fills the room that is left with examples.
func ruleLines(s *view.Session, p *rules.Policy, r row, width, height int) []string {
	meaning := probe.Reading(p, r.rule)
	lines := layout.Clip(layout.Paragraph(theme.Plain, meaning.Text, width), max(height/3, 2), width)
	isExact := r.rule.Family() == rules.BashFamily && r.rule.Command().IsExact()
	if whole := wholeRule(r.rule, width); whole != nil && !r.draft && isExact {
		// The reading and the examples would only repeat it.
		lines = slices.Concat(whole, []string{"It is for this one command, as it is spelt here."})
		meaning.Matches, meaning.Misses = nil, nil
	}
	if status := p.Status(r.rule); !status.Active() && status.Hold != rules.Malformed {
		lines = append(lines, layout.Paragraph(theme.Warn, "Not in effect: "+status.Why+".", width)...)
	} else if f := r.finding; f != nil {
		text := f.Message + " " + f.Remedy
		if r.rule.Flaw() != "" { // The reading has said why.
			text = f.Remedy
		}
		lines = append(lines, layout.Paragraph(report.SeverityRole(f.Check.Severity()), text, width)...)
	}
	var usage []string
	if s.Recorded.Calls > 0 && !r.draft {
		usage = layout.Wrap(theme.Muted, usageText(s, r.rule), width)
	}
	room := height - len(lines) - len(usage)
	misses := min(len(meaning.Misses), max(room/2, room-len(meaning.Matches), 0))
	matches := min(len(meaning.Matches), max(room-misses, 1))
	examples := exampleLines(s.Unchanged(), p, r.rule, meaning.Matches[:matches], meaning.Misses[:misses], width)
	lines = append(lines, examples...)
	if len(lines)+len(usage) <= height {
		lines = append(lines, usage...)
	}
	return lines
}

func usageText(s *view.Session, rule *rules.Rule) string {
	calls := prose.Count(s.Recorded.Calls, "recorded call") + " in this project."
	if isUnused(s, rule) {
		return "Unused: it matches none of " + calls
	}
	return "It matches " + strconv.Itoa(s.Recorded.Uses[view.KeyOf(rule)]) + " of " + calls
}

// exampleLines shows calls with their verdicts, and with those that a what-if has replaced.
func exampleLines(was, p *rules.Policy, rule *rules.Rule, matches, misses []rules.Call, width int) []string {
	calls, widest := slices.Concat(matches, misses), 0
	lines := make([]string, len(calls))
	for i, call := range calls {
		lines[i] = layout.OneLine(call.String())
		widest = max(widest, min(layout.Width(lines[i]), width/2))
	}
	for i, call := range calls {
		lead := ""
		switch i {
		case len(matches):
			lead = "but not"
		case 0:
			lead = "matches"
		}
		verdict, winner := gates.Verdict(p, call)
		outcome := theme.Verdict(verdict)
		if before, _ := gates.Verdict(was, call); before != verdict {
			outcome = theme.Muted.Paint(theme.Word(before)+" → ") + outcome
		}
		if winner != nil && winner != rule {
			outcome += theme.Muted.Paint(" by " + layout.OneLine(winner.Text))
		}
		lines[i] = layout.Truncate(theme.Muted.Paint(layout.Fit(lead, 8))+layout.Fit(lines[i], widest)+"  "+outcome, width)
	}
	return lines
}
