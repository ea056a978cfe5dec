package rules

import (
	"slices"
	"strings"
)

// Offer says whether the model is offered a tool.
type Offer struct {
	Tool string
	Why  string // A clause that says what removed it; empty if it is offered.
	Rule *Rule  // The deny rule that removed it, if one did.
}

// Offered reports whether the model gets the tool.
func (o Offer) Offered() bool { return o.Why == "" }

// Tools lists the built-in tools, offered or removed, by name. It leaves out those that only some
// accounts have, and those of other kinds of session.
func (p *Policy) Tools() []Offer {
	var offers []Offer
	for _, t := range toolTable {
		if t.offer&elsewhere == 0 && p.sessionWithholds(t) == "" {
			offers = append(offers, p.Offer(t.name))
		}
	}
	return offers
}

// Offer says whether the model is offered a tool. For mcp__server, it says whether any of that
// server's tools can be.
func (p *Policy) Offer(name string) Offer {
	t := toolNamed(name)
	if why := p.sessionWithholds(t); why != "" || t.offer&withSchema != 0 {
		return Offer{Tool: name, Why: why}
	}
	if rule := p.RemovingRule(name); rule != nil && rule.Source.AddedBy == TheClient {
		return Offer{name, "the client denies it, as a rule denies something in Bash and none names PowerShell; " +
			"CLAUDE_CODE_USE_POWERSHELL_TOOL=1 keeps it", rule}
	} else if rule != nil {
		return Offer{name, "a deny rule for a whole tool removes it", rule}
	}
	var why string
	if IsMCP(name) {
		why = p.serverWithholds(name)
	} else {
		why = p.launchWithholds(name)
	}
	if why == "" {
		why = p.agentWithholds(name)
	}
	return Offer{Tool: name, Why: why}
}

// RemovingRule returns the deny rule in effect that names a whole tool.
func (p *Policy) RemovingRule(name string) *Rule {
	if server, tool := SplitMCP(name); server != "" && tool == "" {
		name = mcpPrefix + server + "__*"
	}
	var first *Rule
	p.Candidates(ToolFamily, name, func(rule *Rule) {
		if rule.Behavior == DenyRule && rule.Specifier == "" && p.NamesTool(rule, name) && p.Status(rule).Active() {
			first = FirstNamed(first, rule)
		}
	})
	return first
}

// sessionWithholds says why a tool belongs to another kind of session.
func (p *Policy) sessionWithholds(t tool) string {
	switch launch := &p.setup.Launch; {
	case t.offer&inCloud != 0 && !p.inCloud():
		return "only a cloud session has it"
	case t.offer&withSchema != 0 && (!launch.Schema || !launch.Print):
		return "it comes with -p and --json-schema"
	}
	return ""
}

// launchWithholds says why the client, as it was started, lacks a built-in tool.
func (p *Policy) launchWithholds(name string) string {
	t, launch := toolNamed(name), &p.setup.Launch
	listed := slices.ContainsFunc(launch.Tools, func(listed string) bool { return CurrentName(listed) == name })
	switch {
	case t.name == "":
		return "the client has no tool of that name"
	case launch.Tools != nil && !listed:
		return "--tools does not list it"
	case launch.Bare && t.offer&inBare == 0:
		return "bare mode (--bare or CLAUDE_CODE_SIMPLE) leaves only the shell, Edit and Read"
	case launch.Restricted && t.offer&notRestricted != 0 && !listed:
		return "--restricted removes it"
	case t.offer&needsPerson != 0 && launch.Headless():
		return "it needs a person, and under -p there is none"
	case name == Skill && launch.NoSkills:
		return "--disable-slash-commands removes it"
	case t.offer&searches != 0 && !listed && !p.offersSearch(name):
		return "Bash does the searching, unless --tools or --allowedTools names Grep or Glob"
	}
	return p.switchWithholds(t)
}

// switchWithholds says which setting, variable or model takes a built-in tool away.
func (p *Policy) switchWithholds(t tool) string {
	isDisabled := func(disable, enable, env Key) bool { return p.IsOn(disable) || p.IsOff(enable) || p.isSet(env) }
	switch {
	case t.offer&needsPerson != 0 && p.IsOn(KeyDenyPrompts):
		return "it needs a person, and denyInsteadOfPrompting asks none"
	case t.offer&withPowerShell != 0 && !p.hasPowerShell():
		return "it needs CLAUDE_CODE_USE_POWERSHELL_TOOL=1, " +
			"which is the default only on Windows without Git Bash or with a login"
	case (t.kind == BashTool || t.kind == MonitorTool) && p.setup.Place.NoBash:
		return "on Windows it needs Git Bash, which is not installed"
	case t.offer&tracksTasks != 0 && !p.offersTasks():
		return "current models get it only when --tools or --allowedTools names it"
	case t.offer&tracksTasks != 0 && (t.name == "TodoWrite") != IsFalsy(p.variable(envTasks)):
		return "CLAUDE_CODE_ENABLE_TASKS chooses between TodoWrite and the Task tools"
	case t.offer&schedules != 0 && p.isSet(envDisableCron):
		return "CLAUDE_CODE_DISABLE_CRON removes it"
	case t.offer&movesFolder != 0 && p.IsOn(KeyBlockWrites):
		return "blockWritesOutsideWorkingDirectories removes it"
	case t.kind == WorkflowTool && isDisabled(keyDisableWorkflows, keyEnableWorkflows, envDisableWorkflows):
		return "workflows are disabled"
	case t.name == "Artifact" && isDisabled(keyDisableArtifact, keyEnableArtifact, envDisableArtifact):
		return "artifacts are disabled"
	case t.kind == MonitorTool && p.bansAllCommands():
		return "it runs commands, and a deny rule covers all of Bash"
	}
	return ""
}

// offersSearch reports whether the model gets Grep or Glob although --tools does not list it.
func (p *Policy) offersSearch(name string) bool {
	isWanted := namesAny(p.setup.Launch.Allowed, searches) || p.agentSearches(name)
	return isWanted || p.setup.Launch.Restricted || p.RemovingRule(Bash) != nil || p.setup.Place.OnWindows()
}

func (p *Policy) offersTasks() bool {
	isWanted := namesAny(p.setup.Launch.Allowed, tracksTasks) || namesAny(p.setup.Launch.Tools, tracksTasks)
	return isWanted || p.modelPrecedes(firstWithoutTaskTools) || p.isSet(envTaskTools)
}

// namesAny reports whether a flag's list names one of a group of tools that are not offered by default.
func namesAny(list []string, group offer) bool {
	return slices.ContainsFunc(list, func(text string) bool {
		name, _ := SplitRule(text)
		return toolNamed(name).offer&group != 0
	})
}

// bansAllCommands reports whether Bash is denied, by name or by a pattern with nothing but stars.
func (p *Policy) bansAllCommands() bool {
	isBanned := p.RemovingRule(Bash) != nil
	// Such a pattern has no text but spaces for the index to go by.
	p.Candidates(BashFamily, " ", func(rule *Rule) {
		isBan := rule.Behavior == DenyRule && strings.Trim(rule.Specifier, "* ") == ""
		isBanned = isBanned || isBan && p.Status(rule).Active()
	})
	return isBanned
}

func (p *Policy) hasPowerShell() bool {
	value := p.variable(KeyPowerShell)
	if value == "" {
		return p.setup.Place.PowerShell
	}
	return IsTruthy(value)
}
