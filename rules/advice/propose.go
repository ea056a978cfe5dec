package advice

import (
	"strings"
	"unicode"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// width is how much a proposed rule covers.
type width int

const (
	exact  width = iota // This command, file, host or tool.
	family              // The same subcommand, folder or site.
)

// longestRule is the length past which nobody wants a rule in their settings.
const longestRule = 200

// AllowRules returns allow rules for a piece of a call, the narrowest first, as they would stand in
// local settings. None is risky or holds a credential, and each gets the piece past what stops it.
func AllowRules(p *rules.Policy, d *gates.Decision, piece int) []string {
	var texts []string
	for _, w := range []width{exact, family} {
		for _, text := range ruleTexts(p, d, piece, rules.Local, w) {
			// As a flag the rule is in effect even if the local file is not.
			if rule := p.Draft(rules.AllowRule, text, rules.CLI); isFit(p, rule) && advances(p, d, piece, rule) {
				texts = append(texts, text)
				break
			}
		}
	}
	return texts
}

// isFit reports whether a rule is safe to propose, and can be shown and typed as it is.
func isFit(p *rules.Policy, rule *rules.Rule) bool {
	return len(rule.Text) <= longestRule && !strings.ContainsFunc(rule.Text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) &&
		!secret.Holds(rule.Text) && !RiskOf(p, rule).Risky()
}

// ruleTexts guesses rules of a width for a piece, the likeliest first.
func ruleTexts(p *rules.Policy, d *gates.Decision, index int, scope rules.Scope, w width) []string {
	piece, tool := d.Pieces[index], d.Call.Tool
	switch {
	case isShell(tool):
		texts := commandRules(tool, piece.Text, w)
		if line := shell.Parse(piece.Text, p.Place().Home); tool != "PowerShell" && line.Obstacle == "" && len(line.Commands) == 1 {
			if stripped := line.Commands[0].Stripped(); stripped != piece.Text { // A rule for it also covers other timeouts, say.
				texts = append(commandRules(tool, stripped, w), texts...)
			}
		}
		if piece.Path != "" {
			texts = append(texts, pathRules(p, "Read", piece.Path, scope, w)...)
			texts = append(texts, pathRules(p, "Edit", piece.Path, scope, w)...)
		}
		if line := strings.TrimSpace(d.Call.Argument); line != piece.Text && w == exact { // Some checks yield only to the whole line.
			texts = append(texts, commandRules(tool, line, w)...)
		}
		return texts
	case pathTool(tool) != "":
		absolute := p.Place().Abs(d.Call.Argument)
		if piece.Verdict == rules.Hidden && w == exact {
			return []string{tool}
		}
		return pathRules(p, pathTool(tool), absolute, scope, w)
	case tool == "WebFetch":
		if host := rules.Host(d.Call.Argument); w == exact && host != "" && !strings.Contains(host, "*") {
			return []string{rules.RuleText(tool, "domain:"+host)}
		}
		return nil
	case rules.IsMCP(tool) && w == family:
		server, _ := rules.SplitMCP(tool)
		return []string{"mcp__" + server + "__*"}
	case w == family:
		return nil
	case rules.IsMCP(tool):
		return []string{tool}
	}
	return []string{rules.RuleText(tool, d.Call.Argument), tool}
}

func commandRules(tool, command string, w width) []string {
	tool = commandTool(tool)
	if w == family {
		if prefix := programs.Read(command).Prefix; prefix != "" && !inCredential(command, pattern.Span{End: len(prefix)}) {
			return []string{rules.RuleText(tool, prefix+" *")}
		}
		return nil
	}
	if strings.Contains(command, "*") || command == "" { // In a rule the star would stand for anything.
		return nil
	}
	return []string{rules.RuleText(tool, command)}
}

func pathRules(p *rules.Policy, tool, absolute string, scope rules.Scope, w width) []string {
	folder := folderOf(p, absolute)
	switch {
	case w == exact && folder != absolute:
		return []string{rules.RuleText(tool, pathRule(p, pattern.EscapeGlob(absolute), scope))}
	case w == family && folder == absolute, pattern.IsUnder(p.Place().Home, folder):
		return nil
	case w == family && folder == p.Place().Dir:
		return nil
	}
	return []string{rules.RuleText(tool, pathRule(p, pattern.EscapeGlob(folder)+"/**", scope))}
}
