package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Settings and variables that add or remove tools and modes. A key below env stands for the
// variable too.
const (
	keyModel            Key = "model"
	keyClassifyAllShell Key = "autoMode.classifyAllShell"
	keyDisableWorkflows Key = "disableWorkflows"
	envModel            Key = "env.ANTHROPIC_MODEL"
	envTaskTools        Key = "env.CLAUDE_CODE_ENABLE_TODO_TOOLS"
	envTasks            Key = "env.CLAUDE_CODE_ENABLE_TASKS"
	envDisableCron      Key = "env.CLAUDE_CODE_DISABLE_CRON"
	envDisableWorkflows Key = "env.CLAUDE_CODE_DISABLE_WORKFLOWS"
)

var decisionKeys = []keyRow{
	{key: keyModel},
	{key: keyClassifyAllShell, scopes: []Scope{Managed, CLI, User}},
	{key: keyDisableWorkflows},
	{key: envModel},
	{key: envTaskTools},
	{key: envTasks},
	{key: envDisableCron},
	{key: envDisableWorkflows},
}

// The first model generations, as major*10+minor, that have auto mode and that lack the task tools.
const (
	firstWithAuto         = 46
	firstWithoutTaskTools = 48
)

func (p *Policy) model() string {
	return cmp.Or(p.setup.Launch.Model, p.variable(envModel), p.Value(keyModel).Text)
}

// modelPrecedes reports whether the session's model is older than a generation. An alias such as
// "sonnet" names a current model.
func (p *Policy) modelPrecedes(generation int) bool {
	_, name, _ := strings.Cut(p.model(), "claude-")
	var digits []int
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-@[", r) }) {
		if n, err := strconv.Atoi(part); err == nil && len(part) == 1 {
			digits = append(digits, n)
		}
	}
	if len(digits) == 0 {
		return false
	}
	digits = append(digits, 0)
	return digits[0]*10+digits[1] < generation
}

// AnyIs returns a value of a key that has the given text. Some restrictions hold if any source
// asks for them, whatever the stronger ones say.
func (p *Policy) AnyIs(key Key, text string) (Value, bool) {
	values := p.values[key]
	if i := slices.IndexFunc(values, func(v Value) bool { return v.Text == text }); i >= 0 {
		return values[i], true
	}
	return Value{}, false
}

// setsAside reports whether the mode takes an allow rule out of effect.
func (p *Policy) setsAside(rule *Rule) bool {
	if !p.mode.Classifies {
		return false
	}
	return rule.RunsAnything() || (rule.Tool == "Bash" || rule.Tool == "PowerShell") && p.IsOn(keyClassifyAllShell)
}

// IsTruthy reports whether the client reads an environment variable's value as "on".
func IsTruthy(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// IsFalsy reports whether the client reads an environment variable's value as "off".
func IsFalsy(value string) bool {
	return slices.Contains([]string{"0", "false", "no", "off"}, strings.ToLower(strings.TrimSpace(value)))
}
