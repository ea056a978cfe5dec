package lint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
)

// mistake is a reason that a rule may miss what it seems to be about.
type mistake struct {
	why    string   // A clause.
	meant  []string // The rules that would say it, if they are known.
	anchor bool     // It matches, but in another folder.
	remedy string   // The remedy, if meant is empty.
}

// checkDead reports a rule that cannot match what it seems to, and whether it is one.
func (l *linter) checkDead(rule *rules.Rule) bool {
	certain := advice.Flaw(rule)
	var m mistake
	switch {
	case certain != "":
		m = l.mend(rule)
		m.why = certain
	case isPath(rule):
		m = l.pathMistake(rule)
	case isCommand(rule) && rule.Tool == "Bash":
		m = commandMistake(rule)
	case rule.Tool == "WebFetch":
		m = hostMistake(rule)
	case rules.IsMCP(rule.Tool):
		m = l.serverMistake(rule)
	}
	if m.why == "" {
		return false
	}
	drafts, calls := l.intent(rule, m.meant)
	if certain == "" && (len(calls) == 0 || slices.ContainsFunc(calls, func(call rules.Call) bool { return advice.Matches(l.Policy, rule, call) })) {
		return false
	}

	f := Finding{Check: NeverMatches, Remedy: cmp.Or(m.remedy, "Correct it, or remove it.")}
	switch {
	case rule.Invalid != "":
		f.Message = "The client skips " + name(rule) + ": " + m.why + "."
	case certain != "":
		f.Message = name(rule) + " can never match: " + m.why + "."
	default:
		f.Message = name(rule) + " misses what it seems to name: " + m.why + "."
	}
	if rule.Behavior == rules.AllowRule {
		f.Check, f.Removable = DeadAllow, certain != ""
	} else if m.anchor {
		f.Check = WrongAnchor
	}
	f.Proof = firstProof(l.Policy, calls, func(p *Proof) bool { return !p.obeys(rule.Behavior) && p.Verdict != rule.Behavior.Verdict() })
	if f.Proof == nil && len(calls) > 0 {
		f.Proof = prove(l.Policy, calls[0])
	}
	l.suggest(&f, rule, drafts)
	if f.Proof != nil && f.Proof.Verdict == rule.Behavior.Verdict() && rule.Behavior != rules.AskRule {
		f.Proof = nil // It would seem to prove that the rule works.
	}
	l.report(rule, f)
	return true
}

// mend returns what a malformed or dead rule was meant to be, free of other mistakes too.
func (l *linter) mend(rule *rules.Rule) mistake {
	text := advice.Mend(l.Policy, rule)
	switch draft := rewritten(rule, text); {
	case text == "":
		return mistake{}
	case rules.IsMCP(text) && strings.Contains(rule.Tool, "*") && !l.Offer(text).Offered():
		return mistake{remedy: "Name the server in full, as mcp__server."}
	case isPath(draft):
		if further := l.pathMistake(draft).meant; len(further) > 0 {
			return mistake{meant: further}
		}
	}
	return mistake{meant: []string{text}}
}

// intent returns the working rules among some texts, and the calls that a rule's author had in mind.
func (l *linter) intent(rule *rules.Rule, meant []string) (drafts []*rules.Rule, calls []rules.Call) {
	for _, text := range meant {
		draft := rewritten(rule, text)
		if examples := advice.Examples(l.Policy, draft); len(examples) > 0 || rules.IsMCP(draft.Tool) {
			drafts, calls = append(drafts, draft), append(calls, examples...)
		}
	}
	if len(meant) == 0 && (rules.IsKnownTool(rule.Tool) || rules.IsMCP(rule.Tool)) || rule.Tool == "Write" {
		calls = advice.Guesses(l.Policy, rule)
	}
	return drafts, calls
}

// suggest makes the remedy and the repair out of the rules that were meant.
func (l *linter) suggest(f *Finding, rule *rules.Rule, drafts []*rules.Rule) {
	if p := f.Proof; p != nil && p.Rule != nil && p.obeys(rule.Behavior) && len(drafts) == 1 && p.Rule.Text == drafts[0].Text {
		f.Remedy, f.Repair = "Remove it: "+l.cite(p.Rule, rule)+" does its job.", removal(rule)
		if f.Removable {
			f.Repair = nil
		}
		return
	}
	if len(drafts) == 0 {
		if f.Proof != nil && f.Proof.obeys(rule.Behavior) {
			f.Remedy = "Remove it: the call gets that verdict without it."
		}
		return
	}
	names := make([]string, len(drafts))
	for i, draft := range drafts {
		if advice.RiskOf(l.Policy, draft).Risky() {
			f.Remedy = "Remove it. " + name(draft) + " would match, but grants too much."
			return
		}
		names[i] = name(draft)
	}
	text := strings.Join(names, " and ")
	f.Remedy = "Change it to " + text + "."
	f.Repair = &Repair{Summary: "Replace " + name(rule) + " with " + text, Change: rules.Change{Add: drafts, Off: []*rules.Rule{rule}}}
}

// systemFolders are the names at the top of a disk, which /name is more likely to mean than a
// folder of the project that does not exist.
var systemFolders = []string{
	"Applications", "Library", "System", "Users", "Volumes", "boot", "dev", "etc", "home", "mnt", "opt",
	"private", "proc", "root", "run", "sbin", "srv", "sys", "tmp", "usr", "var", "workspace", "workspaces",
}

