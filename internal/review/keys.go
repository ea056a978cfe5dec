package review

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/secretfiles"
	"gatewalk/settings"
)

// keyRow says what the values of some keys do, where verdicts do not show it or not all of it.
type keyRow struct {
	keys    string // With spaces between.
	effect  effect
	weight  weight
	managed bool // Only managed settings can set them.
}

type effect uint8

const (
	onRestricts  effect = iota // Any value but false does.
	offRestricts               // It is on unless it is false.
	onGrants
	eachGrants    // A list.
	eachRestricts // A list.
	onlyThese     // A list, without which there is no limit.
)

// weight says when it is high to loosen a key.
type weight uint8

const (
	always weight = iota
	never
	ifAnyHost
	ifHoldsSecrets
	ifOutside
)

var keyTable = []keyRow{
	{"sandbox.enabled sandbox.network.strictAllowlist", onRestricts, always, false},
	{"sandbox.failIfUnavailable", onRestricts, never, false},
	{"sandbox.network.allowManagedDomainsOnly sandbox.filesystem.allowManagedReadPathsOnly", onRestricts, always, true},
	{"sandbox.allowUnsandboxedCommands", offRestricts, always, false},
	{"sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.filesystem.disabled sandbox.allowAppleEvents " +
		"sandbox.network.allowAllUnixSockets sandbox.credentials.allowPlaintextInject sandbox.network.httpProxyPort sandbox.network.socksProxyPort", onGrants, always, false},
	{"sandbox.network.allowLocalBinding", onGrants, never, false},
	{"sandbox.excludedCommands sandbox.network.allowUnixSockets sandbox.network.allowMachLookup", eachGrants, always, false},
	{"sandbox.network.allowedDomains", eachGrants, ifAnyHost, false},
	{"sandbox.filesystem.allowRead", eachGrants, ifHoldsSecrets, false},
	{"sandbox.filesystem.allowWrite", eachGrants, ifOutside, false},
	{"sandbox.network.deniedDomains sandbox.filesystem.denyRead sandbox.filesystem.denyWrite sandbox.credentials.files sandbox.credentials.envVars", eachRestricts, always, false},
	{"sandbox.enabledPlatforms", eachRestricts, always, true},

	{"permissions.additionalDirectories", eachGrants, ifHoldsSecrets, false},
	{"permissions.disableBypassPermissionsMode permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories " +
		"disableSkillShellExecution", onRestricts, always, false},
	{"permissions.disableAutoMode disableAutoMode disableClaudeAiConnectors disableRemoteControl", onRestricts, never, false},
	{"allowManagedPermissionRulesOnly allowManagedHooksOnly allowManagedMcpServersOnly disableSideloadFlags disableCommandPluginSources " +
		"forceRemoteSettingsRefresh", onRestricts, always, true},
	{"requiredMinimumVersion forceLoginMethod", onRestricts, never, true},
	{"strictPluginOnlyCustomization blockedMarketplaces", eachRestricts, always, true},
	{"deniedMcpServers autoMode.hard_deny autoMode.soft_deny", eachRestricts, always, false},
	{"disabledMcpjsonServers", eachRestricts, never, false},
	{"enableAllProjectMcpServers", onGrants, always, false},
	{"skipDangerousModePermissionPrompt skipWebFetchPreflight", onGrants, never, false},
	{"enabledMcpjsonServers autoMode.allow autoMode.environment", eachGrants, never, false},
	{"allowedMcpServers allowedHttpHookUrls httpHookAllowedEnvVars", onlyThese, always, false},
	{"strictKnownMarketplaces allowedMarketplaces forceLoginOrgUUID", onlyThese, always, true},
}

func rowOf(key rules.Key) *keyRow {
	for i, row := range keyTable {
		if strings.Contains(" "+row.keys+" ", " "+string(key)+" ") {
			return &keyTable[i]
		}
	}
	return nil
}

// valuesIn returns the values that a version's own files give the table's keys, the strongest first.
func valuesIn(p *rules.Policy, keys []rules.Key) map[rules.Key][]*rules.Value {
	values := map[rules.Key][]*rules.Value{}
	for _, source := range p.Sources() {
		if source.Kind != rules.SettingsSource || source.Text == "" || settings.IsSupposed(source) {
			continue
		}
		for _, value := range settings.ValuesOf(source, keys) {
			if p.Ignores(value) == "" && (!rowOf(value.Key).managed || source.Scope == rules.Managed) {
				values[value.Key] = append(values[value.Key], &value)
			}
		}
	}
	return values
}

