package gates

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// bashWalk is the walk of a Bash line.
type bashWalk struct {
	*walk
	line     *shell.Line
	commands []*shell.Command // The command of each piece.
	folders
	leansOnMode bool // Only the mode approves one of the line's redirections.
}

// checkBash checks each command of a shell line, and then the way that they are put together.
func (w *walk) checkBash() {
	s := bashWalk{walk: w, line: w.shellLine()}
	s.followFolders()
	switch {
	case s.line.Obstacle != "":
		s.checkUnanalysed()
	case len(s.line.Commands) == 0:
		s.wholePiece(s.line.Text).add(approved(ReadOnly, "It runs no command."))
		s.commands = append(s.commands, &shell.Command{})
		s.checkLine()
	default:
		for i := range s.line.Commands {
			c := &s.line.Commands[i]
			s.commands = append(s.commands, c)
			s.checkCommand(s.newPiece(c.Text, s.place(c.At)), i)
		}
		s.checkLine()
	}
	if s.anyPiece(isAskRule) {
		for _, p := range s.pieces {
			p.resists &^= deniedInAuto // An ask rule gets its prompt, even in auto mode.
		}
	}
	if !s.applySandbox() {
		s.denyAfterSandbox()
		s.checkForHost()
	}
	if w.idleCd() != "" {
		s.pieces[0].remark(DenyGate, "The client drops a leading `cd` to the folder that it is already in.")
	}
}

func (w *walk) runsBash() bool { return w.kind == rules.BashTool || w.kind == rules.MonitorTool }

// idleCd is the start of a line that the client removes before anything else sees the call, or "".
func (w *walk) idleCd() string {
	if !strings.HasPrefix(w.call.Argument, "cd ") {
		return ""
	}
	for _, dir := range [...]string{w.Here(), w.Place().Native(w.Here())} {
		if cd := "cd " + dir + " && "; strings.HasPrefix(w.call.Argument, cd) {
			return cd
		}
	}
	return ""
}

func (w *walk) shellLine() *shell.Line {
	return shell.Parse(strings.TrimPrefix(w.call.Argument, w.idleCd()), w.Place().Home)
}

// place turns a stretch of the parsed line into one of the call's argument.
func (s *bashWalk) place(at pattern.Span) pattern.Span {
	dropped := len(s.call.Argument) - len(s.line.Source())
	return pattern.Span{Start: at.Start + dropped, End: at.End + dropped}
}

// placeOf returns where a word stands in the call, or else where its command does.
func (s *bashWalk) placeOf(c *shell.Command, word shell.Word) pattern.Span {
	return s.place(s.line.Find(c, word))
}

// checkCommand gathers the evidence on the line's command i.
func (s *bashWalk) checkCommand(p *piece, i int) {
	c := &s.line.Commands[i]
	found := s.commandRules(c)
	p.add(hitRuling(p, c, found.deny), hitRuling(p, c, found.ask), hitRuling(p, c, found.allow))
	if s.staysPut(c) {
		p.prevail(approved(ReadOnly, "It changes to the folder that the client is already in, so it is skipped."),
			idleCdSkipped)
		return
	}
	// A pipeline's stages are checked without their redirections.
	if c.Text == "cd "+s.Place().Dir && s.line.Has(shell.Pipe) {
		p.waive(DenyGate, idleCdSkipped)
		p.waive(AskGate, idleCdSkipped)
	}
	if found.ask.exact && !found.deny.exact && s.triesExactFirst() {
		p.waive(DenyGate, exactAskFirst)
	}
	files := s.checkFiles(c)
	if clause := c.Objection(); clause != "" && !isFirm(&files) {
		f := s.unanalysable(RiskyArguments, "No rule with a * can approve it: "+clause+
			". Only a rule that spells out the whole line can.", s.place(s.line.ObjectionAt(c)))
		if f.resists != 0 || files.resists == 0 {
			p.add(f)
		}
	}
	afterCd := (len(s.changes) > 0 || s.lost) && !c.ChangesFolder()
	switch {
	case files.verdict == rules.Deny && afterCd: // After a cd, the client names the path rule.
		p.set(files)
		p.leads = true
	case files.check == ChangesFile: // A rule for the command approves that.
		p.add(files)
	default:
		p.addOverAllow(files, commandNotPath)
	}
	if p.verdict == "" {
		p.add(s.withoutRule(i))
	}
}

