package rules

import "strings"

// defeatsCondition reports whether a hook's `if` gives up on a Bash line, so that the hook fires
// whatever the pattern. That is so for a line that the client cannot analyse, unless the pattern
// tests only a program's name and the line leaves no doubt about its programs.
func (w *walk) defeatsCondition(specifier string) bool {
	if !w.runsBash() {
		return false
	}
	line := w.shellLine()
	name, open := strings.CutSuffix(specifier, "*")
	onlyName := open && !strings.ContainsAny(strings.TrimRight(name, " :"), " *")
	return line.Obstacle != "" && (!onlyName || !line.HasOnlyUnknownArguments())
}
