package rules

import (
	"cmp"
	"strings"
	"sync/atomic"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/powershell"
)

// Rule is one entry of an allow, ask or deny list. Whether it is in effect depends on the policy:
// see [Policy.Status].
type Rule struct {
	Behavior  Behavior
	Text      string // As written.
	Tool      string // Under its current name; may hold *.
	Specifier string // What stands in the parentheses, unescaped; empty for the whole tool. A Windows path reads //c/a.
	Source    *Source
	At        Position

	// Invalid is a clause that says why the client skips the rule as it loads it.
	Invalid string
	// Dead is a clause that says why a rule that the client loads can never match.
	Dead string
	// Withheld is set by the source's reader when a fault beside the rule keeps it from loading,
	// such as a misplaced key. It is a clause too.
	Withheld string

	order      int32  // Its place in its source.
	family     Family // What it is matched against.
	testsParam bool
	compiled   atomic.Pointer[patterns] // See [Rule.patterns].
}

// patterns is a rule's specifier, ready for matching. Only the field of its family is set.
type patterns struct {
	key     string // Text that every subject it matches must hold: see index.
	command pattern.Command
	path    pattern.Path
	host    pattern.Host
}

// Family groups the rules that are matched against the same kind of subject.
type Family uint8

// The families.
const (
	ToolFamily       Family = iota // A tool's name; the rule may also test a parameter or a name.
	BashFamily                     // A Bash command.
	PowerShellFamily               // A PowerShell command.
	ReadFamily                     // A path that is read.
	EditFamily                     // A path that is written.
	DomainFamily                   // A host name.
	families
)

// read fills in a new rule.
func (r *Rule) read(behavior Behavior, text string, source *Source, at Position) *Rule {
	r.Behavior, r.Text, r.Source, r.At = behavior, text, source, at
	r.Tool, r.Specifier = SplitRule(text)
	r.Tool = CurrentName(r.Tool)
	r.Invalid = invalid(r)
	r.classify()
	return r
}

// in returns a copy of the rule for another source.
func (r *Rule) in(source *Source) *Rule {
	return &Rule{
		Behavior: r.Behavior, Text: r.Text, Tool: r.Tool, Specifier: r.Specifier, Source: source, At: r.At,
		Invalid: r.Invalid, Dead: r.Dead, Withheld: r.Withheld, order: r.order, family: r.family, testsParam: r.testsParam,
	}
}

