package rules

import (
	"cmp"
	"slices"
	"strings"
)

// unmodelled is a setting or a variable that can change a verdict in a way that depends on
// more than files show.
type unmodelled struct {
	key    Key
	tools  string // The tools whose calls it bears on, with spaces between.
	effect string // A clause that follows "it".
}

var unmodelledTable = []unmodelled{
	{"allowedHttpHookUrls", hookedTools, "can keep an HTTP hook from running"},
	{"disableBundledSkills", "Skill Workflow", removesBundled},
	{"isolatePeerMachines", "SendMessage", "makes a message to another machine prompt"},
	{"env.CLAUDE_AGENT_SDK_DISABLE_BUILTIN_AGENTS", "Agent", "removes the built-in agents under -p"},
	{"env.CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "Skill Workflow", removesBundled},
	{"env.CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS", "Agent", "removes the agents Explore and Plan"},
	{"env.CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS", "Agent", "refuses a subagent once enough are running"},
	{envSpawnDepth, "Agent", "limits how deep subagents nest"},
	{"env.CLAUDE_CODE_MAX_WEB_SEARCHES_PER_SESSION", "WebSearch", "refuses a search once the session has made enough"},
	{"env.CLAUDE_CODE_PERFORCE_MODE", "Edit NotebookEdit Write", "refuses to change a read-only file"},
	{"env.CLAUDE_CODE_SCRIPT_CAPS", "Bash", "refuses a script once the session has run it often enough"},
	{"env.CLAUDE_CODE_USE_BEDROCK", classifiedTools, needsNewerModel},
	{"env.CLAUDE_CODE_USE_FOUNDRY", classifiedTools, needsNewerModel},
	{"env.CLAUDE_CODE_USE_MANTLE", classifiedTools, needsNewerModel},
	{"env.CLAUDE_CODE_USE_VERTEX", classifiedTools, needsNewerModel},
}

const (
	removesBundled  = "removes the skills and workflows that come with the client"
	needsNewerModel = "leaves auto mode only to the newest models"

	// These stand in the table for any call that a hook sees, and any that reaches the classifier.
	hookedTools     = "(hooked)"
	classifiedTools = "(classified)"
)

// Unmodelled returns a sentence for each setting, variable or flag that is set, could change the verdict
// on a call, and is not taken into account.
func (p *Policy) Unmodelled(tool string, verdict Verdict, hooked bool) []string {
	var sentences []string
	for _, flag := range p.setup.Launch.Unmodelled {
		sentences = append(sentences, flag+" is not modelled: it "+flagEffect(flag)+".")
	}
	for _, row := range unmodelledTable {
		// The first test spares most calls the splitting.
		bears := strings.Contains(row.tools, tool) && slices.Contains(strings.Fields(row.tools), tool) ||
			row.tools == hookedTools && hooked || row.tools == classifiedTools && verdict == Classifier
		if !bears {
			continue
		}
		value, name := p.Value(row.key), strings.TrimPrefix(string(row.key), "env.")
		where := "in the environment"
		if value.Source != nil {
			where = "at " + p.Where(value.At)
		} else if name != string(row.key) {
			value.Text = p.variable(row.key)
		}
		if !IsFalsy(cmp.Or(value.Text, "off")) {
			sentences = append(sentences, name+" "+where+" is not modelled: it "+row.effect+".")
		}
	}
	return sentences
}

// flagEffect returns, for a flag whose effect no file shows, a clause that follows "it".
func flagEffect(flag string) string {
	switch flag {
	case "-c", "--continue", "-r", "--resume", "--from-pr", "--teleport":
		return "brings back the earlier session's agent and, unless a flag sets one, its mode"
	case "--bg", "--background":
		return "moves the session to a worktree before it may edit"
	case "--cloud", "--remote", "--environment":
		return "runs the session on another machine, with that machine's settings"
	}
	return ""
}

// IsUnmodelledFlag reports whether a flag of the client can change a verdict in a way that no file shows.
func IsUnmodelledFlag(flag string) bool { return flagEffect(flag) != "" }
