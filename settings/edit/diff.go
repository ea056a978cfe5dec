package edit

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"gatewalk/internal/text/secret"
)

// Diff shows the plan as a unified diff, with credentials masked. Control characters other than
// line ends are left for the caller to escape.
func (p *Plan) Diff() string {
	var all strings.Builder
	for _, file := range p.Files {
		name := strings.ReplaceAll(file.Path, "\n", `\n`)                                                            // Or the rest of it would pass for a line of the diff.
		_, unified, _ := strings.Cut(string(diff.Diff(name, forShow(file.Before), name, forShow(file.After))), "\n") // Its first line is a command.
		all.WriteString(unified)
	}
	return all.String()
}

func forShow(text string) []byte { return []byte(strings.ReplaceAll(secret.Mask(text), "\r\n", "\n")) }
