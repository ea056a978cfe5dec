package gates

import "gatewalk/rules"

// assumptions lists what gatewalk cannot know that could change this verdict, and nothing else.
func (w *walk) assumptions(d *Decision) []string {
	var assumed []string
	refused := w.deciding().verdict.Looseness() == 0 // Before the mode had any say.
	if w.Mode().Assumed && !refused {
		if other, _ := Verdict(w.InMode(rules.Manual), w.call); other != d.Verdict {
			assumed = append(assumed, "Nothing sets the mode, so this assumes auto, where a terminal starts on most plans. In Manual mode: "+string(other)+".")
		}
	}
	if w.Question().Hook == "" && !refused {
		for _, hook := range d.Hooks {
			if hook.Event == rules.PreToolUse {
				assumed = append(assumed, "The "+hook.Source.Label()+" hook at "+w.Where(hook.At)+" sees this call and is assumed to stay silent. Try --hook allow, ask or deny.")
			}
		}
	}
	if d.Rule == nil || d.Rule.Source.Scope != rules.Managed || !refused {
		for _, source := range w.Unread() {
			assumed = append(assumed, "A "+source.Label()+" source is unread and assumed to be empty: "+source.Why+".")
		}
	}
	if rules.IsMCP(w.call.Tool) && !refused {
		if sentence := w.ServerAssumption(w.call.Tool); sentence != "" {
			assumed = append(assumed, sentence)
		}
	}
	if rules.IsMCP(w.call.Tool) && d.Cause == PlanBlocks {
		assumed = append(assumed, "The server is assumed not to mark this tool as read-only.")
	}
	if rules.IsMCP(w.call.Tool) && (d.Verdict == rules.Allow || d.Verdict == rules.Classifier) {
		assumed = append(assumed, "The server or your organisation can still require a prompt for this tool; no file shows that.")
	}
	return assumed
}
