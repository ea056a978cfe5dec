package fixes

import (
	"slices"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/gates"
	"gatewalk/rules/shell/programs"
)

// offeredTool adds a tool to --tools.
func (q *question) offeredTool() []Fix {
	tool := q.d.Call.Tool
	if q.d.Verdict != rules.Hidden || q.p.Launch().Tools == nil || rules.IsMCP(tool) {
		return nil
	}
	return []Fix{q.completed(Fix{
		Kind: OfferTool, Weight: Weight{Width: Meant}, Change: rules.Change{Tools: []string{tool}},
		Flags: []string{"--tools", tool}, note: "The model is then offered " + tool + " for any call.",
	})}
}

// addedDirectory adds a working directory: to the settings, or for a run under -p to its flags.
func (q *question) addedDirectory() []Fix {
	piece := q.d.Pieces[q.d.Deciding]
	if piece.Path == "" || piece.Cause != gates.Outside && piece.Cause != gates.OutsideBlock {
		return nil
	}
	var found []Fix
	if !q.p.Place().Trusted && len(q.p.Home(rules.Project).Values) > 0 { // The repository may list it.
		found = append(found, q.trust())
	}
	folders := foldersOf(q.p, q.p.TargetAt(piece.Path).Real(), kindAt(q.p, q.d.Call, piece, piece.Path) == rules.Folder)
	i := slices.IndexFunc(folders, func(folder string) bool { return q.p.Place().Files.Kind(folder) == rules.Folder })
	if i < 0 || q.concern.does&programs.Uncovers != 0 {
		return found
	}
	shown := probe.FromHome(q.p, folders[i])
	fix := Fix{
		Kind: AddDirectory, Weight: Weight{Width: Area, Allows: q.concern.does}, Flags: []string{"--add-dir", shown},
		note: "All of " + shown + " can then be read without asking, and in acceptEdits mode changed or deleted.",
	}
	if piece.Cause == gates.OutsideBlock { // No rule does as well.
		fix.Width = OneKind
	}
	if scope, ok := valueHome(q.p, rules.KeyDirectories); ok && !q.p.Launch().Print && scope != rules.Project {
		fix.Change.Set = []rules.Value{q.p.DraftValue(rules.KeyDirectories, shown, scope)}
	} else {
		fix.Change.Directories = []string{shown}
	}
	return append(found, fix)
}

// otherMode leaves plan mode, where that is the cause, or accepts all edits.
func (q *question) otherMode() []Fix {
	switch {
	case q.d.Cause == gates.PlanBlocks:
		fix := modeFix(rules.Manual, Meant, "That ends plan mode, as shift+tab does in a running session.")
		if rules.IsMCP(q.d.Call.Tool) {
			fix.note += " An MCP tool runs in plan mode only if its server marks it with readOnlyHint."
		}
		fix.works = func(after *rules.Policy) bool { return gates.Outline(after, q.d.Call).Cause != gates.PlanBlocks }
		return []Fix{fix}
	case q.d.Mode == rules.Auto, q.d.Mode == rules.AcceptEdits, q.d.Mode == rules.Plan:
		return nil
	}
	fix := modeFix(rules.AcceptEdits, Everything,
		"Every edit in the working directories then runs without asking, and so does `rm -rf` on any of their folders.")
	fix.works = q.runs
	return []Fix{fix}
}

func (q *question) runs(after *rules.Policy) bool {
	verdict, _ := gates.Verdict(after, q.d.Call)
	return verdict == rules.Allow
}

// leavesWorktree reports whether the session's isolation refuses the call, or would once it is approved.
func (q *question) leavesWorktree() bool {
	return q.d.Cause == gates.Isolated ||
		q.p.Place().OffLimits != nil && gates.Outline(q.p.InMode(rules.Bypass), q.d.Call).Cause == gates.Isolated
}

func modeFix(mode rules.Mode, width Width, note string) Fix {
	flags := []string{"--permission-mode", string(mode)}
	return Fix{Kind: ChangeMode, Weight: Weight{Width: width}, Mode: mode, Flags: flags, note: note}
}

// pluginsOff switches off each plugin whose hook answers for the call, or may.
func (q *question) pluginsOff() []Fix {
	scope, ok := valueHome(q.p, rules.KeyPlugins)
	hookRefuses := q.d.Cause == gates.ByHook || q.d.Verdict == rules.Deny
	if !ok || q.goal == LetRun && !hookRefuses {
		return nil
	}
	var found []Fix
	for _, hook := range q.d.Hooks {
		answers := hook.Event == rules.PermissionRequest && q.d.Finish == gates.HookAnswers ||
			hook.Event != rules.PermissionRequest && q.d.Cause == gates.ByHook
		if !answers || hook.Source.PluginID == "" || hook.Source.Scope == rules.Managed {
			continue
		}
		off := q.p.DraftValue(rules.KeyPlugins.Member(hook.Source.PluginID), "false", scope)
		found = append(found, Fix{
			Kind: PluginOff, Weight: Weight{Width: Meant}, Change: rules.Change{Set: []rules.Value{off}},
			note: prose.Capital(q.p.Describe(hook)) + " then no longer answers for you. " +
				"The plugin's skills, agents and servers go too.",
			works: func(after *rules.Policy) bool {
				return len(gates.Outline(after, q.d.Call).Hooks) < len(q.d.Hooks) && (q.goal == LetRun || !q.runs(after))
			},
		})
	}
	return found
}

// valueHome returns the most personal settings file in which a key would be read.
func valueHome(p *rules.Policy, key rules.Key) (rules.Scope, bool) {
	for _, scope := range []rules.Scope{rules.Local, rules.User, rules.Project} {
		if value := p.DraftValue(key, "", scope); value.Source.File != "" && p.Ignores(value) == "" {
			return scope, true
		}
	}
	return "", false
}
