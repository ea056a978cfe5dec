package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// toolMatcher reads a hook's matcher: empty or * for every tool, a list of exact names, or else a
// regular expression.
func toolMatcher(matcher string) func(tool string) bool {
	if matcher == "" || matcher == "*" {
		return func(string) bool { return true }
	}
	isPlain := func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("_-|, ", r) }
	if strings.TrimLeftFunc(matcher, isPlain) == "" {
		names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
		return func(tool string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return CurrentName(strings.TrimSpace(name)) == tool })
		}
	}
	compiled := sync.OnceValue(func() func(string) bool { return compileMatcher(matcher) })
	return func(tool string) bool { return compiled()(tool) || tool == "Agent" && compiled()("Task") }
}

// compileMatcher compiles a JavaScript expression. Go has no look-ahead, so the usual way to say
// "all but", a leading (?!...), is tested on its own. Whatever else Go rejects matches nothing.
func compileMatcher(matcher string) func(string) bool {
	unanchored, anchored := strings.CutPrefix(matcher, "^")
	if rest, ok := strings.CutPrefix(unanchored, "(?!"); ok {
		for end := range len(rest) {
			excluded, err := regexp.Compile("^(?:" + rest[:end+1])
			if rest[end] != ')' || err != nil {
				continue
			}
			if !anchored { // It is then tried at every position, the last of which excludes nothing.
				return compileMatcher(rest[end+1:])
			}
			included := compileMatcher("^" + rest[end+1:])
			return func(tool string) bool { return !excluded.MatchString(tool) && included(tool) }
		}
	}
	expression, err := regexp.Compile(matcher)
	return func(tool string) bool { return err == nil && expression.MatchString(tool) }
}
