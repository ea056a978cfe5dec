package rules

import (
	"strings"

	"gatewalk/rules/shell"
)

// RunsAnything reports whether the client regards an allow rule as a licence to run any code.
// Auto mode sets such rules aside.
func (r *Rule) RunsAnything() bool {
	switch r.Tool {
	case "Agent", "CronCreate", "Monitor", "ScheduleWakeup":
		return true
	case "Bash", "PowerShell":
		text := strings.TrimSpace(r.Specifier)
		if prefix, ok := strings.CutSuffix(text, ":*"); ok {
			text = prefix + " *"
		}
		return shell.LeavesProgramOpen(text, r.Tool == "PowerShell")
	}
	return false
}
