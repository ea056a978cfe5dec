package settings

import (
	"github.com/tidwall/gjson"

	"gatewalk/rules"
)

// readSettings fills in a source from its settings JSON.
func (d *document) readSettings() {
	cost := rules.FileDropped
	if d.Scope == rules.Managed {
		cost = rules.KeyDropped
	}
	permissions := member(d.root, "permissions")
	for key, list := range members(permissions) {
		switch behavior := rules.Behavior(key.Str); behavior {
		case rules.AllowRule, rules.AskRule, rules.DenyRule:
			if !list.IsArray() {
				d.fault(cost, d.at(list.Index), `"permissions.`+key.Str+`" must be a list`, "Put its rules between [ and ].")
			}
			for text := range elements(list) {
				if text.Type == gjson.String {
					d.AddRule(behavior, text.Str, d.at(text.Index))
				}
			}
		}
	}
	for _, key := range rules.Keys() {
		for value := range elements(field(d.root, string(key))) {
			d.Values = append(d.Values, rules.Value{Key: key, Text: value.String(), At: d.at(value.Index), Source: d.Source})
		}
	}
	d.readHooks(member(d.root, "hooks"))
}

func (d *document) readHooks(hooks gjson.Result) {
	for _, event := range []rules.HookEvent{rules.PreToolUse, rules.PermissionRequest} {
		for group := range elements(member(hooks, string(event))) {
			for hook := range elements(member(group, "hooks")) {
				d.Hooks = append(d.Hooks, rules.Hook{
					Event: event, Matcher: member(group, "matcher").Str, If: member(hook, "if").Str,
					Command: member(hook, "command").Str, At: d.at(hook.Index), Source: d.Source,
				})
			}
		}
	}
}
