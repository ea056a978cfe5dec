package gates

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// shellWalk is the walk of a Bash line.
type shellWalk struct {
	*walk
	line     *shell.Line
	commands []*shell.Command // The command of each lane.
	folders
	leansOnMode bool // Only the mode approves one of the line's redirections.
}

// checkBash checks each command of a shell line, and then the way that they are put together.
func (w *walk) checkBash() {
	s := shellWalk{walk: w, line: w.shellLine()}
	s.followFolders()
	switch {
	case s.line.Obstacle != "":
		s.checkUnanalysed()
	case len(s.line.Commands) == 0:
		s.newLane(s.line.Text).finding = approved(ReadOnly, "It runs no command.")
		s.commands = append(s.commands, &shell.Command{})
		s.checkLine()
	default:
		for i := range s.line.Commands {
			c := &s.line.Commands[i]
			s.commands = append(s.commands, c)
			l := s.newLane(c.Text)
			l.finding = s.checkCommand(l, i)
		}
		s.checkLine()
	}
	if s.anyLane(isAskRule) {
		for _, l := range s.lanes {
			l.resists &^= deniedInAuto // An ask rule gets its prompt, even in auto mode.
		}
	}
	if !s.applySandbox() {
		s.checkForHost()
	}
	if strings.HasPrefix(w.call.Argument, w.idleCd()) {
		s.lanes[0].remark(DenyGate, "The client drops a leading `cd` to the folder that it is already in.")
	}
}

func (w *walk) runsBash() bool { return w.kind == rules.BashTool || w.kind == rules.MonitorTool }

// idleCd is the start of a line that the client removes before anything else sees the call.
func (w *walk) idleCd() string { return "cd " + w.Place().Dir + " && " }

func (w *walk) shellLine() *shell.Line {
	return shell.Parse(strings.TrimPrefix(w.call.Argument, w.idleCd()), w.Place().Home)
}

// checkCommand takes the line's command i through the gates.
func (s *shellWalk) checkCommand(l *lane, i int) finding {
	c := &s.line.Commands[i]
	if s.staysPut(c) {
		return approved(ReadOnly, "It changes to the folder that the client is already in, so it is skipped.")
	}
	found := s.commandRules(c)
	files := s.checkFiles(c)
	if found.deny.rule != nil && found.ask.exact && !found.deny.exact && s.triesExactFirst() {
		l.remark(DenyGate, found.deny.rule.Text+" matches, but the client first tries rules that spell out the whole command, and "+
			found.ask.rule.Text+" does. This is the one case in which ask beats deny.")
		found.deny = commandHit{}
	}
	switch {
	case files.verdict == rules.Deny && (found.deny.rule == nil || len(s.changes) > 0): // After a cd, the client names the path rule.
		return files
	case found.deny.rule != nil:
		return ruleFinding(l, c, found.deny)
	case found.ask.rule != nil:
		return ruleFinding(l, c, found.ask)
	}
	if clause := c.Objection(); clause != "" && !isFirm(files) {
		f := s.unanalysable("No rule with a * can approve it: " + clause + ". Only a rule that spells out the whole line can.")
		if f.resists != 0 || files.resists == 0 {
			return f
		}
	}
	switch {
	case files.verdict == rules.Ask && files.cause != changesFile:
		return files
	case found.allow.rule != nil:
		return ruleFinding(l, c, found.allow)
	case files.verdict == rules.Ask:
		files.cause = NoRule
		return files
	}
	return s.withoutRule(i)
}

// triesExactFirst reports whether the line gets as far as the check that prefers exact rules. The
// earlier ways out, for odd lines and for the sandbox, try all deny rules at once.
func (s *shellWalk) triesExactFirst() bool {
	objects := func(c shell.Command) bool { return c.Objection() != "" }
	return !s.line.Has(shell.Subshell) && len(s.changes) < 2 && !s.sandboxScreens() && !slices.ContainsFunc(s.line.Commands, objects)
}

