package nearmiss

import (
	"path"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// byName compares a rule for a whole tool, or for one skill or agent.
func (t *target) byName(rule *rules.Rule) *Miss {
	tool := t.call.Tool
	isKin := rule.Tool == rules.PathTool(tool) || rule.Tool == rules.Write && tool == rules.Edit
	switch {
	case rule.Specifier == "" && rule.Tool != tool && isKin:
		return &Miss{
			Kind: OtherTool, Subject: t.call.String(), InRule: spanOf(rule.Text, rule.Tool),
			InCall: pattern.Span{End: len(tool)},
			Why:    "Without a path, it covers only the " + rule.Tool + " tool, and this call uses " + tool + ".",
		}
	case rule.Tool != tool:
	case rule.WorkingDirectoriesOnly() && t.Cause == gates.Outside:
		return &Miss{
			Kind: Elsewhere, InRule: spanOf(rule.Text, "*"), Why: "With `(*)`, it covers only the working directories.",
		}
	case prose.IsTypo(rule.Specifier, t.subject):
		return t.typo(rule, rule.Specifier, pattern.Span{End: len(t.subject)}, rules.RuleText(tool, t.subject))
	}
	return nil
}

// typo is the miss of a rule that has another word than the subject has in a place.
func (t *target) typo(rule *rules.Rule, word string, at pattern.Span, repair string) *Miss {
	return t.repaired(rule, Miss{
		Kind: Misspelt, Repair: repair, InRule: spanOf(rule.Text, word), InCall: at,
		Why: "It says " + probe.Code(word) + " where the call has " + probe.Code(t.subject[at.Start:at.End]) + ".",
	})
}

func (t *target) byHost(rule *rules.Rule) *Miss {
	if rule.Tool != rules.WebFetch || rule.Specifier == "" {
		return nil
	}
	host, named := t.subject, string(pattern.MeantHost(rule.Specifier))
	switch front, isBelow := strings.CutSuffix(host, named); {
	case pattern.Host(named).Matches(host):
		return t.miswritten(rule)
	case isBelow && strings.HasSuffix(front, "."):
		return &Miss{
			Kind: Subdomain, InRule: spanOf(rule.Text, named), InCall: pattern.Span{End: len(front)},
			Why: "It matches only " + named + " itself, and this host has " + probe.Code(front) +
				" in front. For subdomains, add " + probe.Code("domain:*."+named) + ".",
		}
	case named == "*."+host:
		return &Miss{
			Kind: Subdomain, InRule: spanOf(rule.Text, "*."),
			Why: "`*.` stands for subdomains only, so " + host + " itself needs a rule of its own.",
		}
	case named == "www."+host:
		return &Miss{Kind: Subdomain, InRule: spanOf(rule.Text, "www."), Why: "With and without `www.`, they are two hosts."}
	}
	return nil
}

// byServer compares a rule with a call to an MCP tool.
func (t *target) byServer(rule *rules.Rule) *Miss {
	if !rules.IsMCP(rule.Tool) || rule.Specifier != "" {
		return nil
	}
	server, tool := rules.SplitMCP(t.call.Tool)
	ruleServer, ruleTool := rules.SplitMCP(rule.Tool)
	rest, isJoined := strings.CutPrefix(ruleServer, server)
	isJoined = isJoined && len(rest) > 1 && !pattern.IsAlphanumeric(rest[0])
	switch {
	case ruleServer == server && prose.IsTypo(ruleTool, tool) && !slices.Contains(t.known, rule.Tool):
		miss := t.typo(rule, ruleTool, lastSpan(t.subject, tool), t.call.Tool)
		return withoutRepair(miss, rule.Behavior == rules.AllowRule) // Both tools may exist.
	case ruleServer == server:
	case rules.IsConnector(rule.Tool) && isID(server): // No file says which connector that is.
		miss := Miss{
			Kind: ByID, InRule: spanOf(rule.Text, ruleServer), InCall: spanOf(t.subject, server),
			Why: "The desktop app names a connector by an id, so rules for its usual name miss it.",
		}
		if ruleTool == tool && rule.Behavior != rules.AllowRule { // An allow rule cannot have a * for the server.
			miss.Repair = "mcp__*__" + tool
		}
		if ruleTool == "" || pattern.MatchWildcard(ruleTool, tool) {
			return &miss
		}
	case isJoined && ruleTool == "" && !t.isServer(ruleServer):
		return t.repaired(rule, Miss{
			Kind: Miswritten, Repair: "mcp__" + server + "__" + rest[1:], Why: "Two underscores part a server from its tool.",
		})
	case isServerTypo(ruleServer, server) && !t.isServer(ruleServer):
		return t.repaired(rule, Miss{
			Kind: Misspelt, Repair: "mcp__" + server + strings.TrimPrefix(rule.Tool, "mcp__"+ruleServer),
			InRule: spanOf(rule.Text, ruleServer), InCall: spanOf(t.subject, server),
			Why: "No server is named " + probe.Code(ruleServer) + ". This tool's server goes by " + probe.Code(server) + ".",
		})
	}
	return nil
}

// isID reports whether a server's name has the shape of a UUID.
func isID(server string) bool {
	return len(server) == 36 && strings.Count(server, "-") == 4 && strings.Trim(server, "0123456789abcdef-") == ""
}

// isServerTypo also knows that the servers of plugins and connectors get a prefix.
func isServerTypo(written, server string) bool {
	prefixed := strings.HasPrefix(server, "plugin_") || rules.IsConnector(rules.ServerPrefix(server))
	return prose.IsTypo(written, server) ||
		prefixed && strings.HasSuffix(strings.ToLower(server), "_"+strings.ToLower(written))
}

// servers lists the servers that are configured or were seen, as tools' names spell them.
func (s *search) servers() []string {
	var names []string
	for _, server := range s.p.Servers() {
		names = append(names, strings.TrimPrefix(rules.ServerPrefix(server.Name), "mcp__"))
	}
	for _, tool := range s.known {
		if server, _ := rules.SplitMCP(tool); !slices.Contains(names, server) {
			names = append(names, server)
		}
	}
	return names
}

func (s *search) isServer(name string) bool { return slices.Contains(s.servers(), name) }

// misspeltCall looks whether the call names a tool that does not exist, and is close to one that does.
func (s *search) misspeltCall() {
	name := s.d.Call.Tool
	if text := s.d.Call.Argument; name == rules.Bash && s.d.Cause == gates.NoRule && looksLikeFile(text) {
		s.add(Miss{
			Kind: Misspelt, Subject: text, InCall: pattern.Span{End: len(text)},
			Why: "This is taken as a shell command. For the file, write " + rules.RuleText(rules.Read, text) + " or " +
				rules.RuleText(rules.Edit, text) + ".",
		})
	}
	server, tool := rules.SplitMCP(name)
	var meant string
	switch {
	case server == "":
		meant = probe.MeantTool(name)
	case !s.isServer(server):
		servers := s.servers()
		if i := slices.IndexFunc(servers, func(known string) bool { return isServerTypo(server, known) }); i >= 0 {
			meant = "mcp__" + servers[i] + strings.TrimPrefix(name, "mcp__"+server)
		}
	case !slices.Contains(s.known, name):
		for _, known := range s.known {
			if knownServer, knownTool := rules.SplitMCP(known); knownServer == server && prose.IsTypo(tool, knownTool) {
				meant = known
			}
		}
	}
	if meant != "" && meant != name {
		why := "No tool is known as " + name + ". Did you mean " + meant + "?"
		s.add(Miss{Kind: Misspelt, Subject: name, InCall: mismatch(name, meant), Why: why})
	}
}

// looksLikeFile reports whether a whole command is more likely the name of a file than of a program.
func looksLikeFile(command string) bool {
	extension := strings.TrimPrefix(path.Ext(command), ".")
	return programs.IsName(extension) && shell.Spell(command) == command &&
		!strings.HasPrefix(command, "./") && !programs.IsScript(command)
}
