package rules

import (
	"cmp"
	"path"
	"strings"
)

// checkRead checks Read, Grep and Glob.
func (w *walk) checkRead(l *lane) finding {
	t := w.fileTarget(l)
	f := w.readFinding(t)
	if f.verdict == Ask && f.rule == nil && w.mode.classifies {
		f = approved(ReadOnly, "In "+string(w.mode.Mode)+" mode, reading needs no approval anywhere.")
	}
	f.path = t.named()
	return f
}

func (w *walk) readFinding(t target) finding {
	reads := w.pathRules(readFamily, t)
	blocked, isBlocked := w.blockedOutside(t, KeyBlockReads)
	switch {
	case reads.deny != nil:
		return beforeHooks(byRule(reads.deny))
	case isBlocked && !t.all(w.isSessionFile) && !isBelow(t.real(), w.Place().ConfigDir, instructions...):
		return blocked
	case reads.ask != nil:
		return byRule(reads.ask)
	case hasOddName(t.named()):
		return needsApproval(ProtectedPath, w.oddNameClause(t.named())+".")
	}
	switch edit := w.editGrant(t); {
	case edit != nil:
		f := byRule(edit)
		f.why += " What may be edited may be read."
		return f
	case w.inWorkingDirectories(t):
		return approved(InWorkingDir, "Reading inside the working directories needs no rule.")
	case w.readsFreely(t):
		return approved(Preapproved, "The client reads its own session files and memory without asking.")
	case reads.allow != nil:
		return byRule(reads.allow)
	}
	return needsApproval(Outside, w.outsideClause(t)+", and no Read rule allows it.")
}

// editGrant returns the Edit rule that allows a target, without noting rules that do not bear on a read.
func (w *walk) editGrant(t target) *Rule {
	trial := walk{Policy: w.Policy}
	found := trial.pathRules(editFamily, t)
	if found.allow == nil || found.strictest() != found.allow {
		return nil
	}
	if _, protected := w.protection(t); protected {
		return nil
	}
	w.noteMatch(found.allow, w.Place().Short(t.named()))
	return found.allow
}

// checkEdit checks Edit, Write and NotebookEdit.
func (w *walk) checkEdit(l *lane) finding {
	t := w.fileTarget(l)
	edits := w.pathRules(editFamily, t)
	f, refused := w.editRefusal(t, edits)
	if !refused {
		f = w.editFinding(t, edits)
	}
	f.path = t.named()
	return f
}

// editRefusal returns what denies an edit in every mode, if anything does.
func (w *walk) editRefusal(t target, edits hits) (finding, bool) {
	refusal := finding{gate: SafetyGate, verdict: Deny, cause: ProtectedPath, resists: resistsAll}
	switch unreadable := w.readBan(t); {
	case edits.deny != nil:
		return beforeHooks(byRule(edits.deny)), true
	case unreadable != nil:
		refusal = beforeHooks(byRule(unreadable))
		refusal.why += " What may not be read may not be written either."
	case w.isLink(t):
		refusal.why = w.Place().Short(t.named()) + " is a symbolic link, which the client never writes through. Name " + w.Place().Short(t.real()) + " instead."
	case w.neverWrites(t):
		refusal.why = w.Place().Short(t.named()) + " is the client's own state, which no tool may change."
	case w.writesFreely(t):
		return finding{}, false
	default:
		return w.blockedOutside(t, KeyBlockWrites)
	}
	return refusal, true
}

func (w *walk) editFinding(t target, edits hits) finding {
	inside := w.inWorkingDirectories(t)
	escapes := !inside && w.isWorking(t.named())
	protection, protected := w.protection(t)
	switch {
	case edits.ask != nil:
		return byRule(edits.ask)
	case w.writesFreely(t):
		return approved(Preapproved, "The client writes its own memory and launch file without asking.")
	case protected && escapes:
		protection.resists |= resistsClassifier
		return protection
	case protected:
		return protection
	case w.mode.Mode == Plan:
		return heldByPlan("every edit")
	case edits.allow != nil:
		return byRule(edits.allow)
	case inside && w.acceptsEdits():
		return approved(EditsAccepted, w.mode.Mode.Label()+" mode approves edits inside the working directories.")
	case inside:
		return needsApproval(NoRule, "No Edit rule allows "+w.Place().Short(t.named())+", and edits need approval.")
	case escapes:
		return finding{
			gate: SafetyGate, verdict: Ask, cause: Outside, resists: resistsToolRule | resistsHook | resistsClassifier,
			why: w.outsideClause(t) + ". Only Edit rules for both paths can approve that.",
		}
	}
	return needsApproval(Outside, w.outsideClause(t)+", and no Edit rule allows it.")
}

// reaches reports whether a rule for a whole tool extends to where the call's file lies.
func (w *walk) reaches(rule *Rule) bool {
	l := w.lanes[0]
	if !rule.WorkingDirectoriesOnly() || l.path == "" || l.cause != ProtectedPath && w.inWorkingDirectories(w.targetAt(l.path)) {
		return true
	}
	if l.cause == Outside && w.Status(rule).Active() {
		l.why += " " + rule.Text + " covers only the working directories; a bare " + rule.Tool + " covers every path."
	}
	return false
}

// acceptsEdits reports whether the mode approves edits inside the working directories.
func (p *Policy) acceptsEdits() bool { return p.mode.Mode == AcceptEdits || p.mode.Mode == Auto }

// readBan returns the Read deny rule that also stops Edit and Write at a target.
func (w *walk) readBan(t target) *Rule {
	if w.call.Tool == "NotebookEdit" {
		return nil
	}
	trial := walk{Policy: w.Policy}
	rule := cmp.Or(w.removingRule("Read"), trial.pathRules(readFamily, t).deny)
	if rule != nil {
		w.noteMatch(rule, w.Place().Short(t.named()))
	}
	return rule
}

// isLink reports whether a target is itself a link, rather than a file in a linked folder.
func (p *Policy) isLink(t target) bool {
	folder, name := path.Split(t.named())
	return len(t) > 1 && t.real() != path.Join(p.targetAt(path.Clean(folder)).real(), name)
}

// fileTarget resolves the path of a file tool's call.
func (w *walk) fileTarget(l *lane) target {
	name := w.Place().Abs(strings.TrimSpace(w.call.Argument))
	if pattern, ok := w.call.Param("pattern"); ok && w.call.Tool == "Glob" {
		// A pattern's leading folders say where Glob looks.
		if i := strings.IndexAny(pattern, "*?[{"); i >= 0 {
			pattern = pattern[:i]
		}
		folder, _ := path.Split(pattern)
		if !path.IsAbs(folder) {
			folder = "./" + folder // Glob does not expand ~ there.
		}
		name = w.Place().absFrom(name, folder)
	}
	t := w.targetAt(name)
	if len(t) > 1 {
		l.remark(DenyGate, "A symbolic link leads to "+w.Place().Short(t.real())+". A deny rule for either path stops the call; allow rules must cover both.")
	}
	return t
}

func beforeHooks(f finding) finding {
	f.resists |= precedesHooks
	return f
}
