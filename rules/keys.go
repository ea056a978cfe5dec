package rules

import (
	"slices"
	"sync"
)

// Key names a setting that bears on a decision, as a dotted path in a settings file.
type Key string

// The settings that decisions and views consult.
const (
	KeyDefaultMode      Key = "permissions.defaultMode"
	KeyDirectories      Key = "permissions.additionalDirectories"
	KeyDisableBypass    Key = "permissions.disableBypassPermissionsMode"
	KeyDisableAuto      Key = "permissions.disableAutoMode"
	KeyDisableAutoTop   Key = "disableAutoMode"
	KeyDenyPrompts      Key = "permissions.denyInsteadOfPrompting"
	KeyBlockReads       Key = "permissions.blockReadsOutsideWorkingDirectories"
	KeyBlockWrites      Key = "permissions.blockWritesOutsideWorkingDirectories"
	KeyAutoDuringPlan   Key = "useAutoModeDuringPlan"
	KeyManagedRulesOnly Key = "allowManagedPermissionRulesOnly"
	KeyManagedHooksOnly Key = "allowManagedHooksOnly"
	KeyDisableHooks     Key = "disableAllHooks"
	keyNoSkillShell     Key = "disableSkillShellExecution"
	KeyAgent            Key = "agent"
	KeyPluginsOnly      Key = "strictPluginOnlyCustomization"

	KeySandbox            Key = "sandbox.enabled"
	KeySandboxApproves    Key = "sandbox.autoAllowBashIfSandboxed"
	KeySandboxEscape      Key = "sandbox.allowUnsandboxedCommands"
	KeySandboxRequired    Key = "sandbox.failIfUnavailable"
	KeySandboxPlatforms   Key = "sandbox.enabledPlatforms"
	KeySandboxBwrap       Key = "sandbox.bwrapPath"
	KeySandboxSocat       Key = "sandbox.socatPath"
	KeySandboxExcluded    Key = "sandbox.excludedCommands"
	KeySandboxDomains     Key = "sandbox.network.allowedDomains"
	KeySandboxDenyDomains Key = "sandbox.network.deniedDomains"
	KeySandboxAllowWrite  Key = "sandbox.filesystem.allowWrite"
	KeySandboxDenyWrite   Key = "sandbox.filesystem.denyWrite"
	KeySandboxAllowRead   Key = "sandbox.filesystem.allowRead"
	KeySandboxNoFiles     Key = "sandbox.filesystem.disabled"
	KeySandboxDenyRead    Key = "sandbox.filesystem.denyRead"

	KeyPowerShell Key = "env.CLAUDE_CODE_USE_POWERSHELL_TOOL"
)

// Keys of an agent's front matter.
const (
	KeyAgentTools        Key = "tools"
	KeyAgentRemovedTools Key = "disallowedTools"
	KeyAgentMode         Key = "permissionMode"
	KeyAgentBackground   Key = "background"
	KeyAgentMemory       Key = "memory"
)

// EmptyListCounts reports whether an empty list means something else than no list. A reader then
// gives it one [Value], without text.
func (k Key) EmptyListCounts() bool {
	return k == keyAvailableModels || k == KeySandboxPlatforms || k == KeyAgentTools
}

// keyRow says which sources may set a key.
type keyRow struct {
	key        Key
	scopes     []Scope // Nil means all.
	needsTrust bool
}

