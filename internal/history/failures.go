package history

import (
	"strings"

	"gatewalk/rules/pattern"
)

// Failure is a path or a host on which a command says that it failed. The sandbox may be the cause.
type Failure struct {
	Kind   string // read, write, sweep or reach: see package sandbox.
	Target string // As the command spells it.
}

// errorWords are what programs say when the sandbox stops them, in lower case. Most have other causes too.
var errorWords = []struct{ words, kinds string }{
	{"deny network-outbound", "reach"},
	{"deny file-write", "write"},
	{"deny file-read", "read"},
	{"read-only file system", "write"},
	{"could not lock config file", "write"},
	{"device or resource busy", "write"},
	{"operation not permitted", "read write"},
	{"permission denied", "read"},
	{"no such file or directory", "read"},
	{"can only add regular files", "sweep"},
}

// A result is searched at its end, where errors stand, and a few are enough.
const (
	searchedBytes = 4 << 10
	mostErrors    = 8
)

// errorLines returns the lines of a result that may tell of the sandbox.
func errorLines(text string) string {
	var found []string
	for line := range strings.Lines(text[max(len(text)-searchedBytes, 0):]) {
		if len(found) < mostErrors && failuresIn(line) != nil {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return strings.Clone(strings.Join(found, "\n"))
}

// Failures lists what the call's errors name.
func (r *Record) Failures() []Failure {
	var all []Failure
	for line := range strings.Lines(r.Errors) {
		all = append(all, failuresIn(line)...)
	}
	return all
}

// named finds a quoted text, or a word with a slash or a dot.
var named = pattern.Regexp(`(?:^|[ (])(?:['"‘]([^'"’]+)['"’]|([^\s'"()]*[/.][^\s'"(),]*[^\s'"(),:.]))`)

// failuresIn takes a line's last path for the one that it is about. The first may be the program's own.
func failuresIn(line string) []Failure {
	lower := strings.ToLower(line)
	for _, row := range errorWords {
		if !strings.Contains(lower, row.words) {
			continue
		}
		var failures []Failure
		if all := named().FindAllStringSubmatch(strings.TrimPrefix(line, "/bin/"), -1); all != nil {
			for kind := range strings.FieldsSeq(row.kinds) {
				failures = append(failures, Failure{kind, all[len(all)-1][1] + all[len(all)-1][2]})
			}
		}
		return failures
	}
	return nil
}
