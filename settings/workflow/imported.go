package workflow

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// grantWords are in a list of tools or a mode that is worth reporting, and in few other programs.
var grantWords = strings.Fields(`"Bash 'Bash "Edit 'Edit "Write 'Write WebFetch mcp__ acceptEdits bypassPermissions`)

// MayHoldOptions reports whether a text names tools or modes, so that a program may import options from it.
func MayHoldOptions(text string) bool {
	return slices.ContainsFunc(grantWords, func(word string) bool { return strings.Contains(text, word) })
}

// ModuleName is the word by which a program would import a file.
func ModuleName(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	if name == "index" || name == "__init__" {
		return path.Base(path.Dir(file))
	}
	return name
}

// Imported lists what a file assigns to the variables in the options of the programs that name it.
func (s Survey) Imported(module string, programs []string) []Term {
	found, names := &Launch{file: s.files[module]}, map[string]bool{}
	for _, program := range programs {
		if f := s.files[program]; f != nil && program != module && f.words()[ModuleName(module)] != nil {
			f.looseOptions()
			maps.Copy(names, f.followed)
		}
	}
	if found.file == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if value := found.file.definitions("$" + name); value != "" {
			found.note(Opens, name, value, found.file.words()[name][0])
		}
	}
	return found.Terms
}
