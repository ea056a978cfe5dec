package compare

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
)

// edits is how the texts of two policies differ, in what the client reads of them.
type edits struct {
	old, new side
}

// side is what one policy has and the other lacks.
type side struct {
	*rules.Policy
	rules   []*rules.Rule
	only    map[*rules.Rule]bool
	values  []rules.Value
	hooks   []rules.Hook
	servers []rules.Server
	// written holds every rule of the policy, in effect or not.
	written map[ruleKey]*rules.Rule
}

// ruleKey is all that gives a rule its effect.
type ruleKey struct {
	behavior rules.Behavior
	text     string
	file     string
	// exceptions lists the ! rules after a path rule. Only there does order matter.
	exceptions string
}

func findEdits(before, after *rules.Policy) *edits {
	e := &edits{side{Policy: before}, side{Policy: after}}
	oldRules, newRules := e.old.index(), e.new.index()
	e.old.subtract(oldRules, newRules, after)
	e.new.subtract(newRules, oldRules, before)
	return e
}

func (e *edits) none() bool {
	size := func(s side) int { return len(s.rules) + len(s.values) + len(s.hooks) + len(s.servers) }
	return size(e.old)+size(e.new) == 0 && e.old.Setup().Connectors == e.new.Setup().Connectors
}

// index fills in written, and returns the keys of the rules in effect.
func (s *side) index() map[*rules.Rule]ruleKey {
	keys := map[*rules.Rule]ruleKey{}
	s.written = map[ruleKey]*rules.Rule{}
	for _, source := range s.Sources() {
		if source.Kind != rules.SettingsSource && !s.SourceStatus(source).Active() {
			continue
		}
		exceptions := map[rules.Behavior]string{}
		for _, rule := range slices.Backward(source.Rules) {
			key := ruleKey{behavior: rule.Behavior, text: rule.Text, file: source.File}
			s.written[key] = rule
			if rule.Tool == "Read" || rule.Tool == "Edit" {
				key.exceptions = exceptions[rule.Behavior]
			}
			if rule.Negates() && len(key.exceptions) < longestExceptions {
				exceptions[rule.Behavior] += rule.Text
			}
			if status := s.Status(rule); status.Active() || status.Hold == rules.SetAside {
				keys[rule] = key
			}
		}
	}
	return keys
}

// longestExceptions keeps the keys of a list with thousands of ! rules from growing with its square.
const longestExceptions = 4096

func (s *side) subtract(own, others map[*rules.Rule]ruleKey, other *rules.Policy) {
	shared := make(map[ruleKey]bool, len(others))
	for _, key := range others {
		shared[key] = true
	}
	s.only = map[*rules.Rule]bool{}
	for _, rule := range s.Rules() {
		if key, active := own[rule]; active && !shared[key] {
			s.rules, s.only[rule] = append(s.rules, rule), true
		}
	}
	s.values = without(readValues(s.Policy), readValues(other), func(v rules.Value) string { return string(v.Key) + "=" + v.Text + "@" + v.Source.File })
	s.hooks = without(liveHooks(s.Policy), liveHooks(other), hookKey)
	s.servers = without(loadedServers(s.Policy), loadedServers(other), func(server rules.Server) string { return server.Name })
}

func without[T any](own, others []T, key func(T) string) []T {
	shared := map[string]bool{}
	for _, other := range others {
		shared[key(other)] = true
	}
	return slices.DeleteFunc(own, func(item T) bool { return shared[key(item)] })
}

func readValues(p *rules.Policy) []rules.Value {
	var values []rules.Value
	for _, source := range p.Sources() {
		for _, value := range source.Values {
			if p.Ignores(value) == "" {
				values = append(values, value)
			}
		}
	}
	return values
}

func liveHooks(p *rules.Policy) []rules.Hook {
	var hooks []rules.Hook
	for _, source := range p.Sources() {
		for _, hook := range source.Hooks {
			if p.HookStatus(hook).Active() {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

func hookKey(hook rules.Hook) string {
	return strings.Join([]string{string(hook.Event), hook.Matcher, hook.If, hook.Command}, "\x00")
}

func loadedServers(p *rules.Policy) []rules.Server {
	return slices.DeleteFunc(slices.Clone(p.Servers()), func(server rules.Server) bool { return server.Off != "" })
}

// inside names a skill or an agent.
type inside struct {
	kind rules.SourceKind
	name string
}

// changedInsides lists the skills and agents that came, went or changed.
func changedInsides(before, after *rules.Policy) []inside {
	isInside := func(p *rules.Policy) []*rules.Source {
		return slices.DeleteFunc(slices.Clone(p.Sources()), func(source *rules.Source) bool {
			return source.Kind != rules.SkillSource && source.Kind != rules.AgentSource || len(source.Rules)+len(source.Values)+len(source.Hooks) == 0
		})
	}
	key := func(source *rules.Source) string {
		return source.File + "\x00" + string(source.State) + "\x00" + source.Text
	}
	var insides []inside
	for _, source := range slices.Concat(without(isInside(before), isInside(after), key), without(isInside(after), isInside(before), key)) {
		insides = append(insides, inside{source.Kind, source.Name})
	}
	slices.SortFunc(insides, func(a, b inside) int { return cmp.Or(cmp.Compare(b.kind, a.kind), cmp.Compare(a.name, b.name)) })
	return slices.Compact(insides)
}