// withoutRule decides a command that no rule matches and whose files are in order.
func (s *shellWalk) withoutRule(i int) finding {
	c := &s.line.Commands[i]
	readOnly, hindrance := s.line.ReadOnly(i)
	switch xargs := s.xargsObstacle(c); {
	case xargs != "":
		return needsApproval(NoRule, "Only a rule that names xargs can allow it, because "+xargs+".")
	case c.RiskySed():
		return needsApproval(ShellCheck, "No rule allows it, and the client approves `sed` by itself only to print numbered lines or for one plain s/a/b/.")
	case readOnly:
		return approved(ReadOnly, "It is a read-only command, which needs no rule.")
	case s.acceptsEdits() && c.EditsFiles():
		return approved(EditsAccepted, s.Mode().Mode.Label()+" mode approves simple file commands inside the working directories.")
	}
	why := "No rule allows it, and it is not a read-only command."
	if name := c.Name(); s.acceptsEdits() && (name == "mv" || name == "touch") {
		why = "No rule allows it. " + s.Mode().Mode.Label() + " mode approves mkdir, rm, cp and a `touch` without flags, but not this."
	}
	if hindrance != "" {
		why = "No rule allows it, and it does not count as read-only: " + hindrance + "."
	}
	if hidden := s.hiddenFrom(c); hidden != "" {
		why += " " + hidden
	}
	return needsApproval(NoRule, why)
}

// checkUnanalysed checks a line that the client cannot take apart. Deny and ask rules still apply
// to the commands that it can make out.
func (s *shellWalk) checkUnanalysed() {
	l := s.newLane(s.line.Text)
	found, spanning := s.exactRules(), s.spanningRules()
	found.deny, found.ask = cmp.Or(spanning.deny, found.deny), cmp.Or(spanning.ask, found.ask)
	spelledOut := found.allow.rule != nil && found.allow.rule.Command().IsExact() && !s.IsOn(rules.KeyBlockReads)
	var removal finding
	for i := range s.line.Commands {
		c := &s.line.Commands[i]
		inner := s.commandRules(c)
		if found.deny = cmp.Or(found.deny, inner.deny); !spelledOut {
			found.ask = cmp.Or(found.ask, inner.ask)
		}
		removal = cmp.Or(removal, s.checkRemoval(c))
	}
	switch {
	case found.deny.rule != nil:
		l.finding = found.deny.finding(l.text)
	case found.ask.rule != nil:
		l.finding = found.ask.finding(l.text)
	case removal.verdict != "":
		l.finding = removal
	case s.line.Unfinished:
		l.finding = circuitBreaker(TooComplex, "A `$(` or `${` is never closed, so the client cannot be sure what the shell would run.")
	case spelledOut:
		l.finding = byRule(found.allow.rule)
		if s.line.Has(shell.Background) {
			l.finding = inBackground()
		}
	default:
		l.finding = s.unanalysable("The client cannot analyse this line: " + s.line.Obstacle + ". No rule with a * can approve such a line.")
	}
}

// unanalysable is the prompt for shell that the client cannot see into.
func (s *shellWalk) unanalysable(why string) finding {
	return s.hidesReads(finding{gate: SafetyGate, verdict: rules.Ask, cause: TooComplex, why: why})
}

// shellCheck is the prompt of a built-in check that rules for single commands do not lift.
func shellCheck(why string) finding {
	return finding{gate: SafetyGate, verdict: rules.Ask, cause: ShellCheck, why: why}
}

// anyLane reports whether a lane has a finding of the given kind.
func (w *walk) anyLane(is func(finding) bool) bool {
	return slices.ContainsFunc(w.lanes, func(l *lane) bool { return is(l.finding) })
}

func isDenial(f finding) bool  { return f.verdict == rules.Deny }
func isOpen(f finding) bool    { return f.verdict != rules.Allow }
func isAskRule(f finding) bool { return f.verdict == rules.Ask && f.rule != nil }
func resists(f finding) bool   { return f.resists != 0 }

// isFirm reports whether a finding stands whatever else is true of the line.
func isFirm(f finding) bool {
	return f.verdict == rules.Deny || f.verdict == rules.Ask && f.resists&resistsBypass != 0
}
