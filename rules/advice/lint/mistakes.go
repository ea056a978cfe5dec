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
		return mistake{why: "a relative pattern cannot leave the start folder", meant: as("/" + path.Join(l.Place().Dir, specifier)), anchor: true}
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(specifier, "/"), "/")
	anchor := l.Anchor(rule)
	if specifier[0] != '/' || first == "" || l.Place().Files.Kind(path.Join(anchor, first)) != rules.NoFile {
		return mistake{}
	}
	why := "in " + string(rule.Source.Scope) + " settings, one leading / means " + advice.FromHome(l.Policy, anchor)
	switch {
	case slices.Contains(systemFolders, first) || strings.HasPrefix(specifier, l.Place().Home+"/") && l.Place().Home != "":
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
