package gates

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

const globCharacters = "*?["

// checkFiles checks the paths that a command names, and returns the strictest ruling, if any.
func (s *bashWalk) checkFiles(c *shell.Command) ruling {
	worst := s.checkRemoval(c)
	note := func(f ruling) {
		if weight(f) > weight(worst) {
			worst = f
		}
	}
	unchecked := c.UncheckedFlags()
	if unchecked != "" {
		note(shellCheck(UncheckedFlags, "No rule for the command approves it, because "+unchecked+"."))
	}
	// The client stops at a redirection that prompts, or at such flags, and then misses a protected operand.
	stopped := unchecked != ""
	for _, file := range c.Files() {
		if file.Mistaken && s.sandboxScreens() { // See [bashWalk.denyAfterSandbox].
			file.Use &^= shell.Writes
		}
		if f := s.checkFile(c, file); !stopped || file.Redirected || isFirm(&f) {
			if f.verdict != "" && f.marks == nil && f.check != ChangesFile {
				f.marks = []pattern.Span{s.placeOf(c, file.Word)}
			}
			note(f)
			stopped = stopped || file.Redirected && f.verdict != ""
		}
	}
	if s.lost && c.IsWriter() {
		note(s.afterCd("The line changes folder, and the client takes "+shell.Quoted(c.Text)+
			" for a command that changes files.", s.place(c.At)))
	}
	if s.IsOn(rules.KeyBlockReads) {
		note(s.checkReadBlock(c))
	}
	return worst
}

// weight orders the rulings about one command's files.
func weight(f ruling) int {
	switch {
	case f.verdict == "":
		return 0
	case f.verdict == rules.Deny:
		return 5
	case isFirm(&f):
		return 4
	case f.resists != 0:
		return 3
	case f.check != ChangesFile:
		return 2
	}
	return 1
}

func (s *bashWalk) checkFile(c *shell.Command, file shell.File) ruling {
	s.noteForeignPath(file.Text)
	file.Text = s.Place().Slashed(file.Text)
	name, writes := file.Text, file.Use&shell.Guarded != 0
	if file.Redirected && c.UsesNetwork() {
		return ruling{}
	}
	// Of a pattern, the client checks the folder before the first wildcard.
	wild := strings.IndexAny(name, globCharacters)
	folder, _ := path.Split(name[:max(wild, 0)])
	if wild >= 0 && !writes {
		name = folder
	} else if wild >= 0 && file.Use&shell.Reads != 0 {
		if _, denial := s.fileRules(shell.File{Use: shell.Reads},
			s.TargetAt(s.Place().AbsFrom(s.dirOf(c), folder))); denial.verdict != "" {
			return denial
		}
	}
	t := s.TargetAt(s.Place().AbsFrom(s.dirOf(c), name))
	allow, denial := s.fileRules(file, t)
	if denial.verdict == "" && s.lost && !c.ChangesFolder() {
		_, denial = s.fileRules(file, s.TargetAt(s.Place().AbsFrom(s.likely, name)))
	}
	resolved := !writes || (wild < 0 || file.Redirected) && !file.Expands && !strings.Contains(name, "$")
	switch {
	case denial.verdict != "" && resolved && s.unclearOnWindows(file.Text) == "":
		return denial
	case file.Use&shell.Implied != 0:
		return ruling{}
	}
	f := s.unclearPath(file)
	if f.verdict == "" {
		f = s.placeRuling(c, file, t, allow)
	} else if protection, ok := s.fileProtection(file, t); ok && writes && resolved && !isFirm(&f) {
		f = protection
	}
	if lost := s.afterLostCd(c, file); lost.verdict != "" && !isFirm(&f) && (writes || f.verdict == "") {
		f = lost
	}
	if f.verdict != "" && f.path == "" {
		f.path = t.Named()
	}
	return f
}

// fileRules tries the Read and Edit rules on a file. Ask rules for paths do not reach Bash.
func (w *walk) fileRules(file shell.File, t rules.Target) (allow *rules.Rule, denial ruling) {
	try := func(f rules.Family, verb string) hits {
		before := len(w.matches)
		found := w.pathRules(f, t)
		w.matches = append(w.matches[:before], slices.DeleteFunc(w.matches[before:], func(m Match) bool {
			return m.Rule.Behavior == rules.AskRule
		})...)
		if found.deny != nil && denial.verdict == "" {
			denial = byRule(found.deny)
			denial.path = t.Named()
			denial.why = "It " + verb + " " + w.Place().Short(t.Named()) + ", which the deny rule " +
				found.deny.Text + " matches."
		}
		return found
	}
	if file.Use&shell.Writes != 0 {
		verb := "writes"
		if file.Mistaken {
			verb = "counts as writing"
		}
		allow = try(rules.EditFamily, verb).allow
	}
	if file.Use&shell.Reads != 0 {
		if found := try(rules.ReadFamily, "reads"); file.Use == shell.Reads {
			allow = found.allow
		}
	}
	if file.Use == shell.Reads|shell.Guarded { // The source of a copy needs an Edit rule, but none denies it.
		if found := (&walk{Policy: w.Policy}).pathRules(rules.EditFamily, t); found.deny == nil {
			allow = found.allow
		}
	}
	return allow, denial
}