// keys compares the settings of the table.
func (p *pair) keys() {
	var keys []rules.Key
	for _, row := range keyTable {
		for key := range strings.FieldsSeq(row.keys) {
			keys = append(keys, rules.Key(key))
		}
	}
	was, is := valuesIn(p.Before, keys), valuesIn(p.After, keys)
	hadSandbox, hasSandbox := p.Before.IsOn(rules.KeySandbox), p.After.IsOn(rules.KeySandbox)
	for _, key := range keys {
		row := rowOf(key)
		// The holes of a sandbox that comes or goes are part of that one change.
		if strings.HasPrefix(string(key), "sandbox.") && key != rules.KeySandbox && hadSandbox != hasSandbox {
			continue
		}
		note := func(origin compare.Origin, looser bool) { p.noteKey(row, origin, looser) }
		if row.effect < eachGrants {
			compareSwitch(row.effect, was[key], is[key], note)
		} else {
			compareList(row.effect, was[key], is[key], note)
		}
	}
}

func compareSwitch(e effect, was, is []*rules.Value, note func(compare.Origin, bool)) {
	restricts := func(values []*rules.Value) bool {
		isOff := len(values) > 0 && values[0].Text == "false"
		switch e {
		case onRestricts:
			return len(values) > 0 && !isOff
		case offRestricts:
			return isOff
		default:
			return len(values) == 0 || isOff
		}
	}
	switch {
	case restricts(was) == restricts(is):
	case len(is) == 0:
		note(compare.Origin{Old: true, At: was[0].At, Value: was[0]}, restricts(was))
	case len(was) == 0:
		note(compare.Origin{At: is[0].At, Value: is[0]}, restricts(was))
	default:
		note(compare.Origin{At: is[0].At, Value: is[0], Replaces: was[0]}, restricts(was))
	}
}

func compareList(e effect, was, is []*rules.Value, note func(compare.Origin, bool)) {
	switch {
	case e == onlyThese && len(was) > 0 && len(is) == 0:
		note(compare.Origin{Old: true, At: was[0].At, Value: &rules.Value{Key: was[0].Key}}, true)
		return
	case e == onlyThese && len(was) == 0 && len(is) > 0:
		note(compare.Origin{At: is[0].At, Value: &rules.Value{Key: is[0].Key}}, false)
		return
	}
	each := func(own, others []*rules.Value, old bool) {
		texts := map[string]bool{"": true, "false": true}
		for _, other := range others {
			texts[other.Text] = true
		}
		for _, value := range own {
			if !texts[value.Text] && !slices.ContainsFunc(others, func(other *rules.Value) bool { return covers(other, value) }) {
				note(compare.Origin{Old: old, At: value.At, Value: value}, old == (e == eachRestricts))
			}
		}
	}
	each(was, is, true)
	each(is, was, false)
}

// covers reports whether one entry of a list says all that another does.
func covers(broad, narrow *rules.Value) bool {
	switch key := string(broad.Key); {
	case broad.Text == "":
		return false
	case strings.HasSuffix(key, "Domains"):
		return strings.Contains(broad.Text, "*") && pattern.ParseHost(broad.Text).Set().Contains(pattern.ParseHost(narrow.Text).Set()) == pattern.Yes
	case strings.HasPrefix(key, "sandbox.filesystem.") || broad.Key == rules.KeyDirectories:
		rest, below := pattern.Under(narrow.Text, broad.Text)
		return below && !strings.Contains(rest, "..")
	}
	return broad.Text == "true"
}

// noteKey adds a change, or gives its weight to the one that verdicts have shown.
func (p *pair) noteKey(row *keyRow, origin compare.Origin, looser bool) {
	if p.isDropped(origin) {
		return
	}
	value := origin.Value
	c := Change{Kind: kindOf(origin), Direction: Tighter, Origin: origin}
	if looser {
		// Where no sandbox is on, someone's own settings may still turn one on.
		c.Direction, c.Severity = Looser, severity(p.weighs(row.weight, value.Text) && (c.Kind != SandboxChange || p.Before.IsOn(rules.KeySandbox)))
	}
	for i := range p.changes {
		switch shown := &p.changes[i]; {
		case shown.Direction != c.Direction:
		case shown.Value != nil && shown.Value.Key == value.Key && (shown.Value.Text == value.Text || row.effect < eachGrants):
			if c.Severity == High {
				shown.Severity = High
			}
			return
		}
	}
	p.add(c)
}

func (p *pair) weighs(w weight, text string) bool {
	place := p.After.Place()
	folder, _, _ := strings.Cut(text, "*")
	folder = place.Abs(folder)
	switch w {
	case ifAnyHost:
		return isAnyHost(text)
	case ifHoldsSecrets:
		_, isSecret := secretfiles.Find(folder, place.Home)
		return isSecret || len(secretfiles.Below(folder, place.Home)) > 0
	case ifOutside:
		return !pattern.IsUnder(folder, place.Dir) && !isScratch(folder)
	default:
		return w == always
	}
}
