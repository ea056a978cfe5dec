package rules

import "strings"

func compilePowerShell(specifier string) commandPattern {
	return compileCommand(strings.ToLower(specifier))
}

// checkPowerShell checks each command of a PowerShell line.
func (w *walk) checkPowerShell() {
	w.checkCommand(powerShellFamily, strings.ToLower(w.call.Argument))
}
