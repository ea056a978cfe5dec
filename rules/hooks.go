package rules

import "slices"

// liveHook is a hook in effect.
type liveHook struct {
	Hook
	covers func(tool string) bool
}

// HookStatus says whether the client runs a hook.
func (p *Policy) HookStatus(hook Hook) Status {
	source := hook.Source
	if status := p.SourceStatus(source); !status.Active() {
		return status
	}
	disabled := p.Value(KeyDisableHooks)
	switch managed := source.Scope == Managed; {
	case disabled.Text == "true" && (!managed || disabled.Source.Scope == Managed):
		return Status{NotLoaded, "disableAllHooks is set at " + p.Where(disabled.At)}
	case managed:
	case p.setup.Launch.Bare:
		return Status{NotLoaded, "--bare skips hooks"}
	case p.isOn(KeyManagedHooksOnly):
		return Status{ManagedOnly, "managed settings allow only their own hooks"}
	case source.Plugin == "" && p.onlyFromPlugins("hooks"):
		return Status{ManagedOnly, "managed settings allow only their own hooks and those of plugins"}
	case p.setup.Launch.SafeMode:
		return Status{NotLoaded, "--safe-mode skips hooks"}
	case source.Kind == AgentSource && source.NeedsTrust && !p.setup.Place.Trusted:
		return Status{Untrusted, untrustedFolder}
	}
	return Status{}
}

func (p *Policy) liveHooks() []liveHook {
	var hooks []liveHook
	for _, source := range p.setup.Sources {
		for _, hook := range source.Hooks {
			if p.HookStatus(hook).Active() {
				hooks = append(hooks, liveHook{hook, toolMatcher(hook.Matcher)})
			}
		}
	}
	return hooks
}

// runHooks notes the PreToolUse hooks that see the call, and applies the answer that is supposed.
func (w *walk) runHooks() {
	if slices.ContainsFunc(w.lanes, func(l *lane) bool { return l.resists&precedesHooks != 0 }) {
		return
	}
	canApprove := false
	for _, hook := range w.hooks {
		if hook.Event == PreToolUse && w.sees(hook) {
			w.seenBy = append(w.seenBy, hook.Hook)
			canApprove = canApprove || hook.covers(w.call.Tool)
		}
	}
	if len(w.seenBy) == 0 {
		return
	}
	answer := w.Question().Hook
	hook := "The PreToolUse hook at " + w.Where(w.seenBy[0].At)
	overruled := slices.ContainsFunc(w.lanes, func(l *lane) bool { return l.verdict == Deny || l.resists&resistsHook != 0 })
	for _, l := range w.lanes {
		switch {
		case answer == "":
			l.remark(HooksGate, hook+" sees it, and is assumed to stay silent.")
		case answer != Deny && overruled:
			l.overrule(hook + " answers " + string(answer) + ", but a hook cannot lift a deny rule, an ask rule or a safety check.")
		case answer == Allow && w.mode.Mode == Plan && w.planOverrulesHook(l):
			l.overrule(hook + " answers allow, but in plan mode a hook cannot approve what may change things.")
		case answer == Allow && !canApprove:
			l.overrule(hook + " answers allow, but a hook for Bash cannot approve a call of " + w.call.Tool + ".")
		default:
			l.finding = finding{gate: HooksGate, verdict: answer, cause: ByHook, why: hook + " answers " + string(answer) + ", as --hook supposes."}
		}
	}
}

// overrule records that a hook's answer does not count.
func (l *lane) overrule(why string) {
	l.remark(HooksGate, why)
	l.overruled = why
}

// planOverrulesHook reports whether plan mode decides a lane as if no hook had allowed it.
func (w *walk) planOverrulesHook(l *lane) bool {
	switch w.tool.kind {
	case readingTool, fetchTool, agentTool:
		return false
	default:
		return w.call.Tool != "WebSearch" && (l.verdict != Allow || l.rule != nil)
	}
}

// promptHook notes the PermissionRequest hooks that would get the prompt, and returns the first.
func (w *walk) promptHook() *Hook {
	var first *Hook
	for i, hook := range w.hooks {
		if hook.Event != PermissionRequest || !w.sees(hook) {
			continue
		}
		if first == nil {
			first = &w.hooks[i].Hook
		}
		if !slices.Contains(w.seenBy, hook.Hook) {
			w.seenBy = append(w.seenBy, hook.Hook)
		}
	}
	return first
}
