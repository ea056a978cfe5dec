package settings

import (
	"cmp"
	"strconv"
	"strings"

	"gatewalk/rules"
)

// decides reports whether hooks for an event can change a verdict. The client checks those strictly:
// it would rather drop a file than run without a guard that the file asks for.
func decides(event string) bool {
	return event == string(rules.PreToolUse) || event == string(rules.PermissionRequest)
}

func isEvent(name string) bool {
	switch name {
	case "SessionStart", "Setup", "InstructionsLoaded", "UserPromptSubmit", "UserPromptExpansion", "MessageDisplay",
		"PostToolUse", "PostToolUseFailure", "PostToolBatch", "PermissionDenied", "Notification", "SubagentStart",
		"SubagentStop", "TaskCreated", "TaskCompleted", "Stop", "StopFailure", "TeammateIdle", "ConfigChange", "CwdChanged",
		"DirectoryAdded", "FileChanged", "WorktreeCreate", "WorktreeRemove", "PreCompact", "PostCompact", "SessionEnd",
		"Elicitation", "ElicitationResult":
		return true
	}
	return decides(name)
}

// readHooks reads an object of hooks by event. An invalid hook that could change a verdict is a
// fault of the given kind, and takes the others with it.
func (d *document) readHooks(hooks *node, cost rules.FaultKind) {
	if faults := checkHooks(hooks); len(faults) > 0 {
		for _, m := range faults {
			d.fault(cost, m.value.offset, m.clause, m.remedy)
		}
		return
	}
	for event := range hooks.members() {
		if !isEvent(event.name) {
			if strings.EqualFold(event.name, string(rules.PreToolUse)) || strings.EqualFold(event.name, string(rules.PermissionRequest)) {
				d.fault(rules.KeyMisplaced, event.nameOffset, "no hook event is named "+quote(event.name), "Mind the capitals, as in \"PreToolUse\".")
			}
			continue
		}
		for group := range event.items() {
			for handler := range group.member("hooks").items() {
				d.addHook(event.name, group, handler)
			}
		}
	}
}

func (d *document) addHook(event string, group, handler *node) {
	kind, matcher, condition := handler.member("type").str(), group.member("matcher").str(), handler.member("if").str()
	var words []string
	for name := range strings.FieldsSeq(handlerMembers(kind)) {
		words = append(words, handler.member(name).str())
	}
	run := d.run(rules.HookRun, event, withArgs(strings.Join(words, " "), handler), handler.offset)
	if run.Matcher = cmp.Or(condition, matcher); kind != "command" {
		run.Via = kind
	}
	run.Inputs = inputsOf(handler)
	if timeout := handler.member("timeout"); timeout.is(aNumber) {
		run.Timeout, _ = strconv.ParseFloat(timeout.text, 64) // JSON's numbers all parse.
	}
	d.Runs = append(d.Runs, run)
	if decides(event) && !handler.member("async").isTrue() && !handler.member("asyncRewake").isTrue() {
		list := &d.Hooks
		if d.isOwnHook(handler) {
			list = &d.OwnHooks
		}
		*list = append(*list, rules.Hook{Event: rules.HookEvent(event), Matcher: matcher, If: condition, Command: run.Command, At: run.At, Source: d.Source})
	}
}

func checkHooks(hooks *node) []mismatch {
	if hooks.is(aList) && hooks.holds(anObject) {
		return []mismatch{{value: hooks, clause: `"hooks" must be an object, not a list`, remedy: `Put each hook under its event, such as "PreToolUse".`}}
	}
	c := checker{shapeOf: hookShapeOf}
	for event := range hooks.members() {
		if !decides(event.name) {
			continue
		}
		label := "hooks." + event.name
		c.check(event, eventPath, label)
		for group := range event.items() {
			for handler := range group.member("hooks").items() {
				if handler.is(anObject) {
					c.checkHandler(handler, label+".hooks")
				}
			}
		}
	}
	return c.found
}

func (c *checker) checkHandler(handler *node, label string) {
	c.check(handler, handlerPath, label)
	c.require(handler, handlerPath, label, handlerMembers(handler.member("type").str()))
	if url := handler.member("url"); url.is(aString) && handler.member("type").str() == "http" && !strings.Contains(url.text, ":") {
		c.found = append(c.found, mismatch{value: url, clause: quote(label+".url") + " must be a URL", remedy: "Start it with http:// or https://."})
	}
}

// strayDepth is how far below the top level the client looks for hooks that are out of place.
const strayDepth = 4

// findStrayHooks reports what looks like a hook that could change a verdict, and stands where it
// would never run.
func (d *document) findStrayHooks() {
	var stray *node
	for member := range d.root.members() {
		switch member.name {
		case "env", "mcpServers", "pluginConfigs", "enabledPlugins", "extraKnownMarketplaces", "skillOverrides", "modelOverrides":
			// Their members' names are the user's own.
		case "hooks":
			if isGroup(member) {
				stray = member
			}
			for event := range member.members() {
				if stray == nil {
					stray = strayHookBelow(event, strayDepth, !isEvent(event.name) && !event.is(aList))
				}
			}
		default:
			stray = strayHook(member, strayDepth, true)
		}
		if stray != nil {
			d.fault(d.cost(), stray.offset, "a hook stands outside its event in \"hooks\", where it would never run",
				`Move it to "hooks", under an event such as "PreToolUse", or remove it.`)
			return
		}
	}
}

// strayHook finds a deciding event at or below a value. With groups, a matcher that has no event counts too.
func strayHook(n *node, depth int, groups bool) *node {
	if decides(n.name) && n.is(^null) && (!n.is(aList) || len(n.children) > 0) {
		return n
	}
	return strayHookBelow(n, depth, groups && !isEvent(n.name))
}

func strayHookBelow(n *node, depth int, groups bool) *node {
	if depth == 0 || len(n.children) == 0 {
		return nil
	}
	if groups && isGroup(n) {
		return n
	}
	for child := range n.written() {
		if stray := strayHook(child, depth-1, groups); stray != nil && !child.replaced {
			return stray
		}
	}
	return nil
}

// isGroup reports whether a value looks like a matcher with its hooks.
func isGroup(n *node) bool {
	hooks := n.member("hooks")
	return hooks.is(aList) && hooks.holds(anObject) || hooks.holds(^null) && n.member("matcher") != nil
}
