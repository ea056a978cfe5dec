package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
	"gatewalk/rules/advice"
)

// checkSource reports what the client drops or ignores of a source, other than single rules.
func (l *linter) checkSource(source *rules.Source) {
	if l.leftOut(source) {
		return
	}
	if source.State == rules.Skipped || slices.ContainsFunc(source.Rules, l.isOverruled) {
		l.reportIgnoredFile(source)
	}
	if source.State == rules.Skipped {
		return
	}
	for _, fault := range source.Faults {
		l.reportFault(source, fault)
	}
	for _, value := range source.Values {
		if why := l.Ignores(value); why != "" && value.Key != rules.KeyDefaultMode && l.SourceStatus(source).Active() {
			l.findings = append(l.findings, Finding{
				Check: IgnoredSetting, At: value.At,
				Message: string(value.Key) + " does nothing here: " + why + ".", Remedy: "Move it to a scope that may set it, or remove it.",
			})
		}
	}
}

// leftOut reports whether the command line keeps a source from loading, which is no mistake.
func (l *linter) leftOut(source *rules.Source) bool {
	launch := l.Launch
	return source.State == rules.Skipped && (source.Kind != rules.SettingsSource || launch.Restricted || launch.Bare || launch.SafeMode ||
		launch.SettingSources != nil && !slices.Contains(launch.SettingSources, source.Scope))
}

func (l *linter) isOverruled(rule *rules.Rule) bool {
	return rule.Source.Kind == rules.SettingsSource && l.Status(rule).Hold == rules.ManagedOnly
}

func (l *linter) reportIgnoredFile(source *rules.Source) {
	if len(source.Rules) == 0 {
		return
	}
	f := Finding{
		Check: IgnoredFile, At: rules.Position{File: source.File, Line: 1},
		Message: "The client does not use this file's " + countRules(source.Rules) + ": " + l.Status(source.Rules[0]).Why + ".",
		Remedy:  "Move the rules to a file that it loads here: gatewalk rules lists them.",
		Proof:   l.proveLost(source.Rules),
	}
	if source.State != rules.Skipped {
		f.Remedy = "Ask whoever manages the policy to add the rules that you need."
	}
	l.findings = append(l.findings, f)
}

func (l *linter) reportFault(source *rules.Source, fault rules.Fault) {
	f := Finding{At: fault.At, Message: fault.Message, Remedy: fault.Remedy}
	if f.At.File != "" {
		f.At.Line = max(f.At.Line, 1)
	}
	switch fault.Kind {
	case rules.FileDropped, rules.NoStart:
		f.Check, f.Proof = DroppedFile, l.proveLost(source.Rules)
		f.Message += " The client ignores the whole file"
		if len(source.Rules) > 0 {
			f.Message += ", with its " + countRules(source.Rules)
		}
		f.Message += "."
		f.Repair = &Repair{Summary: "Take the comments and trailing commas out of " + l.Place.Short(source.File), Source: source}
	case rules.KeyMisplaced:
		f.Check, f.Proof = MisplacedKey, l.proveLost(withheldAfter(source, fault.At))
		if key := properKey(source, fault.At); key != "" {
			f.Repair = &Repair{Summary: "Move the key at " + l.Where(fault.At) + " to " + string(key), Source: source, Key: key}
		}
	default:
		if slices.ContainsFunc(source.Rules, func(rule *rules.Rule) bool { return rule.At == fault.At && rule.Invalid != "" }) {
			return // The rule has its own finding.
		}
		f.Check = IgnoredSetting
	}
	if !writable(source) {
		f.Repair = nil
	}
	l.findings = append(l.findings, f)
}

// properKey returns where the key at a position belongs, or "" if its name does not tell.
func properKey(source *rules.Source, at rules.Position) rules.Key {
	lines := strings.SplitN(source.Text, "\n", at.Line+1)
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	line := []rune(lines[at.Line-1])
	written := gjson.Parse(string(line[min(max(at.Column-1, 0), len(line)):])).Str
	keys := rules.Keys()
	for _, behavior := range rules.Behaviors() {
		keys = append(keys, rules.Key("permissions."+behavior))
	}
	for _, key := range keys {
		if strings.HasSuffix(strings.ToLower("."+string(key)), strings.ToLower("."+written)) {
			return key
		}
	}
	return ""
}

// withheldAfter returns the rules that a misplaced key holds: the run of withheld ones after it.
func withheldAfter(source *rules.Source, key rules.Position) []*rules.Rule {
	var held []*rules.Rule
	for _, rule := range source.Rules {
		after := rule.At.Line > key.Line || rule.At.Line == key.Line && rule.At.Column > key.Column
		if after && rule.Withheld != "" && (held == nil || rule.Behavior == held[0].Behavior) {
			held = append(held, rule)
		}
	}
	return held
}

// proveLost finds a call that one of some rules would decide if it were loaded, a deny rule's first.
func (l *linter) proveLost(lost []*rules.Rule) *Proof {
	const mostTried = 20
	for _, behavior := range rules.Behaviors() {
		tried := 0
		for _, rule := range lost {
			if rule.Behavior != behavior || tried == mostTried {
				continue
			}
			tried++
			if proof := firstProof(l.Policy, advice.Examples(l.Policy, rule), func(p *Proof) bool { return !p.obeys(behavior) && (p.Rule == nil || behavior != rules.AllowRule) }); proof != nil {
				return proof
			}
		}
	}
	return nil
}

// countRules spells "2 deny and 5 allow rules".
func countRules(all []*rules.Rule) string {
	counts := map[rules.Behavior]int{}
	for _, rule := range all {
		counts[rule.Behavior]++
	}
	var parts []string
	for _, behavior := range rules.Behaviors() {
		if counts[behavior] > 0 {
			parts = append(parts, strconv.Itoa(counts[behavior])+" "+string(behavior))
		}
	}
	text := strings.Replace(strings.Join(parts, " and "), " and ", ", ", len(parts)/3) + " rule"
	if len(all) > 1 {
		text += "s"
	}
	return text
}

// everyday are calls that tell the modes apart.
var everyday = []rules.Call{
	{Tool: "Bash", Argument: "make deploy"}, {Tool: "Edit", Argument: "src/main.go"},
	{Tool: "WebFetch", Argument: "https://example.com/"}, {Tool: "Bash", Argument: "./any-script"},
}

// checkMode reports a defaultMode that would do nothing even if it stood alone.
func (l *linter) checkMode() {
	for _, source := range l.Sources {
		for _, value := range source.Values {
			if value.Key != rules.KeyDefaultMode || !l.SourceStatus(value.Source).Active() {
				continue
			}
			for _, setting := range l.launched.Mode().Overridden {
				if setting.At == value.At && setting.Origin == "defaultMode" && setting.Ignored != "" {
					l.reportIgnoredMode(setting)
				}
			}
		}
	}
}

func (l *linter) reportIgnoredMode(setting rules.ModeSetting) {
	remedy := "Set it in your user settings, pass --permission-mode, or remove it."
	if l.Disables(setting.Mode) != "" {
		remedy = "Remove it."
	}
	wanted := l.InMode(setting.Mode)
	l.findings = append(l.findings, Finding{
		Check: IgnoredMode, At: setting.At, Remedy: remedy,
		Message: "defaultMode " + string(setting.Mode) + " is ignored: " + setting.Ignored + ".",
		Proof: firstProof(l.launched, everyday, func(p *Proof) bool {
			verdict, _ := wanted.Verdict(p.Call)
			return verdict != p.Verdict
		}),
	})
}