// configNames are the files and folders that ~/.claude can hold, where a user's /name starts.
var configNames = []string{
	".credentials.json", "CLAUDE.md", "agents", "commands", "history.jsonl", "hooks", "plans", "plugins",
	"projects", "rules", "settings.json", "settings.local.json", "skills", "todos",
}

func (l *linter) pathMistake(rule *rules.Rule) mistake {
	specifier := rule.Specifier
	as := func(specifiers ...string) []string {
		for i, specifier := range specifiers {
			specifiers[i] = rules.RuleText(rule.Tool, specifier)
		}
		return specifiers
	}
	for _, variable := range [][2]string{{"$HOME/", "~/"}, {"${HOME}/", "~/"}, {"$PWD/", "./"}, {"$CLAUDE_PROJECT_DIR/", "./"}} {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(specifier, "/"), variable[0]); ok {
			return mistake{why: "variables are not expanded in a rule", meant: as(variable[1] + rest)}
		}
	}
	before, rest, _ := strings.Cut(specifier, "{")
	if choices, after, ok := strings.Cut(rest, "}"); ok && strings.Contains(choices, ",") && !strings.Contains(after, "{") {
		var each []string
		for choice := range strings.SplitSeq(choices, ",") {
			each = append(each, before+choice+after)
		}
		return mistake{why: "path rules have no {a,b} patterns", meant: as(each...)}
	}
	if strings.HasPrefix(specifier, "../") {
		return mistake{why: "a relative pattern cannot leave the start folder", meant: as("/" + path.Join(l.Place.Dir, specifier)), anchor: true}
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(specifier, "/"), "/")
	anchor := l.Anchor(rule)
	if specifier[0] != '/' || first == "" || l.Place.Files.Kind(path.Join(anchor, first)) != rules.NoFile {
		return mistake{}
	}
	why := "in " + string(rule.Source.Scope) + " settings, one leading / means " + rules.Place{Home: l.Place.Home, Dir: "/"}.Short(anchor)
	switch {
	case slices.Contains(systemFolders, first) || strings.HasPrefix(specifier, l.Place.Home+"/") && l.Place.Home != "":
		return mistake{why: why + ", and only // is the root of the disk", meant: as("/" + specifier), anchor: true}
	case rule.Source.Scope == rules.User && rule.Source.Kind == rules.SettingsSource && !slices.Contains(configNames, first):
		return mistake{why: why + ", not the project", meant: as("." + specifier), anchor: true}
	}
	return mistake{}
}

func commandMistake(rule *rules.Rule) mistake {
	specifier := rule.Specifier
	as := func(specifier string) []string { return []string{rules.RuleText(rule.Tool, specifier)} }
	prefix, legacy := strings.CutSuffix(specifier, ":*")
	program, rest, _ := strings.Cut(specifier, " ")
	switch {
	case legacy && strings.Contains(prefix, "*") && strings.HasSuffix(prefix, " "):
		return mistake{why: "before a :* ending, a * is an ordinary character", meant: as(specifier + "*")}
	case strings.TrimSpace(prefix) != prefix && strings.TrimSpace(prefix) != "":
		return mistake{why: "spaces in a pattern count", meant: as(strings.TrimSpace(prefix) + specifier[len(prefix):])}
	case strings.HasPrefix(specifier, "command:") && len(prefix) > len("command:"):
		return mistake{why: "the command is matched directly, not as a parameter", meant: as(strings.TrimSpace(specifier[len("command:"):]))}
	case legacy && strings.Contains(prefix, "*") && isPlain(rule):
		return mistake{why: "before a :* ending, a * is an ordinary character", meant: as(strings.TrimSuffix(prefix, "*") + "*")}
	case strings.HasSuffix(program, ":*") && rest != "":
		return mistake{why: ":* works only at the end of a pattern", meant: as(strings.TrimSuffix(program, ":*") + " * " + rest)}
	case strings.Contains(specifier, "*") && !strings.ContainsAny(specifier, `"'`) &&
		(strings.Contains(specifier, "|") || strings.Contains(specifier, "&&") || strings.Contains(strings.ReplaceAll(specifier, `\;`, ""), "; ")):
		return mistake{why: "it spans several commands, and the client matches this pattern against each on its own", remedy: "Write a rule for each command."}
	}
	return mistake{}
}

func hostMistake(rule *rules.Rule) mistake {
	host, ok := strings.CutPrefix(rule.Specifier, "domain:")
	if !ok || !strings.ContainsAny(host, "/: ") || strings.HasPrefix(host, "[") { // An IPv6 address has colons.
		return mistake{}
	}
	return mistake{why: "a domain has no path, port or space", meant: []string{"WebFetch(domain:" + rules.Host(host) + ")"}}
}

func (l *linter) serverMistake(rule *rules.Rule) mistake {
	server, tool := rules.SplitMCP(rule.Tool)
	proper := rules.ServerPrefix(server)
	if strings.Contains(server, "*") || rule.Specifier != "" || strings.HasPrefix(rule.Tool, proper) {
		return mistake{}
	}
	if tool != "" {
		proper += "__" + tool
	}
	if strings.Contains(server, ":") && tool == "" {
		proper = cmp.Or(advice.Mend(l.Policy, rule), proper)
	}
	return mistake{why: "a server's name is spelt with letters, digits, _ and - only, and __ comes before a tool's", meant: []string{proper}}
}
