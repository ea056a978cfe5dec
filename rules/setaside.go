package rules

import "strings"

// anyCodeRunners are the commands that run whatever follows them (modes/auto keeps ...).
var anyCodeRunners = []string{
	"python", "python3", "python2", "node", "deno", "tsx", "ruby", "perl", "php", "lua",
	"npx", "bunx", "npm run", "yarn run", "pnpm run", "bun run",
	"bash", "sh", "zsh", "fish", "ssh", "eval", "exec", "env", "xargs", "sudo",
}

// RunsAnything reports whether the client regards an allow rule as a licence to run any code.
// Auto mode sets such rules aside.
func (r *Rule) RunsAnything() bool {
	switch r.Tool {
	case "Agent", "Monitor":
		return true
	case "Bash", "PowerShell":
	default:
		return false
	}
	pattern := strings.ToLower(strings.TrimSpace(r.Specifier))
	if pattern == "" || pattern == "*" {
		return true
	}
	for _, runner := range anyCodeRunners {
		rest, ok := strings.CutPrefix(pattern, runner)
		if ok && (rest == "" || rest == "*" || rest == ":*" || rest == " *" ||
			strings.HasPrefix(rest, " -") && strings.HasSuffix(rest, "*")) {
			return true
		}
	}
	return false
}
