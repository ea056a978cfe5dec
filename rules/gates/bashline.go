package gates

import (
	"slices"

	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// checkLine applies what depends on the line as a whole, once each command has its finding.
func (s *shellWalk) checkLine() {
	exact := s.exactRules()
	if exact.deny.rule != nil && !s.sandboxScreens() && s.lanes[0].text != s.line.Text {
		s.lanes[0].finding = exact.deny.wholeLine()
	}
	if s.anyLane(isDenial) {
		return
	}
	i, structural := s.structure()
	spelledOut := s.yieldsTo(exact.allow.rule, structural)
	switch {
	case spelledOut:
		s.approveAll(exact.allow)
	case structural.verdict != "" && !s.anyLane(isObjection):
		s.overrule(i, structural)
	}
	s.restrictWholeLine()
	s.screenInPlan()
	s.checkLeftovers(spelledOut)
}

func isObjection(f finding) bool { return f.cause == TooComplex }

// isUnmatched reports whether nothing speaks for or against a command.
func isUnmatched(f finding) bool { return f.cause == NoRule && f.path == "" }

// restrictWholeLine tries deny and ask rules across the commands, as in Bash(curl * | sh). The
// client does that only before it prompts for a pipeline or a check, or when the sandbox screens it.
func (s *shellWalk) restrictWholeLine() {
	last := s.lanes[len(s.lanes)-1]
	checked := func(f finding) bool { return isOpen(f) && (s.line.Has(shell.Pipe) || !isUnmatched(f)) }
	if last.text == s.line.Text || !s.sandboxScreens() && (!s.anyLane(checked) || s.anyLane(isAskRule)) {
		return
	}
	switch found := s.spanningRules(); {
	case found.deny.rule != nil:
		last.finding = found.deny.wholeLine()
	case found.ask.rule != nil:
		last.finding = found.ask.wholeLine()
	}
}

// yieldsTo reports whether an allow rule that spells out the line approves it. Oddly, it does not
// when exactly one command is held up by a check, but does when several are
// (bash-syntax/whole-line-rules).
func (s *shellWalk) yieldsTo(rule *rules.Rule, structural finding) bool {
	switch {
	case rule == nil || s.line.Has(shell.Pipe):
		return false
	case s.anyLane(isObjection) || s.line.Uses != "":
		return rule.Command().IsExact() && !s.anyLane(resists)
	case structural.verdict != "":
		return false
	}
	held := slices.DeleteFunc(slices.Clone(s.lanes), func(l *lane) bool { return l.verdict == rules.Allow })
	if len(held) == 1 {
		return isUnmatched(held[0].finding)
	}
	return !s.anyLane(func(f finding) bool { return f.rule == nil && isFirm(f) })
}

func (s *shellWalk) approveAll(hit commandHit) {
	for _, l := range s.lanes {
		if len(s.lanes) > 1 {
			l.finding = hit.wholeLine()
		} else if l.verdict != rules.Allow || l.rule == nil || !l.rule.Command().SpellsOut(s.line.Text) {
			l.finding = byRule(hit.rule)
		}
	}
}

// structure returns the prompt for the way that the commands are put together, and its lane.
func (s *shellWalk) structure() (int, finding) {
	find := func(is func(*shell.Command) bool) int { return slices.IndexFunc(s.commands, is) }
	git := find((*shell.Command).RunsGit)
	switch network := find((*shell.Command).UsesNetwork); {
	case network >= 0:
		return network, shellCheck("It redirects to /dev/tcp or /dev/udp, which opens a network connection.")
	case s.line.Has(shell.Subshell):
		return 0, s.hidesReads(shellCheck("The client never approves commands in parentheses, even if each is allowed. Leave the parentheses out."))
	case len(s.changes) > 1:
		return find(func(c *shell.Command) bool { return c == s.changes[1] }),
			s.hidesReads(shellCheck("The line changes folder more than once, so the client cannot tell where its commands run, and no rule for them approves it."))
	case git >= 0 && s.leaves:
		return git, s.hidesReads(shellCheck("The line runs git and changes to another folder, whose hooks git could run. That prompts even if both commands are allowed."))
	case git >= 0 && find(func(c *shell.Command) bool { return c.MakesGitInternals(s.Place().Dir) }) >= 0:
		return git, s.hidesReads(shellCheck("The line creates HEAD, objects, refs or hooks and runs git, which could take them for a repository."))
	case s.line.TornPipe != "" && !s.anyLane(resists):
		return 0, s.unanalysable("The client cuts a line at every `|` and checks the parts. With " + s.line.TornPipe + " they are not whole commands, so no rule approves them.")
	}
	return 0, finding{}
}

// overrule puts a finding about the line on a lane. The client then looks no further, so
// protected paths go unnoticed.
func (s *shellWalk) overrule(i int, f finding) {
	for _, l := range s.lanes {
		if !isFirm(l.finding) {
			l.resists = 0
		}
	}
	if !isFirm(s.lanes[i].finding) {
		s.lanes[i].finding = f
	}
}

// checkLeftovers applies the checks that come last, to a line whose commands are all approved. The
// last part of a pipeline counts as a line of its own.
func (s *shellWalk) checkLeftovers(spelledOut bool) {
	last := s.lanes[len(s.lanes)-1]
	background := slices.IndexFunc(s.commands, func(c *shell.Command) bool { return c.Background })
	switch {
	case background == last.index && s.commands[background].Fed && !isOpen(last.finding):
		last.finding = inBackground()
	case s.anyLane(isOpen):
	case background >= 0:
		s.lanes[background].finding = inBackground()
	case !spelledOut:
		if why := s.variableDoubt(); why != "" {
			last.finding = shellCheck(why)
		}
	}
}

func inBackground() finding {
	f := shellCheck("`&` leaves it running in the background, where the client cannot check it, so no rule approves it. The Bash tool's run_in_background does not prompt.")
	f.resists = resistsToolRule | resistsHook
	return f
}

// variableDoubt says why a variable that the line sets keeps it from being approved, or "".
func (s *shellWalk) variableDoubt() string {
	if s.line.Uses != "" {
		return "The line sets $" + s.line.Uses + " and then uses it. The client does not trust the value, so it prompts even if every command is allowed."
	}
	if name := s.line.SetsQuietly(func(name string, harmless bool) bool {
		return !harmless && (s.hasSandbox() || shell.AlwaysExported(name) || s.Place().Getenv(name) != "")
	}); name != "" {
		return "The line sets " + name + ", which may be in the environment and so reach every later command."
	}
	return ""
}

// checkForHost applies the stricter reading under --permission-prompt-tool: there the client
// approves a command without a rule only in a plain line.
func (s *shellWalk) checkForHost() {
	if !s.Launch().Hosted() || s.line.Fancy == "" || s.anyLane(isOpen) {
		return
	}
	for i, l := range s.lanes {
		if (l.rule == nil || s.leansOnMode && len(s.commands[i].Redirects) > 0) && len(s.line.Commands) > 0 && !s.staysPut(s.commands[i]) {
			l.finding = shellCheck("With --permission-prompt-tool the client approves a command without a rule only in a plain line, and this one has " + s.line.Fancy + ".")
			l.resists = deniedInAuto
		}
	}
}
