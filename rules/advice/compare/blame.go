package compare

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// blame finds the edit that changed the verdict on a call.
func (e *edits) blame(s session, call rules.Call, looser bool) Origin {
	was, is := gates.Decide(s.before, call), gates.Decide(s.after, call)
	// Calls get looser as deny and ask rules go or allow rules come, and tighter the other way round.
	strict, lax := &e.old, &e.new
	strictSays, laxSays := &was, &is
	if !looser {
		strict, lax, strictSays, laxSays = lax, strict, laxSays, strictSays
	}
	if rule := strictSays.Rule; strict.only[rule] && rule.Behavior != rules.AllowRule {
		if exception := exceptionTo(lax, rule, call); exception != nil {
			return e.ruleCause(lax, exception)
		}
		return e.ruleCause(strict, rule)
	}
	for _, piece := range slices.Concat(laxSays.Pieces[laxSays.Deciding:], laxSays.Pieces) {
		if lax.only[piece.Rule] && piece.Rule.Behavior == rules.AllowRule {
			return e.ruleCause(lax, piece.Rule)
		}
	}
	if cause, ok := e.settingCause(s, &was, &is); ok {
		return cause
	}
	// A rule can also act from afar, as a deny rule for Bash does by bringing in Grep.
	for _, from := range []*side{strict, lax} {
		p := s.before
		if from == &e.new {
			p = s.after
		}
		if rule := firstNeeded(p, call, suspects(from.rules)); rule != nil {
			return e.ruleCause(from, rule)
		}
	}
	return Origin{Why: is.Reason}
}

// mostSuspects bounds a search that is rarely needed.
const mostSuspects = 64

func suspects[T any](all []T) []T { return all[:min(len(all), mostSuspects)] }

// firstNeeded returns the first of some rules without which a call gets another verdict, or nil.
func firstNeeded(p *rules.Policy, call rules.Call, some []*rules.Rule) *rules.Rule {
	verdict, _ := gates.Verdict(p, call)
	for _, rule := range some {
		if without, _ := gates.Verdict(p.With(rules.Change{Off: []*rules.Rule{rule}}), call); without != verdict {
			return rule
		}
	}
	return nil
}

// exceptionTo returns the ! rule that takes a call out of a rule that both policies have.
func exceptionTo(s *side, rule *rules.Rule, call rules.Call) *rules.Rule {
	if s.written[ruleKey{behavior: rule.Behavior, text: rule.Text, file: rule.At.File}] == nil {
		return nil
	}
	return firstNeeded(s.Policy, call, slices.DeleteFunc(slices.Clone(suspects(s.rules)), func(rule *rules.Rule) bool { return !rule.Negates() }))
}

func (e *edits) other(s *side) *side {
	if s == &e.old {
		return &e.new
	}
	return &e.old
}

// ruleCause says why a rule is in effect on one side only.
func (e *edits) ruleCause(s *side, rule *rules.Rule) Origin {
	cause := Origin{Rule: rule, Old: s == &e.old, At: rule.At}
	named := "The " + string(rule.Behavior) + " rule " + rule.Text
	other := e.other(s)
	twin := other.written[ruleKey{behavior: rule.Behavior, text: rule.Text, file: rule.At.File}]
	if why := e.fileCause(s, rule.Source); why != "" && (twin != nil || len(sourceAt(other.Policy, rule.At.File).Rules) == 0) {
		cause.Why = why
		return cause
	}
	switch {
	case twin == nil && cause.Old:
		cause.Why = named + " was removed."
	case twin == nil:
		cause.Why = named + " is new."
	case other.Status(twin).Active():
		cause.Why = named + " has other exceptions after it."
	case cause.Old:
		cause.Why = named + " is no longer in effect: " + other.Status(twin).Why + "."
	default:
		cause.Why = named + " is now in effect. Before, " + other.Status(twin).Why + "."
	}
	return cause
}

// fileCause says so if a file is loaded on one side, and dropped on the other.
func (e *edits) fileCause(s *side, source *rules.Source) string {
	dropped := sourceAt(e.other(s).Policy, source.File)
	switch name := s.Place().Short(source.File); {
	case dropped.State != rules.Rejected && dropped.State != rules.Unread:
		return ""
	case s == &e.old:
		return "The client now drops all of " + name + ": " + dropped.Why + "."
	default:
		return name + " was repaired. The client used to drop it: " + dropped.Why + "."
	}
}

