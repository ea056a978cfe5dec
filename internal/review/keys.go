package review

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/keys"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/secretfiles"
)

// hasDirection reports whether the table says which way a key loosens.
func hasDirection(key rules.Key) bool { return key.Row().Loosens != nil }

// isJudged reports whether a change of a value shows without a proof. The table gives its direction, or it is a
// switch that gatewalk follows, whose effect the everyday calls show, or the client passes it over.
func isJudged(value *rules.Value) bool {
	row := value.Key.Row()
	isInAgent := value.Source != nil && value.Source.Kind == rules.AgentSource
	return hasDirection(value.Key) || row.Bearing == keys.Verdict || isInAgent || value.Withheld != ""
}

// unreadKeys reports the changes to keys that no reader follows.
func (p *pair) unreadKeys() {
	was, is := unreadKeysOf(p.Before), unreadKeysOf(p.After)
	for _, value := range is {
		if !slices.ContainsFunc(was, func(old rules.Value) bool { return old.Key == value.Key && old.Text == value.Text }) {
			p.add(unexamined(compare.Origin{At: value.At, Value: &value}))
		}
	}
	for _, old := range was {
		isKept := slices.ContainsFunc(is, func(value rules.Value) bool { return value.Key == old.Key })
		if !isKept && old.Source.Kind == rules.SettingsSource { // What a plugin brings goes with it.
			p.add(unexamined(compare.Origin{Old: true, At: old.At, Value: &old}))
		}
	}
}

func unreadKeysOf(p *rules.Policy) []rules.Value {
	var values []rules.Value
	for _, source := range p.Sources() {
		if source.State == rules.Loaded {
			values = append(values, source.UnreadKeys...)
		}
	}
	return values
}

// ownValues returns the values that a version's settings files give a key, the one that wins first.
func ownValues(p *rules.Policy, key rules.Key) []*rules.Value {
	var values []*rules.Value
	for _, value := range p.Values(key) {
		if value.Source.Kind == rules.SettingsSource {
			values = append(values, &value)
		}
	}
	return values
}

// Keys returns the changes to just the settings that have a direction.
func Keys(before, after *rules.Policy) []Finding {
	p := &pair{}
	p.Before, p.After = before, after
	p.keys()
	return p.changes
}

// keys compares the settings that have a direction, of which verdicts show nothing or not all.
func (p *pair) keys() {
	sandboxComesOrGoes := p.Before.IsOn(rules.KeySandbox) != p.After.IsOn(rules.KeySandbox)
	for _, key := range rules.Keys() {
		// The holes of a sandbox that comes or goes are part of that one change.
		if !hasDirection(key) || sandboxComesOrGoes && strings.HasPrefix(string(key), "sandbox.") && key != rules.KeySandbox {
			continue
		}
		was, is := ownValues(p.Before, key), ownValues(p.After, key)
		if row := key.Row(); key.IsAutoList() {
			p.compareAutoList(row, was, is)
		} else if row.IsList() {
			p.compareList(row, was, is)
		} else {
			p.compareSwitch(row, was, is)
		}
	}
}

func (p *pair) compareSwitch(row *keys.Row, was, is []*rules.Value) {
	isLoose := func(values []*rules.Value) bool {
		if len(values) == 0 {
			return row.LoosensIf(keys.Unset)
		}
		return row.IsLoose(values[0].Text)
	}
	isReplaced := len(was) > 0 && len(is) > 0 && was[0].Text != is[0].Text && row.LoosensIf(keys.Set)
	switch looser := isLoose(is); {
	case looser == isLoose(was) && !isReplaced:
	case len(is) == 0:
		p.noteKey(row, compare.Origin{Old: true, At: was[0].At, Value: was[0]}, looser)
	case len(was) == 0:
		p.noteKey(row, compare.Origin{At: is[0].At, Value: is[0]}, looser)
	default:
		p.noteKey(row, compare.Origin{At: is[0].At, Value: is[0], Replaces: was[0]}, looser)
	}
}

