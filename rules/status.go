package rules

import "slices"

// Status says whether the client has a rule or a source in effect. The zero value is "in effect".
type Status struct {
	Hold Hold
	Why  string // A clause, such as "this folder is not trusted".
}

// Active reports whether it is in effect.
func (s Status) Active() bool { return s.Hold == "" }

// Hold is what keeps a rule out of effect, in words short enough for a table.
type Hold string

// What can keep a rule out of effect.
const (
	SwitchedOff Hold = "switched off"
	FileBroken  Hold = "file broken"
	NotLoaded   Hold = "not loaded"
	Malformed   Hold = "malformed"
	Untrusted   Hold = "untrusted"
	ManagedOnly Hold = "managed only"
	SetAside    Hold = "set aside"
	InsideOnly  Hold = "inside only"
)

// NotInstalled is why what a project's own plugin brings is not in effect.
const NotInstalled = "it applies only where the plugin is installed"

const untrustedFolder = "this folder is not trusted"

// SourceStatus says whether a source counts for the question asked.
func (p *Policy) SourceStatus(source *Source) Status {
	switch {
	case slices.Contains(p.offScopes, source.Scope):
		return Status{SwitchedOff, "you switched its scope off"}
	case source.State == Rejected:
		return Status{FileBroken, "the client drops the file: " + source.Why}
	case source.State != Loaded:
		return Status{NotLoaded, source.Why}
	case source.Offered && source.Kind != SkillSource && source.Kind != AgentSource:
		return Status{InsideOnly, NotInstalled}
	case !p.isInside(source):
		return Status{InsideOnly, "it applies only inside the " + string(source.Kind) + " " + source.Name}
	}
	return Status{}
}

// Status says whether the client lists a rule as in effect. One that it lists may still be [Rule.Dead].
func (p *Policy) Status(rule *Rule) Status {
	source := rule.Source
	if p.off[rule] {
		return Status{SwitchedOff, "you switched it off"}
	}
	if status := p.SourceStatus(source); !status.Active() {
		return status
	}
	grants := rule.Behavior == AllowRule
	switch {
	case rule.Withheld != "":
		return Status{NotLoaded, rule.Withheld}
	case rule.Invalid != "":
		return Status{Malformed, rule.Invalid}
	case source.Scope != Managed && p.IsOn(KeyManagedRulesOnly) && (grants || source.Kind == SettingsSource):
		return Status{ManagedOnly, "managed settings allow only their own rules"}
	case grants && source.NeedsTrust && source.Kind == SettingsSource && !p.setup.Place.Trusted:
		return Status{Untrusted, untrustedFolder}
	case grants && p.setsAside(rule):
		return Status{SetAside, p.mode.Mode.Label() + " mode ignores allow rules that can run anything"}
	}
	return Status{}
}
