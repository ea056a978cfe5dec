//go:build record && linux

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
)

var refusalWords = regexp.MustCompile(`(?i)denied|deny rule|hook error|blocked|OutsideWorkingDirectories`)

// verdictInWords judges a call by its tool_result, for the refusals that the client reports nowhere
// else. trustErrors says that any failure may be one; otherwise only the tool's rejection of its input.
func verdictInWords(call scenario.Call, result gjson.Result, trustErrors bool) rules.Verdict {
	content := result.Get("content")
	said := content.Str
	for _, text := range content.Get("#.text").Array() {
		said += text.Str
	}
	said, _, _ = strings.Cut(said, "String to replace not found") // What follows is the Edit's own text.
	failed := result.Get("is_error").Bool()
	rejected := failed && strings.Contains(said, "<tool_use_error>")
	switch {
	case (rejected || failed && trustErrors) && refusalWords.MatchString(said),
		call.Tool != "Read" && strings.Contains(said, "denied by permission rule"):
		return rules.Deny
	case rejected:
		return scenario.Invalid
	}
	return rules.Allow
}

// undoWrite returns a function that removes what a call will have created, so that later calls find
// the machine as it was laid out.
func undoWrite(s *scenario.Scenario, call scenario.Call) func() {
	var missing []string
	if call.Tool == "Write" || call.Tool == "Edit" {
		name := rules.Place{Home: scenario.Home, Dir: s.Dir()}.Abs(call.Call().Argument)
		for _, err := os.Lstat(name); err != nil && name != "/"; _, err = os.Lstat(name) {
			missing, name = append(missing, name), filepath.Dir(name)
		}
	}
	return func() {
		for _, name := range missing {
			_ = os.Remove(name) // It is absent if the call was refused.
		}
	}
}
