package report

import (
	"fmt"
	"slices"
	"strconv"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Tidy is a plan with some of its groups switched on.
type Tidy struct {
	*tidy.Plan
	*tidy.Trial
	Effects tidy.Effects // Of those groups, if they have been worked out.
}

// NewTidy is a plan as it is by default.
func NewTidy(plan *tidy.Plan) Tidy { return Tidy{Plan: plan, Trial: plan.Default} }

// Lines is the whole plan, as text.
func (t Tidy) Lines(width int) []string {
	lines := layout.Spaced(t.Summary(width), LooserLines(t.Effects, width))
	for _, g := range t.Groups {
		lines = append(lines, "", Box(slices.Contains(t.Chosen, g))+" "+theme.Strong.Paint(GroupTitle(g))+"  "+t.File(g))
		lines = append(lines, layout.Indent("    ", t.GroupLines(g, width-4))...)
	}
	if t.After > 0 {
		lines = slices.Concat(lines, []string{"", theme.Strong.Paint(t.LeftTitle())}, t.LeftLines(width))
	}
	return lines
}

// DroppedLines names the files that the client drops, since they may be why calls prompt.
func (t Tidy) DroppedLines(width int) (lines []string) {
	for _, source := range t.Policy.Dropped() {
		text := "! " + t.Policy.NotInEffect(source) + " Mend it first; gatewalk lint says how."
		lines = append(lines, layout.Paragraph(theme.Warn, text, width)...)
	}
	return lines
}

// grants returns the allow rules of a list, but for those of dropped files.
func grants(list []*rules.Rule) []*rules.Rule {
	return Filter(list, func(rule *rules.Rule) bool {
		return rule.Behavior == rules.AllowRule && rule.Source.State != rules.Rejected
	})
}

// Summary gives the rules and the prompts before and after, and the risks that are closed.
func (t Tidy) Summary(width int) []string {
	before := len(grants(t.Policy.Rules()))
	figure := func(name string, before, after int) string {
		return theme.Muted.Paint(name+" ") + theme.Strong.Paint(fmt.Sprintf("%d → %d", before, after))
	}
	line := figure("Allow rules", before, before+len(grants(t.Change.Add))-len(t.Change.Off))
	if t.Calls > 0 {
		line += "   " + figure("Prompts", t.Before, t.After)
	}
	if t.Closed > 0 {
		line += "   " + theme.Muted.Paint("Risky rules closed ") + theme.Strong.Paint(strconv.Itoa(t.Closed))
	}
	return layout.Spaced(t.DroppedLines(width), append([]string{line}, layout.Wrap(theme.Muted, t.evidence(), width)...))
}

// evidence says what the plan rests on.
func (t Tidy) evidence() string {
	text := "From " + prose.Count(t.Calls, "recorded call")
	if t.OnlyAdd {
		text = "From " + prose.Count(t.Recorded, "recorded prompt")
	}
	if t.Partial {
		text += ", the latest of more"
	}
	if t.Inferred > 0 {
		text += "; " + prose.Count(t.Inferred, "prompt") + " inferred, where the log does not say"
	}
	if t.Calls < tidy.EnoughCalls && !t.OnlyAdd {
		text += ": too few to drop a rule for being unused"
	}
	if t.After > t.Before {
		text += ". Risky and one-off calls would ask again"
	}
	return text + "."
}

// PromptsSentence says what an outcome does to the recorded prompts, if there are recorded calls.
func PromptsSentence(plan *tidy.Plan, o *tidy.Trial) string {
	if plan.Calls == 0 {
		return ""
	}
	calls := prose.Count(plan.Calls, "recorded call")
	return fmt.Sprintf("Of %s, %d would prompt, where %d do today.", calls, o.After, o.Before)
}

// Box is a group's switch.
func Box(isOn bool) string {
	if isOn {
		return theme.Good.Paint("[x]")
	}
	return theme.Muted.Paint("[ ]")
}

// File names the file that a group edits.
func (t Tidy) File(g *tidy.Group) string {
	return theme.Muted.Paint(layout.OneLine(t.Policy.Where(rules.Position{File: g.Source.File})))
}

// GroupTitle says what a group does.
func GroupTitle(g *tidy.Group) string {
	switch removed := len(g.Remove); g.Kind {
	case tidy.DropRisky:
		return "Remove " + prose.Count(removed, "risky rule") + " you may still use"
	case tidy.Narrow:
		if len(g.Add) == 0 {
			return "Remove " + prose.Count(removed, "risky rule")
		}
		return "Narrow " + prose.Count(removed, "risky rule") + " to what was used"
	case tidy.Allow:
		return "Add " + prose.Count(len(g.Add), "rule") + " for what keeps prompting"
	case tidy.Merge:
		return "Merge " + prose.Count(removed, "one-off") + " into general rules"
	case tidy.DropDead:
		return "Drop " + prose.Count(removed, "leftover")
	case tidy.DropUnused:
		return "Drop " + prose.Count(removed, "rule") + " used once or never"
	default:
		return "Let the sandbox approve commands"
	}
}

var removalReasons = map[tidy.Reason]string{
	tidy.Credential:   "it holds a credential",
	tidy.Fragment:     "it is a piece of a loop or condition",
	tidy.NeverMatches: "it can never match",
	tidy.SpansLines:   "it waits for the same script to come again",
	tidy.Duplicate:    "it is written twice",
	tidy.Covered:      "another rule covers it",
	tidy.ReadOnly:     "its usual forms run without a rule",
	tidy.GoneFolder:   "this machine does not have its folder",
	tidy.GoneScript:   "its script is not in the project",
	tidy.GoneServer:   "no file here configures its server",
	tidy.Merged:       "a general rule covers it",
	tidy.OneTime:      "unlikely to come again",
	tidy.UsedOnce:     "approved once, not needed since",
	tidy.Unused:       "no recorded call used it",
}

// entryWhy is a clause that says why a rule comes or goes.
func (t Tidy) entryWhy(g *tidy.Group, e tidy.Entry) string {
	unknown := ""
	if e.Risk.Can != 0 {
		unknown = "; " + e.Risk.Why()
	}
	switch by, isOpen := t.StillOpen[e.Rule]; {
	case by != nil:
		return e.Risk.Why() + "; " + by.Text + " at " + t.Policy.Where(by.At) + " still does"
	case isOpen:
		return e.Risk.Why() + "; that stays open without a rule"
	case e.Reason == tidy.Risky:
		return e.Risk.Why()
	case e.Behavior == rules.DenyRule:
		return "as a deny rule, it guards the secrets in that folder"
	case g.Kind == tidy.Allow:
		return "saves " + prose.Count(e.Prompts, "prompt") + unknown
	case e.Prompts > 0:
		return "needed " + prose.Count(e.Prompts, "time") + unknown
	}
	return removalReasons[e.Reason]
}

// GroupLines lists a group's rules, each with its reason.
func (t Tidy) GroupLines(g *tidy.Group, width int) []string {
	var lines []string
	switch {
	case g.Sandbox != nil:
		return t.sandboxLines(g.Sandbox, width)
	case g.Shared && g.Source.Scope != rules.Project:
		lines = layout.Wrap(theme.Warn, "Git tracks this file, and the calls of others who have it were not read.", width)
	case g.Shared:
		lines = layout.Wrap(theme.Warn, "Others share this file, and their calls were not read.", width)
	case g.Source.Scope == rules.User:
		lines = layout.Wrap(theme.Warn, "This file holds for all your projects.", width)
	}
	entries, column := slices.Concat(g.Remove, g.Add), 0
	for _, e := range entries {
		column = min(max(column, len(e.Text)+len("- ")), width*3/5)
	}
	for i, e := range entries {
		rule := []string{theme.Bad.Paint("- " + layout.Excerpt(e.Text, column-2))}
		if i >= len(g.Remove) { // Nobody should confirm a grant that they cannot see whole.
			rule = layout.Wrap(theme.Good, layout.OneLine("+ "+e.Text), column)
		}
		last, why := len(rule)-1, layout.Paragraph(theme.Muted, t.entryWhy(g, e), width-column-2)
		lines = slices.Concat(lines, rule[:last], layout.Hang(layout.Fit(rule[last], column+2), why))
	}
	return lines
}

func (t Tidy) sandboxLines(trial *tidy.SandboxTrial, width int) []string {
	const most = 4
	text := fmt.Sprintf("%s On your latest %s it would have saved %s. Commands can then still delete or reset "+
		"your project's files unasked.", fixes.Sentence(fixes.Steps(t.Policy, trial.Change)),
		prose.Count(trial.Calls, "shell call"), prose.Count(trial.Saves, "prompt"))
	excerpt := func(call rules.Call) string { return layout.Excerpt(call.String(), width-4) }
	lines := layout.Paragraph(theme.Plain, text, width)
	for i, calls := range [][]rules.Call{trial.Unasked, trial.Broken} {
		title := []string{"Harmful or declined, and would run unasked: ", "Would break in it: "}[i] +
			prose.Count(len(calls), "different call")
		lines = append(lines, titledList(theme.Warn, title, each(calls[:min(len(calls), most)], excerpt), most, width)...)
	}
	return lines
}

// LeftTitle heads the prompts that a plan leaves.
func (t Tidy) LeftTitle() string { return "What still prompts: " + strconv.Itoa(t.After) }

// LeftLines lists the most frequent of them, each with its best fix.
func (t Tidy) LeftLines(width int) (lines []string) {
	const lead = "       "
	shown := t.Left[:min(len(t.Left), tidy.MostAdvised)]
	for _, left := range shown {
		lines = append(lines, fmt.Sprintf("%5d  %s", left.Prompts, layout.Excerpt(left.Label, width-len(lead))))
		advice := layout.Paragraph(theme.Muted, firstFix(left.Advice), width-len(lead))
		lines = append(lines, layout.Indent(lead, layout.Clip(advice, 2, width-len(lead)))...)
	}
	if more := len(t.Left) - len(shown); more > 0 {
		lines = append(lines, lead+theme.Muted.Paint("And "+prose.Count(more, "other kind")+"; see gatewalk why."))
	}
	return lines
}
