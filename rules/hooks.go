package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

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
	case p.Launch.Bare:
		return Status{NotLoaded, "--bare skips hooks"}
	case disabled.Text == "true" && (!managed || disabled.Source.Scope == Managed):
		return Status{NotLoaded, "disableAllHooks is set at " + p.Where(disabled.At)}
	case managed:
	case p.isOn(KeyManagedHooksOnly):
		return Status{ManagedOnly, "managed settings allow only their own hooks"}
	case p.Launch.SafeMode:
		return Status{NotLoaded, "--safe-mode skips hooks"}
	case source.Kind == AgentSource && source.NeedsTrust && !p.Place.Trusted:
		return Status{Untrusted, untrustedFolder}
	}
	return Status{}
}

func (p *Policy) liveHooks() []liveHook {
	var hooks []liveHook
	for _, source := range p.Sources {
		for _, hook := range source.Hooks {
			if p.HookStatus(hook).Active() {
				hooks = append(hooks, liveHook{hook, toolMatcher(hook.Matcher)})
			}
		}
	}
	return hooks
}

// toolMatcher reads a hook's matcher: empty or * for every tool, a list of exact names, or else a
// regular expression.
func toolMatcher(matcher string) func(tool string) bool {
	if matcher == "" || matcher == "*" {
		return func(string) bool { return true }
	}
	isPlain := func(r rune) bool {
		return r <= 'z' && isLetter(byte(r)) || '0' <= r && r <= '9' || strings.ContainsRune("_-|, ", r)
	}
	if strings.TrimLeftFunc(matcher, isPlain) == "" {
		names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
		return func(tool string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return CurrentName(strings.TrimSpace(name)) == tool })
		}
	}
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(matcher) })
	return func(tool string) bool {
		expression, err := compiled()
		return err == nil && expression.MatchString(tool)
	}
}

// sees reports whether a hook fires for the call.
func (w *walk) sees(hook liveHook) bool {
	if !hook.covers(w.call.Tool) {
		return false
	}
	if hook.If == "" {
		return true
	}
	// The condition is a rule, so try it as the only deny rule of an otherwise empty policy.
	probe := &Policy{Setup: Setup{Place: w.Place}, index: new([families]index), dirs: w.dirs}
	rule := newRule(DenyRule, hook.If, &Source{Kind: FlagsSource, State: Loaded}, hook.At)
	probe.added = []*Rule{rule}
	trial := &walk{Policy: probe, call: w.call, tool: w.tool}
	trial.checkInput()
	trial.toolRules()
	return len(trial.matches) > 0
}

// runHooks notes the PreToolUse hooks that see the call, and applies the answer that is supposed.
func (w *walk) runHooks() {
	if slices.ContainsFunc(w.lanes, func(l *lane) bool { return l.resists&precedesHooks != 0 }) {
		return
	}
	for _, hook := range w.hooks {
		if hook.Event == PreToolUse && w.sees(hook) {
			w.seenBy = append(w.seenBy, hook.Hook)
		}
	}
	if len(w.seenBy) == 0 {
		return
	}
	answer := w.Question.Hook
	hook := "The PreToolUse hook at " + w.Where(w.seenBy[0].At)
	overruled := slices.ContainsFunc(w.lanes, func(l *lane) bool { return l.verdict == Deny || l.resists&resistsHook != 0 })
	for _, l := range w.lanes {
		switch {
		case answer == "":
			l.remark(HooksGate, hook+" sees it, and is assumed to stay silent.")
		case answer != Deny && overruled:
			l.remark(HooksGate, hook+" answers "+string(answer)+", but a hook cannot lift a deny rule, an ask rule or a safety check.")
		default:
			l.finding = finding{gate: HooksGate, verdict: answer, cause: ByHook, why: hook + " answers " + string(answer) + ", as --hook supposes."}
		}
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