// SplitRule parts a rule into its tool and specifier. Text that does not end in a matching
// parenthesis is all tool name, as it is for the client.
func SplitRule(text string) (tool, specifier string) {
	open := pattern.IndexUnescaped(text, '(')
	last := len(text) - 1
	if open <= 0 || text[last] != ')' || isEscaped(text, last) {
		return text, ""
	}
	specifier = text[open+1 : last]
	if specifier == "*" {
		specifier = ""
	}
	if strings.Contains(specifier, `\`) {
		for _, escape := range []string{`\(`, `\)`, `\\`} {
			specifier = strings.ReplaceAll(specifier, escape, escape[1:])
		}
	}
	return text[:open], specifier
}

// RuleText writes a rule for a tool, escaping the specifier as the client does.
func RuleText(tool, specifier string) string {
	if specifier == "" {
		return tool
	}
	for _, special := range []string{`\`, "(", ")"} {
		specifier = strings.ReplaceAll(specifier, special, `\`+special)
	}
	return tool + "(" + specifier + ")"
}

func isEscaped(text string, i int) bool {
	return (i-len(strings.TrimRight(text[:i], `\`)))%2 == 1
}

// classify works out what the rule is matched against.
func (r *Rule) classify() {
	if r.Specifier == "" {
		r.Dead = deadName(r)
		return
	}
	if r.Behavior != AllowRule { // Only deny and ask rules may have the form Tool(name:value).
		name, _, ok := strings.Cut(r.Specifier, ":")
		r.testsParam = ok && takesParam(r.Tool, strings.TrimSpace(name))
	}
	switch r.Tool {
	case "Bash":
		r.family = BashFamily
	case "PowerShell":
		r.family = PowerShellFamily
	case "Read":
		r.family = ReadFamily
	case "Edit":
		r.family = EditFamily
	case "WebFetch":
		r.family = DomainFamily
	default:
		if !r.testsParam {
			r.Dead = deadSpecifier(r)
		}
	}
}

// patterns compiles the specifier when it is first needed. One call needs that of few rules.
func (r *Rule) patterns() *patterns {
	if known := r.compiled.Load(); known != nil {
		return known
	}
	p := new(patterns)
	switch r.family {
	case BashFamily:
		p.command = pattern.ParseCommand(r.Specifier)
		p.key = p.command.Key()
	case PowerShellFamily:
		p.command = compilePowerShell(r.Specifier)
		p.key = p.command.Key()
	case ReadFamily, EditFamily:
		p.path = pattern.ParsePath(r.Specifier, r.Behavior == AllowRule)
		p.key = p.path.Key()
	case DomainFamily:
		p.host = pattern.ParseHost(r.Specifier)
		p.key = p.host.Key()
	default:
		p.key = pattern.Tool(r.Tool).Key()
	}
	r.compiled.Store(p)
	return p
}

// localise reads a path rule as the client does on its system. A rule that was merged before stays as it is.
func (r *Rule) localise(place Place) {
	if !r.family.IsPath() {
		return
	}
	if specifier := place.portable(r.Specifier); specifier != r.Specifier {
		r.Specifier = specifier
		r.compiled.Store(nil)
	}
}

// Flaw returns the clause that says why the rule can never match, or "".
func (r *Rule) Flaw() string { return cmp.Or(r.Invalid, r.Dead) }

// Param returns the parameter and value of a Tool(name:value) rule; both are empty for other rules.
func (r *Rule) Param() (name, value string) {
	if !r.testsParam {
		return "", ""
	}
	name, value, _ = strings.Cut(r.Specifier, ":")
	return strings.TrimSpace(name), strings.TrimSpace(value)
}

// TestsParam reports whether it is a Tool(name:value) rule.
func (r *Rule) TestsParam() bool { return r.testsParam }

// WorkingDirectoriesOnly reports whether it is an allow rule such as Read(*) or Write(*). Unlike the
// bare name, that covers only the working directories.
func (r *Rule) WorkingDirectoriesOnly() bool {
	if r.Behavior != AllowRule || r.Specifier != "" || !strings.HasSuffix(r.Text, ")") {
		return false
	}
	kind := toolNamed(r.Tool).kind
	return kind == ReadingTool || kind == EditingTool
}

// Negates reports whether it is a path rule that takes paths out of the rules before it.
func (r *Rule) Negates() bool {
	return r.family.IsPath() && strings.Contains(r.Specifier, "!") && r.Path().Negates()
}

// compilePowerShell makes a pattern that ignores case and names a cmdlet, not an alias of it.
func compilePowerShell(specifier string) pattern.Command {
	specifier = pattern.SingleBlanks(strings.ToLower(specifier))
	end := strings.IndexByte(specifier+" ", ' ')
	name, _ := pattern.CutPrefixEnding(specifier[:end])
	return pattern.ParseCommand(powershell.Canonical(name) + specifier[len(name):])
}

// Family says what the rule is matched against.
func (r *Rule) Family() Family { return r.family }

// Command returns the pattern of a rule of [BashFamily] or [PowerShellFamily].
func (r *Rule) Command() pattern.Command { return r.patterns().command }

// WrittenCommand is [Rule.Command] as it is written: a PowerShell rule's keeps its case and its alias.
func (r *Rule) WrittenCommand() pattern.Command {
	if r.family == BashFamily {
		return r.Command()
	}
	return pattern.ParseCommand(r.Specifier)
}

// Path returns the pattern of a rule of [ReadFamily] or [EditFamily].
func (r *Rule) Path() pattern.Path { return r.patterns().path }

// Host returns the pattern of a rule of [DomainFamily].
func (r *Rule) Host() pattern.Host { return r.patterns().host }

// Consumed returns what each * of the rule stands for in a subject that it matches.
func (r *Rule) Consumed(subject string) []pattern.Span {
	switch r.family {
	case BashFamily, PowerShellFamily:
		return r.Command().Consumed(subject)
	case ReadFamily, EditFamily:
		return r.Path().Consumed(subject)
	case DomainFamily:
		return r.Host().Consumed(subject)
	default:
		return pattern.Tool(r.Tool).Consumed(subject)
	}
}
