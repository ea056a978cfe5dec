package fixes

import (
	_ "embed" // For the table.
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

//go:embed folders.txt
var folderTable string

// isListed reports whether the table gives a folder a mark.
func isListed(p *rules.Policy, folder, mark string) bool {
	short := strings.ToLower(risk.FromAnyHome(p, folder))
	for line := range strings.Lines(folderTable) {
		glob, marks, _ := strings.Cut(line, " | ")
		if strings.Contains(marks, mark) && strings.Count(glob, "/") == strings.Count(short, "/") {
			if matches, _ := path.Match(strings.ToLower(glob), short); matches {
				return true
			}
		}
	}
	return false
}

func isRepository(p *rules.Policy, folder string) bool {
	return p.Place().Files.Kind(folder+"/.git") != rules.NoFile
}

// isMixed reports whether a path, of some kind, may be a folder that holds too much for one rule.
func isMixed(p *rules.Policy, folder string, kind rules.FileKind) bool {
	place, short := p.Place(), risk.FromAnyHome(p, folder)
	// A tool keeps its login at the top of its hidden folder, and no list knows every tool.
	isToolFolder := path.Dir(short) == "~" && strings.HasPrefix(short, "~/.") &&
		kind != rules.PlainFile && !isRepository(p, folder)
	holdsWork := short == "~" || pattern.IsUnder(place.Home, folder) || pattern.IsUnder(place.Dir, folder)
	return holdsWork && folder != "/tmp" || isToolFolder || risk.HoldsSecret(p, folder) || isListed(p, folder, "mixed")
}

// steersSystem reports whether writing at a path outside the project can change how programs behave.
func steersSystem(p *rules.Policy, absolute string) bool {
	return absolute != path.Dir(absolute) && (isListed(p, absolute, "system") || steersSystem(p, path.Dir(absolute)))
}

// foldersOf lists the folders that a rule for a path might name, the likeliest to do first: its repository,
// or else those around it that are about one thing. In the project it is the folder at the top.
func foldersOf(p *rules.Policy, absolute string, isFolder bool) []string {
	if working := probe.WorkingDirectoryOf(p, absolute); working != "" {
		rest, _ := pattern.Under(absolute, working)
		if top, _, deep := strings.Cut(rest, "/"); deep && !strings.HasPrefix(top, ".") {
			return []string{path.Join(working, top)}
		}
		return nil
	}
	folder := absolute
	if !isFolder {
		folder = path.Dir(folder)
	}
	var folders []string
	for ; !isMixed(p, folder, rules.Folder); folder = path.Dir(folder) {
		if isRepository(p, folder) {
			return []string{folder}
		}
		if !holdsID(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// holdsID reports whether a path has a hash or a UUID in it, and so will not last.
func holdsID(absolute string) bool {
	isOther := func(r rune) bool { return !strings.ContainsRune("0123456789abcdef", r) }
	return slices.ContainsFunc(strings.FieldsFunc(absolute, isOther), func(run string) bool { return len(run) >= 12 })
}

// pathNeeds lists the rules for the path that holds a piece up, and for each that its links lead on to.
func pathNeeds(p *rules.Policy, call rules.Call, piece gates.Piece, scope rules.Scope) [][]Option {
	tool, target := rules.PathTool(call.Tool), p.Place().Abs(call.Argument)
	if tool == "" {
		tool, target = fileTool(p, call, piece), piece.Path
	}
	var needs [][]Option
	for _, absolute := range append([]string{target}, p.Place().Files.Links(target)...) {
		needs = append(needs, pathOptions(p, tool, absolute, kindAt(p, call, piece, absolute), scope))
	}
	return needs
}

// kindAt says what a path is or, if it is missing, what the call takes it for. That may be unknown too.
func kindAt(p *rules.Policy, call rules.Call, piece gates.Piece, absolute string) rules.FileKind {
	if kind := p.Place().Files.Kind(absolute); kind != rules.NoFile {
		return kind
	}
	use, isShell := programs.Read(piece.Text), rules.RunsCommands(call.Tool)
	wantsFolder := call.Tool == rules.Grep || call.Tool == rules.Glob || isShell && use.Has(programs.OnFolders)
	switch hasEnding := strings.Contains(path.Base(absolute)[1:], "."); {
	case wantsFolder && !hasEnding && piece.Objection != gates.Redirection:
		return rules.Folder
	case !isShell || use.Has(programs.Filter):
		return rules.PlainFile
	}
	return rules.NoFile
}

// fileTool returns the tool whose rules govern the file that holds a shell command up.
func fileTool(p *rules.Policy, call rules.Call, piece gates.Piece) string {
	writes := piece.Objection == gates.Redirection
	if call.Tool == rules.PowerShell {
		writes = writes || programs.Read(piece.Text).Does&programs.Looks == 0
	} else if len(piece.Marks) > 0 {
		typed := call.Argument[piece.Marks[0].Start:piece.Marks[0].End]
		isWritten := func(file shell.File) bool { return file.Raw == typed && file.Use&shell.Guarded != 0 }
		for _, c := range shell.Parse(call.Argument, p.Place().Home).Commands {
			writes = writes || slices.ContainsFunc(c.Files(), isWritten)
		}
	}
	if writes {
		return rules.Edit
	}
	return rules.Read
}

func pathOptions(p *rules.Policy, tool, absolute string, kind rules.FileKind, scope rules.Scope) []Option {
	rule := func(glob string) string { return rules.RuleText(tool, probe.PathRule(p, glob, scope)) }
	file, folders := Option{Text: rule(pattern.EscapeGlob(absolute))}, foldersOf(p, absolute, kind == rules.Folder)
	switch file.Width = OneCall; {
	case risk.IsSecret(p, absolute):
		file.Allows, folders = programs.Uncovers, nil
	case tool == rules.Edit && !p.IsWorking(absolute) && steersSystem(p, absolute):
		file.Allows = programs.ChangesSystem
	}
	var options []Option
	// A rule for a folder covers all that is in it.
	if kind != rules.Folder && !isMixed(p, absolute, kind) {
		options = append(options, file)
	}
	for i, folder := range folders {
		glob := pattern.EscapeGlob(folder) + "/**"
		o := Option{Text: rule(glob), Weight: Weight{Width: OneKind, Allows: file.Allows}}
		if i > 0 || file.Allows != 0 {
			o.Width = Guess
		}
		if tool == rules.Read && p.Place().Files.Kind(folder+"/.env") == rules.PlainFile {
			o.Guard = rule(glob + "/.env*")
		}
		options = append(options, o)
	}
	return options
}
