package rulesview

import (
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
	keyGroup    = view.Key{Keys: []string{"b"}, Help: "List the rules by scope, or by gate"}
	keyEdit     = view.Key{Keys: []string{"e"}, Hint: "edit", Help: "Open the file in your editor, at this line"}
	keyRemove   = view.Key{Keys: []string{"x", "delete"}, Hint: "remove", Help: "Remove the rule from its file, after a preview"}
	keyMove     = view.Key{Keys: []string{"m"}, Hint: "move", Help: "Move the rule to another scope, after a preview"}
	keyFix      = view.Key{Keys: []string{"f"}, Hint: "fix", Help: "Fix the finding, after a preview"}
	keyTidy     = view.Key{Keys: []string{"F"}, Hint: "tidy all", Help: "Remove all the rules that no verdict depends on, after a preview"}
	keyCancel   = view.Key{Keys: []string{"esc"}, Hint: "cancel", Help: "Cancel"}
	keyAdd      = view.Key{Keys: []string{"enter"}, Hint: "try it", Help: "Add the rule to the what-if"}
	keyBehavior = view.Key{Keys: []string{"tab"}, Hint: "allow/ask/deny", Help: "Put it in the next list"}
	keyNewScope = view.Key{Keys: []string{"down", "up"}, Label: "↑↓", Hint: "scope", Help: "Put it in another scope"}
	keyScroll   = view.KeySelect.As("scroll")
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
			if scope != v.moving.Source.Scope {
				hints = append(hints, keyMoveTo(scope))
			}
		}
		return append(hints, keyCancel)
	case v.page.isText():
		return []view.Key{keyScroll, keyNextPage, view.KeyViews}
	}
	selected := v.selected()
	var hints []view.Key
	offer := func(when bool, keys ...view.Key) {
		if when {
			hints = append(hints, keys...)
		}
	}
	finding := selected.finding
	offer(v.search.Active(), view.KeyClearSearch)
	offer(finding != nil && (finding.Removable || finding.Repair != nil), keyFix)
	if v.page == findingsPage {
		offer(finding != nil && finding.Proof != nil, keyOpen.As("explore the proof"))
		offer(finding != nil && finding.At.File != "", keyEdit)
		offer(v.removable > 0, keyTidy)
		return append(hints, view.KeySearch, keyNextPage)
	}
	offer(selected.draft, keyWrite, keySwitch.As("drop"))
	offer(selected.rule != nil && !selected.draft, keySwitch)
	offer(selected.rule == nil && selected.source != nil, keySwitch.As("scope off/on"), keyEdit)
	offer(true, keyTry.As("try"), view.KeySearch)
	offer(selected.rule != nil && !selected.draft, keyRemove, keyMove, keyEdit, keyOpen, keyScope)
	return hints
}
