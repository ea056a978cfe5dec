package gates

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// anyUse stands for paths that are not known beforehand.
const anyUse = shell.Reads | shell.Writes

// Bearing returns a test of whether a rule, as it is written, can change the verdict of a call. The
// test errs towards yes, and costs far less than reading the rule.
func Bearing(call rules.Call, home string) func(rule string) bool {
	kind := rules.KindOf(call.Tool)
	subjects, uses := call.Tool, anyUse
	if kind == rules.BashTool || kind == rules.MonitorTool {
		subjects, uses = lineSubjects(call, shell.Parse(call.Argument, home))
	}
	return func(rule string) bool {
		tool, specifier, _ := strings.Cut(rule, "(")
		if len(specifier) <= len("*)") { // It may stand for the whole tool.
			return true
		}
		switch tool {
		case "Bash": // Any deny rule for Bash can take PowerShell away.
			return kind == rules.PowerShellTool || holdsFirstWords(subjects, specifier)
		case "Read":
			return uses != 0
		case "Edit":
			return uses&(shell.Writes|shell.Guarded) != 0
		case "WebFetch":
			return kind == rules.FetchTool || kind == rules.MonitorTool
		}
		return true
	}
}

// lineSubjects returns a text that holds all that a Bash rule can be tried on for a call, and the
// ways in which its paths may be checked.
func lineSubjects(call rules.Call, line *shell.Line) (subjects string, uses shell.Use) {
	texts := []string{call.Tool, call.Input, call.Argument, line.Bare()} // The input names the parameters.
	if line.Obstacle != "" {
		uses = anyUse
	}
	for i := range line.Commands {
		c := &line.Commands[i]
		texts, uses = append(texts, c.Spellings()...), uses|c.FeedsFiles()
		for _, file := range c.Files() {
			uses |= file.Use | shell.Reads
		}
		for _, inner := range c.Scripted() {
			texts, uses = append(texts, inner.Spellings()...), anyUse
		}
	}
	return strings.Join(texts, " "), uses
}

// holdsFirstWords reports whether a text holds each word of small letters that a specifier starts with.
func holdsFirstWords(text, specifier string) bool {
	for start, end := 0, 0; end < len(specifier); end++ {
		switch c := specifier[end]; {
		case 'a' <= c && c <= 'z':
		case !strings.Contains(text, specifier[start:end]):
			return false
		case c != ' ':
			return true
		default:
			start = end + 1
		}
	}
	return true
}