var (
	managedOnly   = []Scope{Managed}
	outsideRepo   = []Scope{Managed, CLI, User}
	notCommitted  = []Scope{Managed, CLI, Local, User}
	settingsTable = []keyRow{
		{key: KeyDefaultMode},
		{key: KeyDirectories, needsTrust: true},
		{key: KeyDisableBypass},
		{key: KeyDisableAuto},
		{key: KeyDisableAutoTop},
		{key: KeyDenyPrompts, scopes: outsideRepo},
		{key: KeyBlockReads},
		{key: KeyBlockWrites},
		{key: KeyAutoDuringPlan, scopes: notCommitted},
		{key: KeyManagedRulesOnly, scopes: managedOnly},
		{key: KeyManagedHooksOnly, scopes: managedOnly},
		{key: KeyDisableHooks},
		{key: keyNoSkillShell},
		{key: KeyAgent},
		{key: KeyPluginsOnly, scopes: managedOnly},
		{key: KeySandbox},
		{key: KeySandboxApproves},
		{key: KeySandboxEscape},
		{key: KeySandboxExcluded},
		{key: KeySandboxDomains},
		{key: KeySandboxDenyDomains},
		{key: KeySandboxAllowWrite},
		{key: KeySandboxDenyWrite},
		{key: KeySandboxAllowRead},
		{key: KeySandboxDenyRead},
		{key: KeySandboxNoFiles},
		{key: KeySandboxRequired},
		{key: KeySandboxPlatforms, scopes: managedOnly},
		{key: KeySandboxBwrap, scopes: managedOnly},
		{key: KeySandboxSocat, scopes: managedOnly},
		{key: KeyPowerShell},

		{key: keyClassifyAllShell, scopes: outsideRepo},
		{key: keyDisableWorkflows}, {key: keyEnableWorkflows}, {key: envDisableWorkflows},
		{key: keyDisableArtifact}, {key: keyEnableArtifact}, {key: envDisableArtifact},
		{key: envTaskTools}, {key: envTasks}, {key: envDisableCron},
		{key: envScrub, scopes: outsideRepo},

		{key: KeyModel}, {key: KeyModelOverrides}, {key: keyAvailableModels}, {key: keyEnforceModels},
		{key: envModel}, {key: envDefaultModel}, {key: envKeepOldModels},
		{key: envOpus}, {key: envSonnet}, {key: envHaiku}, {key: envFable},

		{key: keyAutoMemory}, {key: envDisableMemory}, {key: keyMemoryDirectory}, {key: keyPlansDirectory},
	}
)

// Keys lists the keys that a reader of settings files must turn into [Value]s. Callers must not change it.
func Keys() []Key { return allKeys() }

var allKeys = sync.OnceValue(func() []Key {
	keys := make([]Key, 0, len(settingsTable)+len(unmodelledTable))
	for _, row := range settingsTable {
		keys = append(keys, row.key)
	}
	for _, row := range unmodelledTable {
		keys = append(keys, row.key)
	}
	return keys
})

// Ignores returns a clause that says why the client ignores a value, or "" if it reads it.
func (p *Policy) Ignores(value Value) string {
	source := value.Source
	if status := p.SourceStatus(source); !status.Active() {
		return status.Why
	}
	i := slices.IndexFunc(settingsTable, func(row keyRow) bool { return row.key == value.Key })
	switch {
	case value.Withheld != "":
		return value.Withheld
	case value.Key == KeyAgentMode && p.setup.Question.Agent == "":
		return "it applies to a subagent, not to a session that runs as the agent"
	case i < 0:
		return ""
	case settingsTable[i].scopes != nil && !slices.Contains(settingsTable[i].scopes, source.Scope):
		return "the client does not read it from " + string(source.Scope) + " settings"
	case settingsTable[i].needsTrust && source.NeedsTrust && !p.setup.Place.Trusted:
		return untrustedFolder
	}
	return ""
}

// Values returns the values of a key that the client reads, highest precedence first.
func (p *Policy) Values(key Key) []Value { return p.values[key] }

// Value returns the value that wins for a key. Its Text is empty if nothing sets the key.
func (p *Policy) Value(key Key) Value {
	if values := p.values[key]; len(values) > 0 {
		return values[0]
	}
	return Value{Key: key}
}

// IsOn reports whether the value that wins for a key is true.
func (p *Policy) IsOn(key Key) bool { return p.Value(key).Text == "true" }

// IsOff reports whether it is false, as opposed to unset.
func (p *Policy) IsOff(key Key) bool { return p.Value(key).Text == "false" }

// variable reads an environment variable as the client sees it: a settings file's env block wins.
func (p *Policy) variable(key Key) string {
	if value := p.Value(key); value.Source != nil {
		return value.Text
	}
	return p.setup.Place.Getenv(string(key[len("env."):]))
}

// onlyFromPlugins reports whether managed settings admit a kind of thing, such as "hooks", only from
// plugins and from themselves.
func (p *Policy) onlyFromPlugins(kind string) bool {
	return slices.ContainsFunc(p.Values(KeyPluginsOnly), func(v Value) bool { return v.Text == "true" || v.Text == kind })
}