// unclearPath returns the prompt for a path that the client will not resolve, if it is one.
func (s *bashWalk) unclearPath(file shell.File) ruling {
	name, writes := file.Text, file.Use&shell.Guarded != 0
	unclear := func(clause string) ruling { return unclearFile(file.Raw, clause) }
	wild := strings.IndexAny(name, globCharacters)
	switch {
	case strings.HasPrefix(name, "~") && (file.Redirected && writes || name != "~" && !strings.HasPrefix(name, "~/")):
		return unclear("the shell expands its `~`")
	case strings.ContainsAny(name, "$`") || strings.HasPrefix(name, "="):
		return unclear("the shell may expand it")
	case file.Expands && writes:
		return unclear("part of it is not known until it runs")
	case writes && strings.ContainsAny(name, "{}"):
		return unclear("the shell may expand its braces")
	case wild >= 0 && (writes || file.Redirected):
		return unclear("*, ? and [ count as wildcards, even in quotes")
	case wild >= 0 && slices.Contains(strings.Split(name[wild:], "/"), ".."):
		f := unclear("a wildcard stands before its `..`")
		f.resists = resistsAll
		return f
	case strings.HasPrefix(name, "//"):
		return unclear("it could be a network path")
	case s.unclearOnWindows(name) != "":
		return unclear(s.unclearOnWindows(name))
	case climbsBack(name):
		return unclear("`..` follows a folder, which could be a link")
	}
	return ruling{}
}

func unclearFile(typed, clause string) ruling {
	return shellCheck(UnclearPath,
		"The client cannot tell which file "+shell.Quoted(typed)+" is: "+clause+". No rule for the command approves it.")
}

// outsideRead is the prompt for a command that reads outside the working directories.
func (w *walk) outsideRead(t rules.Target) ruling {
	return needsApproval(Outside,
		w.outsideClause(t)+", and no Read rule allows it. Even a read-only or allowed command prompts for that.")
}

// climbsBack reports whether a path has .. after a name.
func climbsBack(name string) bool {
	named := false
	for part := range strings.SplitSeq(name, "/") {
		if part == ".." && named {
			return true
		}
		named = named || part != ".." && part != "." && part != ""
	}
	return false
}

// placeRuling returns the prompt or the refusal for where a file lies, if any.
func (s *bashWalk) placeRuling(c *shell.Command, file shell.File, t rules.Target, allow *rules.Rule) ruling {
	writes, inside := file.Use&shell.Guarded != 0, s.InWorkingDirectories(t)
	if blocked, ok := s.blockedRead(t); ok && file.Use&shell.Reads != 0 && !s.readsFreely(t) {
		return blocked
	}
	if s.Loops(t) {
		return shellCheck(UnclearPath, s.loopClause(t)+", so the client cannot tell which file it is.")
	}
	if writes && s.writesFreely(t) || !writes && (s.IsWorking(t.Real()) || s.readsFreely(t)) {
		return ruling{}
	}
	if protection, ok := s.fileProtection(file, t); ok && writes {
		return protection
	}
	switch {
	case allow != nil:
		return ruling{}
	case inside && s.acceptsEdits():
		s.leansOnMode = s.leansOnMode || file.Redirected && s.Mode().Mode == rules.Auto
		return ruling{}
	case !inside && writes && s.IsWorking(t.Named()):
		f := shellCheck("", s.outsideClause(t)+". Only Edit rules for both paths can approve that.")
		f.cause, f.resists = Outside, resistsToolRule|resistsHook|resistsClassifier
		if s.IsLink(t) && len(s.line.Removals(c)) > 0 {
			f.resists &^= resistsClassifier
		}
		return f
	case !inside && writes:
		return needsApproval(Outside,
			s.outsideClause(t)+", and no Edit rule allows writing it. A Bash rule approves the command, not the path.")
	case !inside:
		return s.outsideRead(t)
	case file.Redirected:
		return needsApproval(NoRule, "It writes "+s.Place().Short(t.Named())+
			" by redirection, and no Edit rule allows that. A Bash rule approves the command, not the file.").named(Redirection)
	}
	return needsApproval(NoRule, "No rule allows it, and "+shell.Quoted(c.Program()[0].Text)+" may change "+
		s.Place().Short(t.Named())+", which needs approval.").named(ChangesFile)
}
