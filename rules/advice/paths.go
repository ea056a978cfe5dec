package advice

import (
	"path"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// splitPath parts a path rule into the folder that it starts from and the pattern below it.
func splitPath(p *rules.Policy, rule *rules.Rule) (anchor, pattern string) {
	if governing := pathTool(rule.Tool); governing != rule.Tool {
		rule = DraftBeside(p, rule, rules.RuleText(governing, rule.Specifier))
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(rule.Specifier, "~/"), "./"), "!")
	return p.Anchor(rule), strings.TrimLeft(strings.TrimRight(pattern, " "), "/")
}

// otherAnchors returns the added working directories from which a path rule starts too. Only a deny
// or ask rule with a relative pattern does.
func otherAnchors(p *rules.Policy, rule *rules.Rule) []string {
	if rule.Behavior == rules.AllowRule || !pattern.IsRelative(rule.Specifier) {
		return nil
	}
	return addedDirectories(p)
}

// addedDirectories returns the working directories that lie outside the start folder.
func addedDirectories(p *rules.Policy) []string {
	var added []string
	for _, dir := range p.Directories() {
		if !holds(p.Place().Dir, dir.Path) {
			added = append(added, dir.Path)
		}
	}
	return added
}

// workingDirectoryOf returns the first working directory that holds a path, or "".
func workingDirectoryOf(p *rules.Policy, absolute string) string {
	for _, dir := range p.Directories() {
		if holds(dir.Path, absolute) {
			return dir.Path
		}
	}
	return ""
}

// holds reports whether a path is a folder or lies below it.
func holds(folder, absolute string) bool {
	return strings.HasPrefix(absolute+"/", strings.TrimSuffix(folder, "/")+"/")
}

// folderOf returns a path if it is a folder, or else the folder that holds it.
func folderOf(p *rules.Policy, absolute string) string {
	if p.Place().Files.Kind(absolute) == rules.Folder {
		return absolute
	}
	return path.Dir(absolute)
}

// pathRule spells an absolute pattern so that it means just that in a scope.
func pathRule(p *rules.Policy, pattern string, scope rules.Scope) string {
	if relative, inside := strings.CutPrefix(pattern, p.Place().Dir+"/"); inside && scope != rules.User {
		if anchor := p.Home(scope).Anchor; anchor == "" || anchor == p.Place().Dir {
			return "/" + relative
		}
	}
	if relative, inside := strings.CutPrefix(pattern, p.Place().Home+"/"); inside && p.Place().Home != "" {
		return "~/" + relative
	}
	return "/" + path.Clean(pattern)
}

// FromHome spells a path in full, with ~ for the home folder, so that it is plain where it starts.
func FromHome(p *rules.Policy, absolute string) string {
	place := p.Place()
	place.Dir = "/"
	return place.Short(absolute)
}
