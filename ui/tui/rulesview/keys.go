package rulesview

import (
	"slices"

	"gatewalk/rules"
	"gatewalk/ui/tui/view"
)

var (
	keyNextPage     = view.Key{Keys: []string{"tab", "right"}, Hint: "page", Help: "Go to the next page: rules, findings, sources and tools, what runs"}
	keyPreviousPage = view.Key{Keys: []string{"left"}, Help: "Go to the page before"}

	keyOpen     = view.Key{Keys: []string{"enter"}, Hint: "explore", Help: "Explore the rule's first example, or the finding's proof"}
	keySwitch   = view.Key{Keys: []string{"space"}, Hint: "off/on", Help: "Switch the rule off or on, in memory; on a file's heading, its scope"}
	keyScope    = view.Key{Keys: []string{"s"}, Hint: "scope off/on", Help: "Switch the rule's whole scope off or on, in memory"}
	keyTry      = view.Key{Keys: []string{"a"}, Hint: "try a rule", Help: "Try a new rule, in memory"}
	keyWrite    = view.Key{Keys: []string{"w"}, Hint: "write", Help: "Write the rule being tried to its file, after a preview"}
	keyGroup    = view.Key{Keys: []string{"b"}, Hint: "group", Help: "Group the rules by gate, by program or by file"}
	keyEdit     = view.Key{Keys: []string{"e"}, Hint: "edit", Help: "Open the file in your editor, at this line"}
	keyRemove   = view.Key{Keys: []string{"x", "delete"}, Hint: "remove", Help: "Remove the rule, or those selected, after a preview"}
	keyMove     = view.Key{Keys: []string{"m"}, Hint: "move", Help: "Move the rule, or those selected, to another scope, after a preview"}
	keyFix      = view.Key{Keys: []string{"f"}, Hint: "fix", Help: "Fix the finding, or narrow a rule that is too broad, after a preview"}
	keyTidy     = view.Key{Keys: []string{"F"}, Hint: "tidy all", Help: "Remove all the rules that no verdict depends on, after a preview"}
	keyPick     = view.Key{Keys: []string{"v"}, Hint: "select", Help: "Select the rule, or leave it out again; on a heading, its whole group"}
	keyPickAll  = view.Key{Keys: []string{"V"}, Hint: "select all", Help: "Select all the rules that are listed, as after a search"}
	keyFold     = view.Key{Keys: []string{"f"}, Hint: "fold", Help: "Fold the selected commands into careful prefixes, after a preview"}
	keyUnpick   = view.Key{Keys: []string{"esc"}, Hint: "select none", Help: "Select none"}
	keyCancel   = view.Key{Keys: []string{"esc"}, Hint: "cancel", Help: "Cancel"}
	keyAdd      = view.Key{Keys: []string{"enter"}, Hint: "try it", Help: "Add the rule to the what-if"}
	keyBehavior = view.Key{Keys: []string{"tab"}, Hint: "deny/ask/allow", Help: "Put it in the next list"}
	keyNewScope = view.Key{Keys: []string{"down", "up"}, Label: "↑↓", Hint: "scope", Help: "Put it in another scope"}
)

// writableScopes are those whose files a rule can be put in.
var writableScopes = []rules.Scope{rules.Local, rules.Project, rules.User}

// keyMoveTo is the key that picks a scope to move to: its initial.
func keyMoveTo(scope rules.Scope) view.Key {
	return view.Key{Keys: []string{string(scope[:1])}, Hint: string(scope), Help: "Move it to " + string(scope) + " settings"}
}

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "Looking", Keys: []view.Key{keyNextPage, keyPreviousPage, view.KeySearch, view.KeyClearSearch, keyGroup, keyOpen}},
		{Title: "What if", Keys: []view.Key{keySwitch, keyScope, keyTry}},
		{Title: "Several rules at once", Keys: []view.Key{keyPick, keyPickAll, keyFold, keyUnpick}},
		{Title: "Changing files", Keys: []view.Key{keyEdit, keyFix, keyTidy, keyRemove, keyMove, keyWrite}},
		{Title: "Typing a new rule", Keys: []view.Key{keyBehavior, keyNewScope, keyAdd, keyCancel}},
		{Title: "Moving a rule", Keys: []view.Key{keyMoveTo(rules.Local), keyMoveTo(rules.Project), keyMoveTo(rules.User), keyCancel}},
	}
}

// Hints implements [view.View].
func (v *View) Hints() []view.Key {
	switch {
	case v.form != nil:
		return []view.Key{keyAdd, keyBehavior, keyNewScope, keyCancel}
	case v.search.Typing:
		return []view.Key{view.KeyKeepSearch, view.KeyClearSearch}
	case v.moving != nil:
		var hints []view.Key
		for _, scope := range writableScopes {
			if slices.ContainsFunc(v.moving, func(rule *rules.Rule) bool { return rule.Source.Scope != scope }) {
				hints = append(hints, keyMoveTo(scope))
			}
		}
		return append(hints, keyCancel)
	case v.page.isText():
		return []view.Key{view.KeySelect.As("scroll"), keyNextPage, view.KeyViews}
	case len(v.picked) > 0 && v.search.Active():
		return []view.Key{keyRemove, keyMove, keyFold, keyPick, view.KeyClearSearch}
	case len(v.picked) > 0:
		return []view.Key{keyRemove, keyMove, keyFold, keyPick, keyUnpick}
	}
	selected := v.selected()
	var hints []view.Key
	offer := func(when bool, keys ...view.Key) {
		if when {
			hints = append(hints, keys...)
		}
	}
	finding := selected.finding
	offer(v.search.Active(), view.KeyClearSearch, keyPickAll)
	offer(finding != nil && (finding.Removable || finding.Repair != nil), keyFix)
	offer(finding != nil && !selected.draft && finding.Check.IsTooBroad(), keyFix.As("narrow"))
	offer(selected.heading && selected.count > 0, keyPick.As("select these"))
	if v.page == findingsPage {
		offer(finding != nil && finding.Proof != nil, keyOpen.As("explore the proof"))
		offer(finding != nil && finding.At.File != "", keyEdit)
		offer(v.removable > 0, keyTidy)
		return append(hints, view.KeySearch, keyNextPage)
	}
	offer(selected.draft, keyWrite, keySwitch.As("drop"))
	offer(selected.rule != nil && !selected.draft, keySwitch)
	offer(selected.rule == nil && selected.source != nil, keySwitch.As("scope off/on"), keyEdit)
	offer(selected.rule != nil && !selected.draft, keyPick, keyRemove)
	offer(true, view.KeySearch, keyTry.As("try"))
	offer(selected.rule != nil && !selected.draft, keyMove, keyEdit, keyOpen, keyScope)
	return hints
}
