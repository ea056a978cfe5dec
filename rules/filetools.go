package rules

import "cmp"

// checkRead checks Read, Grep and Glob.
func (w *walk) checkRead(l *lane) finding {
	t := w.fileTarget(l)
	reads, edits := w.pathRules(readFamily, t), w.editGrant(t)
	inside := w.inWorkingDirectories(t)
	var f finding
	switch {
	case reads.deny != nil:
		f = byRule(reads.deny)
		f.resists |= precedesHooks
	case !inside && w.isOn(KeyBlockReads):
		f = w.blockedOutside(t, KeyBlockReads)
	case reads.ask != nil:
		f = byRule(reads.ask)
	case edits != nil:
		f = byRule(edits)
		f.why += " What may be edited may be read."
	case inside:
		f = approved(InWorkingDir, "Reading inside the working directories needs no rule.")
	case reads.allow != nil:
		f = byRule(reads.allow)
	default:
		f = needsApproval(Outside, w.outsideClause(t)+", and no Read rule allows it.")
	}
	f.path = t.named()
	return f
}

// editGrant returns the Edit rule that allows a target, without noting rules that do not bear on a read.
func (w *walk) editGrant(t target) *Rule {
	trial := walk{Policy: w.Policy}
	found := trial.pathRules(editFamily, t)
	if _, protected := w.protection(t); protected || found.allow == nil || found.strictest() != found.allow {
		return nil
	}
	w.noteMatch(found.allow, w.Place.Short(t.named()))
	return found.allow
}

// checkEdit checks Edit, Write and NotebookEdit.
func (w *walk) checkEdit(l *lane) finding {
	t := w.fileTarget(l)
	edits := w.pathRules(editFamily, t)
	inside := w.inWorkingDirectories(t)
	protection, protected := w.protection(t)
	var f finding
	switch unreadable := w.readBan(t); {
	case edits.deny != nil || unreadable != nil:
		f = byRule(cmp.Or(edits.deny, unreadable))
		f.resists |= precedesHooks
		if edits.deny == nil {
			f.why += " What may not be read may not be written either."
		}
	case !inside && w.isOn(KeyBlockWrites):
		f = w.blockedOutside(t, KeyBlockWrites)
	case edits.ask != nil:
		f = byRule(edits.ask)
	case protected:
		f = protection
	case w.mode.Mode == Plan:
		f = needsApproval(PlanBlocks, "Plan mode holds back every edit, whatever the allow rules say.")
		f.resists = resistsToolRule | resistsClassifier
	case edits.allow != nil:
		f = byRule(edits.allow)
	case inside && w.acceptsEdits():
		f = approved(EditsAccepted, w.mode.Mode.Label()+" mode approves edits inside the working directories.")
	case inside:
		f = needsApproval(NoRule, "No Edit rule allows "+w.Place.Short(t.named())+", and edits need approval.")
	default:
		f = needsApproval(Outside, w.outsideClause(t)+", and no Edit rule allows it.")
	}
	f.path = t.named()
	return f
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
		w.noteMatch(rule, w.Place.Short(t.named()))
	}
	return rule
}

// fileTarget resolves the path of a file tool's call.
func (w *walk) fileTarget(l *lane) target {
	t := w.targetAt(w.Place.Abs(w.call.Argument))
	if len(t) > 1 {
		l.remark(DenyGate, "A symbolic link leads to "+w.Place.Short(t.real())+". A deny rule for either path stops the call; allow rules must cover both.")
	}
	return t
}

func (p *Policy) blockedOutside(t target, key Key) finding {
	return finding{
		gate: SafetyGate, verdict: Deny, cause: OutsideBlock, resists: resistsAll,
		why: p.outsideClause(t) + ", which " + string(key) + " at " + p.Where(p.Value(key).At) + " forbids.",
	}
}
