package advice

import (
	"path"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// Meaning is a rule in plain words.
type Meaning struct {
	Text    string       // A sentence or two.
	Matches []rules.Call // Calls that it matches.
	Misses  []rules.Call // Calls that it seems to match, and does not.
}

// Reading says what a rule means. It does not say whether the rule is in effect: see [rules.Policy.Status].
func Reading(p *rules.Policy, rule *rules.Rule) Meaning {
	return Meaning{Text: sentence(p, rule), Matches: Examples(p, rule), Misses: Counterexamples(p, rule)}
}

func sentence(p *rules.Policy, rule *rules.Rule) string {
	switch {
	case rule.Invalid != "":
		return "Does nothing. The client skips it, because " + rule.Invalid + "."
	case rule.Dead != "":
		return "Does nothing, because " + rule.Dead + "."
	case rule.Negates():
		return "Takes " + paths(p, rule) + " out of the " + string(rule.Behavior) + " rules before it in the same list."
	case rule.Behavior == rules.DenyRule && rule.Specifier == "":
		return "Removes " + tools(rule.Tool) + ": the model is never offered it."
	}
	return prose.Capital(verb(rule.Behavior)) + " " + subject(p, rule) + "."
}

// subject says which calls a rule is about, as a noun phrase.
func subject(p *rules.Policy, rule *rules.Rule) string {
	// The sentence takes the rule apart, and a part may no longer be known for a credential.
	if name, value := rule.Param(); name != "" {
		if secret.Holds(rule.Text) {
			value = secret.Placeholder
		}
		return "any call to " + tools(rule.Tool) + " whose " + name + " is " + code(value)
	}
	switch {
	case rule.WorkingDirectoriesOnly():
		return "any call to " + tools(rule.Tool) + " inside the working directories"
	case rule.Specifier == "":
		if named := tools(rule.Tool); strings.HasPrefix(named, "every ") {
			return named
		}
		return "any call to " + tools(rule.Tool)
	case isShell(rule.Tool):
		return commands(secret.Mask(rule.Specifier))
	case rule.Tool == "Read" && rule.Behavior == rules.DenyRule:
		return "reading or changing " + paths(p, rule)
	case rule.Tool == "Read":
		return "reading " + paths(p, rule)
	case rule.Tool == "Edit":
		return "changing " + paths(p, rule)
	case rule.Tool == "WebFetch":
		return "fetching from " + hosts(hostIn(rule.Specifier))
	}
	return "using the " + strings.ToLower(rule.Tool) + " " + code(rule.Specifier)
}

func tools(pattern string) string {
	server, tool := rules.SplitMCP(pattern)
	switch {
	case pattern == "*":
		return "every tool"
	case server == "*" && (tool == "" || tool == "*"):
		return "every MCP tool"
	case server != "" && !strings.Contains(server, "*") && (tool == "" || tool == "*"):
		return "every tool of the MCP server " + server
	case strings.Contains(pattern, "*"):
		return "every tool named like " + code(pattern)
	case server != "":
		return "the tool " + tool + " of the MCP server " + server
	}
	return "the " + pattern + " tool"
}

func commands(specifier string) string {
	pattern := Starred(specifier)
	head, tail, wild := strings.Cut(pattern, "*")
	switch {
	case pattern != specifier && strings.Count(specifier, "*") > 1:
		return code(strings.TrimSuffix(specifier, ":*")) + ", with or without arguments; before `:*`, a star is no wildcard"
	case !wild:
		return "exactly " + code(pattern) + ", with nothing after it"
	case tail == "" && strings.HasSuffix(head, " "):
		return code(strings.TrimSpace(head)) + ", with or without arguments"
	case tail == "":
		return "any command that starts with " + code(head) + ", even in the middle of a word"
	case head == "" && !strings.Contains(tail, "*"):
		return "any command that ends with " + code(strings.TrimSpace(tail))
	case head == "" && strings.Index(tail, "*") == len(tail)-1 && len(tail) > 1:
		return "any command that holds " + code(tail[:len(tail)-1])
	}
	return "any command of the form " + code(pattern) + ", where * is any text, spaces too"
}

func paths(p *rules.Policy, rule *rules.Rule) string {
	if len(otherAnchors(p, rule)) > 0 {
		return anchoredPaths(p, rule) + " (and likewise in each added directory)"
	}
	return anchoredPaths(p, rule)
}

func anchoredPaths(p *rules.Policy, rule *rules.Rule) string {
	anchor, written := splitPath(p, rule)
	folder, whole := strings.CutSuffix(written, "/**")
	if !whole {
		folder, whole = strings.CutSuffix(written, "/")
	}
	name, anyDepth := strings.CutPrefix(folder, "**/")
	floats := pattern.IsRelative(rule.Specifier) && (rule.Behavior != rules.AllowRule || !strings.HasSuffix(written, "/**"))
	switch below := folderName(p, anchor); {
	case folder == "**" || folder == "*" || folder == "**/*":
		return "anything in " + below
	case strings.Contains(name, "/") || !anyDepth && !floats:
	case whole:
		return "anything in a folder named " + code(name) + ", at any depth in " + below
	default:
		return "anything named " + code(name) + ", at any depth in " + below
	}
	if whole {
		return "anything in " + code(FromHome(p, path.Join(anchor, folder)))
	}
	return code(FromHome(p, path.Join(anchor, written)))
}

func folderName(p *rules.Policy, absolute string) string {
	if absolute == "/" {
		return "the whole file system"
	}
	return FromHome(p, absolute)
}

func hosts(pattern string) string {
	switch parent, below := strings.CutPrefix(pattern, "*."); {
	case pattern == "*":
		return "any host"
	case strings.Contains(parent, "*"):
		return "any host named like " + code(pattern)
	case below:
		return "any subdomain of " + parent + ", but not " + parent + " itself"
	}
	return pattern + ", but not its subdomains"
}
