package gates

import (
	"cmp"

	"gatewalk/rules"
)

// assumptions lists what could change this verdict, and nothing else: what gatewalk cannot know,
// and files that the client drops.
func (w *walk) assumptions(d *Decision) []string {
	var assumed []string
	refused := w.deciding().verdict.Looseness() == 0 // Before the mode had any say.
	if d.Rule == nil || d.Rule.Behavior != rules.DenyRule {
		for _, source := range w.Dropped() {
			if w.couldChange(source) {
				assumed = append(assumed, "Nothing in "+cmp.Or(w.Place().Short(source.File), source.Name, "--settings")+" is in effect: "+source.Why+".")
			}
		}
	}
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

// couldChange reports whether a source is of a kind that bears on the call. What a broken one holds
// cannot always be read.
func (w *walk) couldChange(source *rules.Source) bool {
	switch source.Kind {
	case rules.ServersSource:
		return rules.IsMCP(w.call.Tool) || source.Scope == rules.User // ~/.claude.json records trust too.
	case rules.AgentSource:
		return w.kind == rules.AgentTool || w.Question().Agent != "" || w.Launch().Agent != ""
	case rules.SkillSource:
		return w.kind == rules.SkillTool || w.Question().Skill != ""
	default:
		return true
	}
}
