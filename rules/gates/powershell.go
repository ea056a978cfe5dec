package gates

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/powershell"
)

// checkPowerShell checks each command of a PowerShell line.
func (w *walk) checkPowerShell() {
	text := strings.TrimSpace(w.call.Argument)
	line := powershell.Parse(text)
	if line.Obstacle != "" || len(line.Commands) == 0 {
		w.checkPowerShellWhole(text, line)
		return
	}
	for i := range line.Commands {
		c := &line.Commands[i]
		l := w.newLane(c.Text)
		l.finding = w.checkCmdlet(l, c, len(line.Commands) > 1)
	}
	if len(line.Commands) == 1 {
		return
	}
	var whole commandHits
	w.tryPowerShellRules(&whole, text, func(rule *rules.Rule) bool { return rule.Behavior == rules.AllowRule && rule.Command().IsExact() })
	for _, l := range w.lanes {
		if l.cause == NoRule && whole.allow.rule != nil {
			l.finding = whole.allow.wholeLine()
		}
	}
}

// checkPowerShellWhole checks a line that the client will not approve command by command. Deny and
// ask rules still apply to the commands in it.
func (w *walk) checkPowerShellWhole(text string, line *powershell.Line) {
	l := w.newLane(text)
	var found commandHits
	w.tryPowerShellRules(&found, text, func(rule *rules.Rule) bool { return rule.Behavior != rules.AllowRule || rule.Command().IsExact() })
	var files finding
	for i := range line.Commands {
		inner := w.cmdletRules(&line.Commands[i])
		found.deny, found.ask = cmp.Or(found.deny, inner.deny), cmp.Or(found.ask, inner.ask)
		if f := w.checkCmdletFiles(&line.Commands[i]); f.verdict == rules.Deny {
			files = cmp.Or(files, f)
		}
	}
	switch {
	case found.deny.rule != nil:
		l.finding = found.deny.finding(strings.ToLower(text))
	case files.verdict != "":
		l.finding = files
	case found.ask.rule != nil:
		l.finding = found.ask.finding(strings.ToLower(text))
	case found.allow.rule != nil && len(line.Commands) == 0:
		l.finding = byRule(found.allow.rule)
	default:
		l.finding = finding{
			gate: SafetyGate, verdict: rules.Ask, cause: TooComplex,
			why: "The client cannot analyse this line: " + cmp.Or(line.Obstacle, "it holds no command") + ". Only a rule for all of PowerShell approves such a line.",
		}
	}
}

// checkCmdlet takes one command through the gates.
func (w *walk) checkCmdlet(l *lane, c *powershell.Command, compound bool) finding {
	found := w.cmdletRules(c)
	files := w.checkCmdletFiles(c)
	byHit := func(hit commandHit) finding {
		if hit.subject != pattern.SingleBlanks(strings.ToLower(c.Text)) {
			seen := "Deny and ask rules see past aliases, quotes and git's own options"
			if hit.rule.Behavior == rules.AllowRule {
				seen = "Rules see through PowerShell's aliases"
			}
			l.remark(GateOf(hit.rule.Behavior), seen+", so this counts as "+shell.Quoted(hit.subject)+".")
		}
		return byRule(hit.rule)
	}
	switch {
	case found.deny.rule != nil:
		return byHit(found.deny)
	case files.verdict == rules.Deny:
		return files
	case found.ask.rule != nil:
		return byHit(found.ask)
	case files.verdict == rules.Ask:
		return files
	case compound && c.ChangesFolder():
		return shellCheck("The client cannot tell what paths mean after " + shell.Quoted(c.Name) + ", so it approves that only as a call of its own.")
	case c.Objection() != "" && !found.allow.exact:
		return shellCheck("No rule with a * can approve it: " + c.Objection() + ".")
	case found.allow.rule != nil:
		return byHit(found.allow)
	case w.acceptsEdits() && c.Edits():
		return approved(EditsAccepted, w.Mode().Mode.Label()+" mode approves this cmdlet inside the working directories.")
	}
	readOnly, hindrance := c.ReadOnly()
	switch {
	case readOnly:
		return approved(ReadOnly, "It is a read-only command, which needs no rule.")
	case hindrance != "":
		return needsApproval(NoRule, "No rule allows it, and it does not count as read-only: "+hindrance+".")
	}
	return needsApproval(NoRule, "No rule allows it, and it is not a read-only command.")
}

// cmdletRules finds the rules for a command. Allow rules see it as typed, but for an alias; deny
// and ask rules also see it without quotes, a call operator, a module, an extension or git's own options.
func (w *walk) cmdletRules(c *powershell.Command) commandHits {
	var found commandHits
	typed := c.Text
	if rest, ok := strings.CutPrefix(typed, c.Name); ok {
		typed = c.Cmdlet() + rest
	}
	w.tryPowerShellRules(&found, typed, func(*rules.Rule) bool { return true })
	for _, form := range slices.Compact(append(c.Spellings(), c.Text)) {
		if !strings.EqualFold(form, typed) {
			w.tryPowerShellRules(&found, form, restricts)
		}
	}
	return found
}

func (w *walk) tryPowerShellRules(found *commandHits, text string, applies func(*rules.Rule) bool) {
	subject := pattern.SingleBlanks(strings.ToLower(text))
	w.Candidates(rules.PowerShellFamily, subject, func(rule *rules.Rule) {
		if rule.Command().Matches(subject) && applies(rule) && w.noteMatch(rule, subject) {
			found.add(commandHit{rule, subject, rule.Command().IsExact()})
		}
	})
}
