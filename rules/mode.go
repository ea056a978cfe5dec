package rules

import "slices"

// ModeChoice is the mode in force, and how it came about.
type ModeChoice struct {
	ModeSetting
	// Assumed is true if nothing sets the mode and the client's own default, which depends on the
	// plan and the provider, is taken to be this one.
	Assumed bool
	// Overridden lists the other settings of the mode, each with the reason that it lost.
	Overridden []ModeSetting

	classifies bool // Whether prompts go to auto mode's classifier.
}

// ModeSetting is one place that names a mode.
type ModeSetting struct {
	Mode   Mode
	Origin string // A flag, a key, or "the client's default".
	Scope  Scope  // Empty unless a flag or a file sets it.
	At     Position
	// Ignored is a clause that says why the client would not use it even if it stood alone.
	Ignored string
}

// Mode returns the mode in force.
func (p *Policy) Mode() ModeChoice { return p.mode }

// Disables returns a clause that says which setting rules a mode out, or "" if none does.
func (p *Policy) Disables(mode Mode) string {
	var keys []Key
	switch mode {
	case Bypass:
		keys = []Key{KeyDisableBypass}
	case Auto:
		keys = []Key{KeyDisableAuto, KeyDisableAutoTop}
	default:
	}
	for _, key := range keys {
		if value := p.Value(key); value.Text == "disable" {
			return string(key) + " at " + p.Where(value.At) + " disables it"
		}
	}
	return ""
}

func (p *Policy) chooseMode() ModeChoice {
	settings := p.modeSettings()
	var choice ModeChoice
	if i := slices.IndexFunc(settings, func(s ModeSetting) bool { return s.Ignored == "" }); i >= 0 {
		choice.ModeSetting = settings[i]
		choice.Overridden = slices.Delete(settings, i, i+1)
	} else {
		choice = p.unsetMode(settings)
	}
	choice.classifies = choice.Mode == Auto ||
		choice.Mode == Plan && p.Disables(Auto) == "" && !p.isOff(KeyAutoDuringPlan)
	return choice
}

// unsetMode chooses the mode when no usable setting names one.
func (p *Policy) unsetMode(ignored []ModeSetting) ModeChoice {
	choice := ModeChoice{ModeSetting: ModeSetting{Mode: Manual, Origin: "the client's default"}, Overridden: ignored}
	switch {
	case p.Question.DefaultMode != "" && p.Disables(p.Question.DefaultMode) == "":
		choice.Mode, choice.Origin = p.Question.DefaultMode, "--default-mode"
	case !p.Launch.Print && p.Disables(Auto) == "":
		choice.Mode, choice.Assumed = Auto, true // terminal.jsonl
	}
	return choice
}

// modeSettings lists every place that names a mode, the strongest first.
func (p *Policy) modeSettings() []ModeSetting {
	var settings []ModeSetting
	add := func(setting ModeSetting) {
		if setting.Ignored == "" {
			setting.Ignored = p.Disables(setting.Mode)
		}
		if setting.Mode != "" {
			settings = append(settings, setting)
		}
	}
	add(ModeSetting{Mode: p.Question.Mode, Origin: "your choice"})
	if p.Launch.SkipPermissions {
		add(ModeSetting{Mode: Bypass, Origin: "--dangerously-skip-permissions", Scope: CLI})
	}
	add(ModeSetting{Mode: p.Launch.Mode, Origin: "--permission-mode", Scope: CLI})
	for _, value := range p.Values(KeyAgentMode) {
		mode, _ := ParseMode(value.Text)
		add(ModeSetting{Mode: mode, Origin: "permissionMode", Scope: value.Source.Scope, At: value.At})
	}
	for _, source := range p.Sources {
		for _, value := range source.Values {
			if value.Key == KeyDefaultMode {
				add(p.defaultModeSetting(value))
			}
		}
	}
	return settings
}

func (p *Policy) defaultModeSetting(value Value) ModeSetting {
	mode, _ := ParseMode(value.Text)
	scope := value.Source.Scope
	setting := ModeSetting{Mode: mode, Origin: "defaultMode", Scope: scope, At: value.At, Ignored: p.Ignores(value)}
	if setting.Ignored == "" && (mode == Bypass || mode == Auto) && (scope == Project || scope == Local) {
		setting.Ignored = "a repository's files cannot start the client in " + string(mode) + " mode"
	}
	return setting
}