func sourceAt(p *rules.Policy, file string) *rules.Source {
	if i := slices.IndexFunc(p.Sources(), func(source *rules.Source) bool { return source.File == file }); i >= 0 {
		return p.Sources()[i]
	}
	return &rules.Source{State: rules.Missing}
}

// settingCause finds the setting, the server or the hook that changed a verdict.
func (e *edits) settingCause(s session, was, is *gates.Decision) (Origin, bool) {
	for _, from := range []*side{&e.new, &e.old} {
		p, d := s.after, is
		if from == &e.old {
			p, d = s.before, was
		}
		for _, server := range from.servers {
			if strings.HasPrefix(d.Call.Tool, rules.ServerPrefix(server.Name)+"__") {
				return e.cause(from, server.At, server.Source, "The MCP server "+server.Name), true
			}
		}
		for _, value := range suspects(from.values) {
			if verdict, _ := gates.Verdict(p.With(rules.Change{Unset: []rules.Value{value}}), d.Call); verdict != d.Verdict {
				return e.valueCause(from, value), true
			}
		}
		for _, hook := range from.hooks {
			if p.Question().Hook != "" && slices.Contains(d.Hooks, hook) {
				return e.cause(from, hook.At, hook.Source, hookName(hook)), true
			}
		}
	}
	for _, from := range []*side{&e.old, &e.new} { // Without its value, the mode may fall back on one that acts the same.
		for _, value := range from.values {
			if was.Mode != is.Mode && (value.Key == rules.KeyDefaultMode || value.Key == rules.KeyAgentMode) {
				return e.valueCause(from, value), true
			}
		}
	}
	return Origin{}, false
}

func (e *edits) valueCause(s *side, value rules.Value) Origin {
	sameKey := func(other rules.Value) bool { return other.Key == value.Key }
	i, j := slices.IndexFunc(e.old.values, sameKey), slices.IndexFunc(e.new.values, sameKey)
	if i >= 0 && j >= 0 && !isList(value.Key) {
		old, now := e.old.values[i], e.new.values[j]
		return Origin{Why: string(value.Key) + " changed from " + old.Text + " to " + now.Text + ".", At: now.At}
	}
	return e.cause(s, value.At, value.Source, "The value "+value.Text+" of "+string(value.Key))
}

func isList(key rules.Key) bool {
	return key == rules.KeyDirectories || key == rules.KeyAgentTools || key == rules.KeySandboxExcluded || strings.Count(string(key), ".") > 1
}

// cause says that something which one side has came or went.
func (e *edits) cause(s *side, at rules.Position, source *rules.Source, named string) Origin {
	cause := Origin{Old: s == &e.old, At: at, Why: named + " is new."}
	if cause.Old {
		cause.Why = named + " is gone."
	}
	cause.Why = cmp.Or(e.fileCause(s, source), cause.Why)
	return cause
}

func hookName(hook rules.Hook) string {
	return "The " + string(hook.Event) + " hook `" + hook.Command + "`"
}

// notes lists the edits that may matter although no verdict shows it.
func (c *comparison) notes(before, after *rules.Policy) []string {
	e := findEdits(before, after)
	blamed := map[string]bool{}
	for cause := range c.perCause {
		blamed[cause.Why] = true
	}
	var notes []string
	note := func(cause Origin, remark string) {
		if !blamed[cause.Why] {
			blamed[cause.Why], notes = true, append(notes, cause.Why+remark)
		}
	}
	for _, s := range []*side{&e.old, &e.new} {
		for _, hook := range s.hooks {
			note(e.cause(s, hook.At, hook.Source, hookName(hook)), " What a hook answers cannot be known; try --hook allow or --hook deny.")
		}
		for _, value := range s.values {
			if strings.HasPrefix(string(value.Key), "sandbox.") {
				note(e.valueCause(s, value), " That can change what a command may reach once it runs.")
			}
		}
	}
	return notes
}
