package gates

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// Bearing returns a test of whether a rule, as it is written, can change the verdict of a call. The
// test errs towards yes, and costs far less than reading the rule.
func Bearing(call rules.Call, home string) func(rule string) bool {
	kind := rules.KindOf(call.Tool)
	subjects, hasFiles := call.Tool, true
	if kind == rules.BashTool || kind == rules.MonitorTool {
		subjects, hasFiles = lineSubjects(call, shell.Parse(call.Argument, home))
	}
	hasHost := kind == rules.FetchTool || kind == rules.MonitorTool
	return func(rule string) bool {
		tool, specifier, _ := strings.Cut(rule, "(")
		if len(specifier) <= len("*)") { // It may stand for the whole tool.
			return true
		}
		switch tool {
		case "Bash": // Any deny rule for Bash can take PowerShell away.
			return kind == rules.PowerShellTool || strings.Contains(subjects, leadingLetters(specifier))
		case "Read", "Edit":
			return hasFiles
		case "WebFetch":
			return hasHost
		}
		return true
	}
}

// lineSubjects returns a text that holds the start of all that a Bash rule can be tried on for a
// call, and whether a Read or an Edit rule may be tried too.
func lineSubjects(call rules.Call, line *shell.Line) (subjects string, hasFiles bool) {
	texts := []string{call.Tool, call.Input, call.Argument, line.Bare()} // The input names the parameters.
	hasFiles = line.Obstacle != ""
	for i := range line.Commands {
		c := &line.Commands[i]
		texts = append(texts, c.Spellings()...)
		for _, inner := range c.Scripted() {
			texts, hasFiles = append(texts, inner.Spellings()...), true
		}
		hasFiles = hasFiles || len(c.Files()) > 0 || c.FeedsFiles() != 0
	}
	return strings.Join(texts, " "), hasFiles
}

func leadingLetters(text string) string {
	end := 0
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	return text[:end]
}
