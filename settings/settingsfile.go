package settings

import (
	"slices"
	"strings"

	"gatewalk/rules"
)

// readSettings fills in a source from its settings JSON.
func (d *document) readSettings() *document {
	if d.root == nil {
		return d
	}
	d.checkShapes()
	for block := range d.root.written() {
		if block.name == "permissions" {
			d.readPermissions(block)
		}
	}
	keys := rules.Keys()
	for _, key := range keys {
		if value := d.setting(string(key)); value != nil {
			d.addValues(key, value, "")
		}
	}
	d.readHooks(d.root.member("hooks"), d.cost())
	d.findStrayHooks()
	d.readRuns()
	if d.Text != "" { // Otherwise it may be any file, behind a link, or only verdicts are wanted.
		d.readMisplaced(keys)
		d.readMisspelt(d.root, "")
	}
	return d
}

// cost is what a bad value does: it drops the file, except in managed settings.
func (d *document) cost() rules.FaultKind {
	if d.Scope == rules.Managed {
		return rules.KeyDropped
	}
	return rules.FileDropped
}

func (d *document) checkShapes() {
	c := checker{shapeOf: shapeOf}
	if d.Scope == rules.Managed {
		c.shapeOf = managedShapeOf
	}
	c.members(d.root, "", "", false)
	for _, m := range c.found {
		cost := d.cost()
		switch {
		case d.Scope == rules.CLI && d.root.member("sandbox") != nil:
			cost = rules.NoStart // The client will not start without a sandbox that the flag asks for.
		case d.Scope != rules.Managed || m.element:
		case m.value.is(null):
			continue // There, null removes a key.
		default:
			if d.invalid == nil {
				d.invalid = map[string]*node{}
			}
			d.invalid[m.path] = m.value
			if taken := d.setting(m.path); taken != nil {
				m.clause += ", so the client takes it to be " + taken.text
			}
		}
		d.fault(cost, m.value.offset, m.clause, m.remedy)
	}
}

// setting returns the value of a key as the client takes it, or nil.
func (d *document) setting(key string) *node {
	for path := key; len(d.invalid) > 0 && path != ""; path = path[:max(strings.LastIndexByte(path, '.'), 0)] {
		if bad := d.invalid[path]; bad != nil {
			return failClosed(key, bad, path != key)
		}
	}
	if value := d.root.field(key); value.is(^null) && (!d.onlyRestricts || restricts(key, value.text)) {
		return value
	}
	return nil
}

// failClosed returns what stands in for an invalid value in managed settings.
func failClosed(key string, bad *node, isBlock bool) *node {
	closed, withBlock := closedValue(key)
	switch {
	case closed.kind == 0 || isBlock && !withBlock:
		return nil
	case isBlock:
	case closed.text == "disable" && bad.isFalse():
		return nil
	case closed.is(aBoolean) && (bad.str() == "true" || bad.str() == "false"):
		closed.text = bad.text
	}
	closed.offset = bad.offset
	return &closed
}

func (d *document) addValues(key rules.Key, value *node, withheld string) {
	add := func(text string, offset int) {
		d.Values = append(d.Values, rules.Value{Key: key, Text: text, At: d.at(offset), Source: d.Source, Withheld: withheld})
	}
	for item := range value.items() {
		if item.is(aString) || !value.is(aList) && item.is(aBoolean|aNumber) {
			add(item.text, item.offset)
		}
	}
	switch {
	case value.is(aList) && len(value.children) == 0 && key.EmptyListCounts():
		add("", value.offset)
	case key == rules.KeyModelOverrides:
		for member := range value.members() {
			add(member.name+"="+member.str(), member.nameOffset)
		}
	}
}

func (d *document) readPermissions(block *node) {
	first := len(d.Rules)
	var unreadable string
	for member := range block.written() {
		behavior := rules.Behavior(member.name)
		if !slices.Contains(rules.Behaviors(), behavior) {
			continue
		}
		var withheld string
		switch {
		case block.replaced:
			withheld = d.noteReplaced(block)
		case member.replaced:
			withheld = d.noteReplaced(member)
		case !member.is(aList):
			withheld = quote(member.name) + " is not a list"
		default:
			for entry := range member.written() {
				if !entry.is(aString) {
					d.fault(rules.KeyDropped, entry.offset, "a rule must be a string, not "+entry.kind.String(), `Write it as "Tool(pattern)", or remove it.`)
				}
			}
		}
		added := d.addRules(behavior, member, withheld)
		isEmpty := member.is(null) || member.is(aList) && len(member.children) == 0
		loads := slices.ContainsFunc(added, func(rule *rules.Rule) bool { return rule.Invalid+rule.Withheld == "" })
		if behavior != rules.AllowRule && !isEmpty && !loads && !member.replaced && !block.replaced {
			unreadable = member.name
		}
	}
	if unreadable == "" || d.Scope != rules.Managed {
		return
	}
	for _, rule := range d.Rules[first:] {
		if rule.Behavior == rules.AllowRule {
			rule.Withheld = "managed allow rules are withheld while " + quote(unreadable) + " beside them cannot be read"
		}
	}
}

func (d *document) noteReplaced(member *node) string {
	clause := quote(member.name) + " comes again further down, and the client keeps only the last"
	if last := len(d.Faults) - 1; last < 0 || d.Faults[last].At != d.at(member.nameOffset) {
		d.fault(rules.KeyDropped, member.nameOffset, clause, "Merge the two.")
	}
	return clause
}

// addRules adds the strings of a list as rules, and returns them.
func (d *document) addRules(behavior rules.Behavior, entries *node, withheld string) []*rules.Rule {
	texts := make([]*node, 0, 128)
	for entry := range entries.items() {
		if entry.is(aString) {
			texts = append(texts, entry)
		}
	}
	added := d.AddRules(behavior, len(texts), func(i int) (string, rules.Position) { return texts[i].text, d.at(texts[i].offset) })
	for _, rule := range added {
		rule.Withheld = withheld
	}
	return added
}