// triesExactFirst reports whether the line gets as far as the check that prefers exact rules. The
// earlier ways out, for odd lines and for the sandbox, try all deny rules at once.
func (s *bashWalk) triesExactFirst() bool {
	objects := func(c shell.Command) bool { return c.Objection() != "" }
	isOdd := s.line.Has(shell.Subshell) || len(s.changes) > 1 || slices.ContainsFunc(s.line.Commands, objects)
	return !isOdd && !s.sandboxScreens()
}

// withoutRule decides a command that no rule matches and whose files are in order.
func (s *bashWalk) withoutRule(i int) ruling {
	c := &s.line.Commands[i]
	readOnly, hindrance := s.line.ReadOnly(i)
	if clause := s.windowsHindrance(c); readOnly && clause != "" {
		readOnly, hindrance = false, clause
	}
	switch xargs, sed := s.xargsObstacle(c), c.RiskySed(s.acceptsEdits()); {
	case xargs != "":
		return needsApproval(NoRule, "Only a rule that names xargs can allow it, because "+xargs+".").named(FedByXargs)
	case sed != "":
		return needsApproval(ShellCheck, "No rule allows it, and "+sed+".").named(SedScript)
	case !readOnly && s.acceptsEdits() && c.EditsFiles():
		return approved(EditsAccepted,
			s.Mode().Mode.Label()+" mode approves simple file commands inside the working directories.")
	}
	f := byReadOnly(readOnly, hindrance)
	if readOnly {
		return f
	}
	if name := c.Name(); hindrance == "" && s.acceptsEdits() && (name == "mv" || name == "touch") {
		f.why = "No rule allows it. " + s.Mode().Mode.Label() +
			" mode approves mkdir, rm, cp and a `touch` without flags, but not this."
	}
	if hidden := s.hiddenFrom(c); hidden != "" {
		f.why += " " + hidden
	}
	return f
}

// checkUnanalysed checks a line that the client cannot take apart. Deny and ask rules still apply
// to the commands that it can make out.
func (s *bashWalk) checkUnanalysed() {
	p := s.wholePiece(s.line.Text)
	exact, spanning := s.exactRules(), s.spanningRules()
	spelledOut := exact.allow.rule != nil && exact.allow.rule.Command().IsExact() && !s.IsOn(rules.KeyBlockReads)
	p.add(spanning.deny.ruling(p.text), exact.deny.ruling(p.text), spanning.ask.ruling(p.text), exact.ask.ruling(p.text))
	asksForLine := p.evidence[AskGate.index()] != nil
	for i := range s.line.Commands {
		c := &s.line.Commands[i]
		inner := s.commandRules(c)
		p.add(inner.deny.ruling(p.text).named("", s.place(c.At)), inner.ask.ruling(p.text).named("", s.place(c.At)))
		p.add(s.checkRemoval(c))
	}
	if s.line.Ambiguity != "" {
		p.add(circuitBreaker(TooComplex,
			"The client cannot be sure what the shell would run: "+s.line.Ambiguity+".").named(UnclearSyntax))
	}
	if !spelledOut {
		p.add(s.unanalysable(UnclearSyntax, "The client cannot analyse this line: "+s.line.Obstacle+
			". No rule with a * can approve such a line.", s.place(s.line.ObstacleAt)))
		return
	}
	if !asksForLine {
		p.waive(AskGate, lineSpelledOut)
	}
	if s.line.Has(shell.Background) {
		p.add(inBackground())
	} else if s.line.Unparsed && strings.Contains(s.line.Text, "&") {
		prompt := inBackground()
		prompt.why = "The client cannot parse this line, and so takes any `&` in it for a background job, " +
			"which no rule approves."
		p.add(prompt)
	}
	p.add(byRule(exact.allow.rule))
}

// unanalysable is the prompt for shell that the client cannot see into.
func (s *bashWalk) unanalysable(check Objection, why string, marks ...pattern.Span) ruling {
	return s.underReadBlock(ruling{gate: SafetyGate, verdict: rules.Ask, cause: TooComplex, why: why}.named(check,
		marks...))
}
