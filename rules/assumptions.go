package rules

// assumptions lists what gatewalk cannot know that could change this verdict, and nothing else.
func (w *walk) assumptions(d *Decision) []string {
	var assumed []string
	refused := w.deciding().verdict.Looseness() == 0 // Before the mode had any say.
	if w.mode.Assumed && !refused {
		if other, _ := w.InMode(Manual).Verdict(w.call); other != d.Verdict {
			assumed = append(assumed, "Nothing sets the mode, so this assumes auto, where a terminal starts on most plans. In Manual mode: "+string(other)+".")
		}
	}
	if w.Question().Hook == "" && !refused {
		for _, hook := range d.Hooks {
			if hook.Event == PreToolUse {
				assumed = append(assumed, "The "+hook.Source.Label()+" hook at "+w.Where(hook.At)+" sees this call and is assumed to stay silent. Try --hook allow, ask or deny.")
			}
		}
	}
	if d.Rule == nil || d.Rule.Source.Scope != Managed || !refused {
		for _, source := range w.unread {
			assumed = append(assumed, "A "+source.Label()+" source is unread and assumed to be empty: "+source.Why+".")
		}
	}
	if IsMCP(w.call.Tool) && !refused {
		if sentence := w.serverAssumption(w.call.Tool); sentence != "" {
			assumed = append(assumed, sentence)
		}
	}
	if IsMCP(w.call.Tool) && d.Cause == PlanBlocks {
		assumed = append(assumed, "The server is assumed not to mark this tool as read-only.")
	}
	if IsMCP(w.call.Tool) && (d.Verdict == Allow || d.Verdict == Classifier) {
		assumed = append(assumed, "The server or your organisation can still require a prompt for this tool; no file shows that.")
	}
	return assumed
}
