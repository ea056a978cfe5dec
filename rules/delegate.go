package rules

import (
	"cmp"
	"strings"
)

// reviewed is the finding for a tool that needs no approval, except from auto mode's classifier.
func (w *walk) reviewed(name string) finding {
	if w.mode.classifies {
		return needsApproval(NoRule, name+" can start work of any kind.")
	}
	return approved(Preapproved, name+" needs no approval; the calls that follow from it are checked one by one.")
}

// namedRules finds the Tool(name) rules for an agent or a skill.
func (w *walk) namedRules(matches func(specifier string) bool) hits {
	return w.find(toolFamily, w.call.Tool, func(rule *Rule) bool {
		return rule.Tool == w.call.Tool && rule.Specifier != "" && rule.Dead == "" && rule.param.name == "" && matches(rule.Specifier)
	})
}

func (w *walk) checkAgent() finding {
	name := cmp.Or(w.call.Argument, "general-purpose")
	if rule := w.namedRules(func(specifier string) bool { return specifier == name }).deny; rule != nil {
		return byRule(rule)
	}
	return w.reviewed("Agent")
}

func (w *walk) checkSkill() finding {
	name := strings.TrimPrefix(strings.TrimSpace(w.call.Argument), "/")
	found := w.namedRules(func(specifier string) bool {
		specifier = strings.TrimPrefix(specifier, "/")
		if strings.HasSuffix(specifier, ":*") || strings.HasSuffix(specifier, " *") {
			return strings.HasPrefix(name, specifier[:len(specifier)-2])
		}
		return specifier == name
	})
	if rule := found.strictest(); rule != nil {
		return byRule(rule)
	}
	for _, source := range w.Sources {
		if source.Kind == SkillSource && source.State == Loaded && source.Name == name && len(source.Rules)+len(source.Hooks) > 0 {
			return needsApproval(NoRule, "No rule allows it, and this skill brings rules or hooks of its own ("+w.Place.Short(source.File)+").")
		}
	}
	return approved(Preapproved, "A skill that brings no rules or hooks needs no approval.")
}
