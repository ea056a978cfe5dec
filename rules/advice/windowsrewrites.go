package advice

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules"
)

// discardOutput replaces cmd's nul, of which Git Bash would make a file.
func (s *shellText) discardOutput() {
	each(s.file, func(redirect *syntax.Redirect) {
		if s.p.Place().OnWindows() && redirect.Hdoc == nil && strings.EqualFold(redirect.Word.Lit(), "nul") {
			s.replace(redirect.Word, "/dev/null")
		}
	})
}

// slashDrivePaths respells the paths that the client trips over on Windows: those with doubled
// backslashes, and /c/a after cd.
func (s *shellText) slashDrivePaths() {
	place := s.p.Place()
	respell := func(word *syntax.Word, name string) {
		drive, rest := rules.SplitDrive(path.Clean(place.POSIX(name)))
		if place.OnWindows() && drive != "" && !strings.ContainsAny(name, "\"'`$*?[{!") && !strings.Contains(name, "..") {
			if strings.HasSuffix(place.Slashed(name), "/") && rest != "/" {
				rest += "/"
			}
			s.replace(word, `"`+drive+rest+`"`)
		}
	}
	each(s.file, func(call *syntax.CallExpr) {
		for i, word := range call.Args {
			name, ok := s.fixed(word)
			if ok && i > 0 && (rules.IsDrivePath(name) && strings.Contains(s.source(word), `\\`) || call.Args[0].Lit() == "cd" && path.IsAbs(name)) {
				respell(word, name)
			}
		}
	})
}
