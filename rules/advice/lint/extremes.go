package lint

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
)

// stranger is a word that no rule names. A rule that matches it where another has a * must have a
// * there too.
const stranger = "zq9"

// extremes returns calls at the edges of a rule, such that a rule which matches them all matches
// all that it does. It returns none where a few calls cannot show that.
func (l *linter) extremes(rule *rules.Rule) []rules.Call {
	tool, specifier := rule.Tool, rule.Specifier
	var arguments []string
	switch param, _ := rule.Param(); {
	case param != "" || rule.Negates():
	case isCommand(rule):
		pattern := advice.Starred(specifier)
		arguments = []string{strings.ReplaceAll(pattern, "*", stranger)}
		if bare, open := strings.CutSuffix(pattern, "*"); open && !strings.Contains(bare, "*") {
			arguments = append(arguments, strings.TrimSpace(bare))
		} else if strings.Contains(pattern, "*") {
			arguments = append(arguments, strings.ReplaceAll(pattern, "*", stranger+" "+stranger))
		}
	case isPath(rule):
		arguments = l.extremePaths(rule)
	case tool == "WebFetch" && specifier != "":
		host := strings.TrimPrefix(specifier, "domain:")
		arguments = []string{"https://" + strings.ReplaceAll(host, "*", stranger)}
		if host == "*" || strings.HasPrefix(host, "*.") {
			arguments = append(arguments, "https://"+stranger+"."+strings.ReplaceAll(host, "*", stranger))
		}
	case rules.IsMCP(tool):
		if _, name := rules.SplitMCP(tool); name == "" {
			tool += "__*"
		}
		tool, arguments = strings.ReplaceAll(tool, "*", stranger), []string{""}
	case !strings.Contains(tool+specifier, "*"):
		arguments = []string{specifier}
		if specifier == "" {
			arguments[0] = stranger
		}
	}
	calls := make([]rules.Call, len(arguments))
	for i, argument := range arguments {
		calls[i] = rules.Call{Tool: tool, Argument: argument}
	}
	return calls
}

func (l *linter) extremePaths(rule *rules.Rule) []string {
	pattern := strings.TrimPrefix(rule.Specifier, "~/")
	if strings.ContainsAny(pattern, `?[\`) || strings.Count(pattern, "**/") > 1 {
		return nil
	}
	if folder, ok := strings.CutSuffix(pattern, "/**"); ok || strings.HasSuffix(pattern, "/") {
		pattern = strings.TrimSuffix(folder, "/") + "/*"
	}
	deep := stranger + "/" + stranger + "/"
	paths := []string{strings.ReplaceAll(pattern, "**/", ""), strings.ReplaceAll(pattern, "**/", deep)}
	if !strings.Contains(strings.TrimPrefix(rule.Specifier, "./"), "/") {
		paths[1] = deep + pattern
	}
	for i, relative := range paths {
		paths[i] = l.Place().Short(path.Join(l.Anchor(rule), strings.ReplaceAll(relative, "*", stranger)))
	}
	return slices.Compact(paths)
}

// example returns a call for a rule that reads better than one of its extremes.
func (l *linter) example(rule *rules.Rule, extreme rules.Call) rules.Call {
	if strings.Contains(extreme.Tool+extreme.Argument, stranger) {
		if call, ok := advice.Example(l.Policy, rule); ok {
			return call
		}
	}
	return extreme
}
