package gates

import (
	"cmp"
	"path"
	"strings"

	"gatewalk/rules"
)

// checkRead checks Read, Grep and Glob.
func (w *walk) checkRead(l *lane) finding {
	t := w.fileTarget(l)
	f := w.readFinding(t)
	if f.verdict == rules.Ask && f.rule == nil && w.Mode().Classifies {
		f = approved(ReadOnly, "In "+string(w.Mode().Mode)+" mode, reading needs no approval anywhere.")
	}
	f.path = t.Named()
	return f
}

func (w *walk) readFinding(t rules.Target) finding {
	reads := w.pathRules(rules.ReadFamily, t)
	blocked, isBlocked := w.blockedOutside(t, rules.KeyBlockReads)
	switch {
	case reads.deny != nil:
		return beforeHooks(byRule(reads.deny))
	case isBlocked && !t.All(w.isSessionFile) && !isBelow(t.Real(), w.Place().ConfigDir, instructions...):
		return blocked
	case reads.ask != nil:
		return byRule(reads.ask)
	case hasOddName(t.Named()):
		return needsApproval(ProtectedPath, w.oddNameClause(t.Named())+".")
	}
	switch edit := w.editGrant(t); {
	case edit != nil:
		f := byRule(edit)
		f.why += " What may be edited may be read."
		return f
	case w.InWorkingDirectories(t):
		return approved(InWorkingDir, "Reading inside the working directories needs no rule.")
	case w.readsFreely(t):
		return approved(Preapproved, "The client reads its own session files and memory without asking.")
	case reads.allow != nil:
		return byRule(reads.allow)
	}
	return needsApproval(Outside, w.outsideClause(t)+", and no Read rule allows it.")
}

// editGrant returns the Edit rule that allows a target, without noting rules that do not bear on a read.
func (w *walk) editGrant(t rules.Target) *rules.Rule {
	trial := walk{Policy: w.Policy}
	found := trial.pathRules(rules.EditFamily, t)
	if found.allow == nil || found.strictest() != found.allow {
		return nil
	}
	if _, protected := w.protection(t); protected {
		return nil
	}
	w.noteMatch(found.allow, w.Place().Short(t.Named()))
	return found.allow
}

// checkEdit checks Edit, Write and NotebookEdit.
func (w *walk) checkEdit(l *lane) finding {
	t := w.fileTarget(l)
	edits := w.pathRules(rules.EditFamily, t)
	f, refused := w.editRefusal(t, edits)
	if !refused {
		f = w.editFinding(t, edits)
	}
	f.path = t.Named()
	return f
}

// editRefusal returns what denies an edit in every mode, if anything does.
func (w *walk) editRefusal(t rules.Target, edits hits) (finding, bool) {
	refusal := finding{gate: SafetyGate, verdict: rules.Deny, cause: ProtectedPath, resists: resistsAll}
	switch unreadable := w.readBan(t); {
	case edits.deny != nil:
		return beforeHooks(byRule(edits.deny)), true
	case unreadable != nil:
		refusal = beforeHooks(byRule(unreadable))
		refusal.why += " What may not be read may not be written either."
	case w.IsLink(t):
		refusal.why = w.Place().Short(t.Named()) + " is a symbolic link, which the client never writes through. Name " + w.Place().Short(t.Real()) + " instead."
	case w.neverWrites(t):
		refusal.why = w.Place().Short(t.Named()) + " is the client's own state, which no tool may change."
	case w.writesFreely(t):
		return finding{}, false
	default:
		return w.blockedOutside(t, rules.KeyBlockWrites)
	}
	return refusal, true
}

func (w *walk) editFinding(t rules.Target, edits hits) finding {
	inside := w.InWorkingDirectories(t)
	escapes := !inside && w.IsWorking(t.Named())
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
	case w.Mode().Mode == rules.Plan:
		return heldByPlan("every edit")
	case edits.allow != nil:
		return byRule(edits.allow)
	case inside && w.acceptsEdits():
		return approved(EditsAccepted, w.Mode().Mode.Label()+" mode approves edits inside the working directories.")
	case inside:
		return needsApproval(NoRule, "No Edit rule allows "+w.Place().Short(t.Named())+", and edits need approval.")
	case escapes:
		return finding{
			gate: SafetyGate, verdict: rules.Ask, cause: Outside, resists: resistsToolRule | resistsHook | resistsClassifier,
			why: w.outsideClause(t) + ". Only Edit rules for both paths can approve that.",
		}
	}
	return needsApproval(Outside, w.outsideClause(t)+", and no Edit rule allows it.")
}

// reaches reports whether a rule for a whole tool extends to where the call's file lies.
func (w *walk) reaches(rule *rules.Rule) bool {
	l := w.lanes[0]
	if !rule.WorkingDirectoriesOnly() || l.path == "" || l.cause != ProtectedPath && w.InWorkingDirectories(w.TargetAt(l.path)) {
		return true
	}
	if l.cause == Outside && w.Status(rule).Active() {
		l.why += " " + rule.Text + " covers only the working directories; a bare " + rule.Tool + " covers every path."
	}
	return false
}

// acceptsEdits reports whether the mode approves edits inside the working directories.
func (w *walk) acceptsEdits() bool {
	return w.Mode().Mode == rules.AcceptEdits || w.Mode().Mode == rules.Auto
}

// readBan returns the Read deny rule that also stops Edit and Write at a target.
func (w *walk) readBan(t rules.Target) *rules.Rule {
	if w.call.Tool == "NotebookEdit" {
		return nil
	}
	trial := walk{Policy: w.Policy}
	rule := cmp.Or(w.RemovingRule("Read"), trial.pathRules(rules.ReadFamily, t).deny)
	if rule != nil {
		w.noteMatch(rule, w.Place().Short(t.Named()))
	}
	return rule
}

// fileTarget resolves the path of a file tool's call.
func (w *walk) fileTarget(l *lane) rules.Target {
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
		name = w.Place().AbsFrom(name, folder)
	}
	t := w.TargetAt(name)
	if len(t) > 1 {
		l.remark(DenyGate, "A symbolic link leads to "+w.Place().Short(t.Real())+". A deny rule for either path stops the call; allow rules must cover both.")
	}
	return t
}

func beforeHooks(f finding) finding {
	f.resists |= precedesHooks
	return f
}