func (p *pair) compareList(row *keys.Row, was, is []*rules.Value) {
	whole := &rules.Value{Key: rules.Key(row.Path)}
	switch isLimit := row.LoosensIf(keys.Unset); {
	case isLimit && len(was) > 0 && len(is) == 0:
		p.noteKey(row, compare.Origin{Old: true, At: was[0].At, Value: whole}, true)
	case isLimit && len(was) == 0 && len(is) > 0:
		p.noteKey(row, compare.Origin{At: is[0].At, Value: whole}, false)
	default:
		for _, value := range uncovered(was, is) {
			p.noteKey(row, compare.Origin{Old: true, At: value.At, Value: value}, row.LoosensIf(keys.Removed))
		}
		for _, value := range uncovered(is, was) {
			p.noteKey(row, compare.Origin{At: value.At, Value: value}, row.LoosensIf(keys.Added))
		}
	}
}

// compareAutoList also compares the built-in entries, which a first entry without "$defaults" takes away.
func (p *pair) compareAutoList(row *keys.Row, was, is []*rules.Value) {
	key := rules.Key(row.Path)
	if keeps := p.After.AutoList(key).KeepsDefaults; keeps != p.Before.AutoList(key).KeepsDefaults {
		origin := compare.Origin{Old: len(is) == 0, Value: &rules.Value{Key: key, Text: rules.Defaults}}
		if written := slices.Concat(is, was); len(written) > 0 {
			origin.At = written[0].At
		}
		p.noteKey(row, origin, keeps == (key == rules.KeyAutoAllow))
	}
	isDefaults := func(entry *rules.Value) bool { return entry.Text == rules.Defaults }
	p.compareList(row, slices.DeleteFunc(was, isDefaults), slices.DeleteFunc(is, isDefaults))
}

// uncovered returns the entries of a list that say something which no entry of another does.
func uncovered(entries, others []*rules.Value) []*rules.Value {
	texts := map[string]bool{"": true, "false": true}
	for _, other := range others {
		texts[other.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry *rules.Value) bool {
		return texts[entry.Text] || slices.ContainsFunc(others, func(other *rules.Value) bool { return covers(other, entry) })
	})
}

// covers reports whether one entry of a list says all that another does.
func covers(broad, narrow *rules.Value) bool {
	switch key := string(broad.Key); {
	case broad.Text == "":
		return false
	case strings.HasSuffix(key, "Domains"):
		hosts := pattern.ParseHost(broad.Text).Set()
		return strings.Contains(broad.Text, "*") && hosts.Contains(pattern.ParseHost(narrow.Text).Set()) == pattern.Yes
	case strings.HasPrefix(key, "sandbox.filesystem.") || broad.Key == rules.KeyDirectories:
		rest, below := pattern.Under(narrow.Text, broad.Text)
		return below && !strings.Contains(rest, "..")
	}
	return broad.Text == "true"
}

// noteKey adds a change, or gives its weight to the one that verdicts have shown.
func (p *pair) noteKey(row *keys.Row, origin compare.Origin, looser bool) {
	if p.isDropped(origin) {
		return
	}
	value := origin.Value
	c := Finding{Kind: kindOf(origin), Direction: Tighter, Origin: origin}
	if looser {
		// Where no sandbox is on, someone's own settings may still turn one on.
		inEffect := c.Kind != SandboxChange || p.Before.IsOn(rules.KeySandbox)
		c.Direction, c.Severity = Looser, severity(inEffect && p.weighs(row.Weight, value.Text))
	}
	for i := range p.changes {
		shown := &p.changes[i]
		isSameKey := shown.Direction == c.Direction && shown.Value != nil && shown.Value.Key == value.Key
		if isSameKey && (shown.Value.Text == value.Text || !row.IsList()) {
			if c.Severity == High {
				shown.Severity = High
			}
			return
		}
	}
	p.add(c)
}

func (p *pair) weighs(weight keys.Weight, text string) bool {
	place := p.After.Place()
	folder, _, _ := strings.Cut(text, "*")
	folder = place.Abs(folder)
	switch weight {
	case keys.IfAnyHost:
		return risk.IsAnyHost(text)
	case keys.IfSecrets:
		_, isSecret := secretfiles.Find(folder, place.Home)
		return isSecret || len(secretfiles.Below(folder, place.Home)) > 0
	case keys.IfOutside:
		return !pattern.IsUnder(folder, place.Dir) && !risk.IsScratch(folder)
	default:
		return weight == keys.High
	}
}
