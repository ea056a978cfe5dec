package rules

import (
	"slices"
	"strings"
)

// tool is what the client knows about a built-in tool.
type tool struct {
	name   string
	field  string // Its main input.
	params string // Its other inputs, which Tool(name:value) rules can test.
	kind   toolKind
	offer  offer
}

// toolKind picks the checks that a tool makes of its own input.
type toolKind uint8

const (
	promptingTool   toolKind = iota // Prompts unless a rule allows it.
	harmlessTool                    // Needs no approval.
	reviewedTool                    // Needs no approval, but auto mode's classifier reviews it.
	interactiveTool                 // Is itself a question to the user.
	bashTool
	powerShellTool
	readingTool
	editingTool
	fetchTool
	agentTool
	skillTool
	monitorTool
	workflowTool
	worktreeTool
)

// offer says when the client offers a tool.
type offer uint16

const (
	inBare         offer = 1 << iota // Also under --bare.
	notRestricted                    // Not under --restricted.
	needsPerson                      // Only when someone can be asked.
	searches                         // Only when a flag names it, or Bash is gone.
	tracksTasks                      // Only on older models, or on request.
	schedules                        // Unless scheduling is switched off.
	movesFolder                      // Unless writes outside the working directories are blocked.
	withPowerShell                   // Only when PowerShell is switched on.
	elsewhere                        // Only with accounts or set-ups that no file shows.
)

// toolTable is sorted by name.
var toolTable = []tool{
	{name: "Agent", field: "subagent_type", params: "description prompt model isolation run_in_background name mode subagent_type", kind: agentTool},
	{name: "Artifact", offer: elsewhere},
	{name: "AskUserQuestion", kind: interactiveTool, offer: needsPerson},
	{name: "Bash", field: "command", params: "timeout description run_in_background dangerouslyDisableSandbox", kind: bashTool, offer: inBare | notRestricted},
	{name: "CronCreate", params: "cron prompt recurring durable", kind: reviewedTool, offer: notRestricted | schedules},
	{name: "CronDelete", params: "id", kind: harmlessTool, offer: schedules},
	{name: "CronList", kind: harmlessTool, offer: schedules},
	{name: "Edit", field: "file_path", params: "old_string new_string replace_all", kind: editingTool, offer: inBare},
	{name: "EndConversation", kind: harmlessTool, offer: elsewhere},
	{name: "EnterPlanMode", kind: harmlessTool, offer: needsPerson},
	{name: "EnterWorktree", params: "name path", kind: worktreeTool, offer: movesFolder},
	{name: "ExitPlanMode", kind: interactiveTool, offer: needsPerson},
	{name: "ExitWorktree", params: "action discard_changes", kind: harmlessTool, offer: movesFolder},
	{name: "Glob", field: "path", params: "pattern", kind: readingTool, offer: searches},
	{name: "Grep", field: "path", params: "pattern glob type output_mode head_limit offset multiline context", kind: readingTool, offer: searches},
	{name: "LSP", field: "filePath", kind: readingTool, offer: elsewhere},
	{name: "ListAgents", kind: harmlessTool},
	{name: "ListMcpResourcesTool", params: "server", kind: harmlessTool, offer: elsewhere},
	{name: "Monitor", field: "command", params: "description timeout_ms persistent", kind: monitorTool, offer: notRestricted},
	{name: "NotebookEdit", field: "notebook_path", params: "cell_id cell_type edit_mode new_source", kind: editingTool},
	{name: "PowerShell", field: "command", params: "timeout description run_in_background dangerouslyDisableSandbox", kind: powerShellTool, offer: withPowerShell | notRestricted},
	{name: "PushNotification", kind: harmlessTool, offer: elsewhere},
	{name: "Read", field: "file_path", params: "offset limit pages", kind: readingTool, offer: inBare},
	{name: "ReadMcpResourceTool", params: "server uri", kind: harmlessTool, offer: elsewhere},
	{name: "RemoteTrigger", kind: harmlessTool, offer: elsewhere | notRestricted},
	{name: "ReportFindings", kind: harmlessTool},
	{name: "ScheduleWakeup", params: "delaySeconds reason prompt", kind: reviewedTool},
	{name: "SendMessage", params: "to summary message", kind: reviewedTool},
	{name: "SendUserFile", kind: harmlessTool, offer: elsewhere},
	{name: "ShareOnboardingGuide", offer: elsewhere},
	{name: "Skill", field: "skill", params: "args skill", kind: skillTool},
	{name: "TaskCreate", kind: harmlessTool, offer: tracksTasks},
	{name: "TaskGet", kind: harmlessTool, offer: tracksTasks},
	{name: "TaskList", kind: harmlessTool, offer: tracksTasks},
	{name: "TaskOutput", kind: harmlessTool, offer: elsewhere},
	{name: "TaskStop", params: "task_id", kind: harmlessTool},
	{name: "TaskUpdate", kind: harmlessTool, offer: tracksTasks},
	{name: "TodoWrite", kind: harmlessTool, offer: tracksTasks},
	{name: "ToolSearch", params: "query", kind: harmlessTool, offer: elsewhere},
	{name: "WaitForMcpServers", kind: harmlessTool, offer: elsewhere},
	{name: "WebFetch", field: "url", kind: fetchTool, offer: notRestricted},
	{name: "WebSearch", field: "query", params: "query"},
	{name: "Workflow", field: "name", params: "name script scriptPath", kind: workflowTool, offer: notRestricted},
	{name: "Write", field: "file_path", params: "content", kind: editingTool},
}

// toolNamed returns a tool's row, or the zero row, which prompts, for MCP and unknown tools.
func toolNamed(name string) tool {
	i, found := slices.BinarySearchFunc(toolTable, name, func(t tool, name string) int { return strings.Compare(t.name, name) })
	if !found {
		return tool{}
	}
	return toolTable[i]
}

// IsKnownTool reports whether the client has a built-in tool of this name, offered or not.
func IsKnownTool(name string) bool { return toolNamed(name).name != "" }

// KnownTools lists the built-in tools' names, sorted.
func KnownTools() []string {
	names := make([]string, len(toolTable))
	for i, t := range toolTable {
		names[i] = t.name
	}
	return names
}

// CurrentName returns today's name for a tool that was renamed.
func CurrentName(name string) string {
	switch name {
	case "Task":
		return "Agent"
	case "ListPeers":
		return "ListAgents"
	case "KillShell", "KillBash":
		return "TaskStop"
	}
	return name
}

// takesParam reports whether Tool(name:value) tests an input of the tool.
func takesParam(toolName, param string) bool {
	if IsMCP(toolName) {
		return param != ""
	}
	for known := range strings.FieldsSeq(toolNamed(toolName).params) {
		if known == param {
			return true
		}
	}
	return false
}
