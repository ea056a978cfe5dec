package gates

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
)

// The folders and files, at any depth and in any case, whose writing no rule can approve.
var (
	protectedFolders = []string{
		".git", ".config/git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn", ".claude",
		".lefthook", ".lefthook-local", ".docker/config.json", ".docker/cli-plugins",
	}
	protectedFiles = []string{
		".gitconfig", ".gitmodules",
		".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout",
		".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".profile", ".envrc",
		".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.js", ".pnp.data.json", ".pnp.loader.mjs",
		".pnpmfile.cjs", ".pnpmfile.mjs", "bunfig.toml", ".bunfig.toml",
		".bazelrc", ".bazelversion", ".bazeliskrc",
		".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml",
		"gradle-wrapper.properties", "maven-wrapper.properties",
		".devcontainer.json", ".ripgreprc", "pyrightconfig.json", ".mcp.json", ".claude.json",
	}
	lefthookNames   = []string{"lefthook", ".lefthook", "lefthook-local", ".lefthook-local"}
	lefthookEndings = []string{".yml", ".yaml", ".toml", ".json", ".jsonc"}
	windowsDevices  = []string{
		".con", ".prn", ".aux", ".nul",
		".com1", ".com2", ".com3", ".com4", ".com5", ".com6", ".com7", ".com8", ".com9",
		".lpt1", ".lpt2", ".lpt3", ".lpt4", ".lpt5", ".lpt6", ".lpt7", ".lpt8", ".lpt9",
	}
)

// protectedName returns the entry that protects a path, or "".
func (w *walk) protectedName(absolute string) string {
	lower := strings.ToLower(absolute)
	name, ending := path.Base(lower), path.Ext(lower)
	if slices.Contains(protectedFiles, name) ||
		slices.Contains(lefthookEndings, ending) && slices.Contains(lefthookNames, strings.TrimSuffix(name, ending)) {
		return name
	}
	if !strings.Contains(lower, "/.") {
		return ""
	}
	folders := strings.ReplaceAll(lower+"/", "/.claude/worktrees/", "/")
	for _, folder := range protectedFolders {
		if strings.Contains(folders, "/"+folder+"/") {
			return folder
		}
	}
	return ""
}

// hasOddName reports whether Windows could read a path as another: a short name such as GIT~1, a
// final dot or space, or a device. The client distrusts these on every system, and on Windows a
// colon too, as in a stream or \\?\C:\a.
func (w *walk) hasOddName(absolute string) bool {
	if w.Place().OnWindows() && strings.Contains(absolute, ":") {
		return true
	}
	for name := range strings.SplitSeq(absolute, "/") {
		if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
			return true
		}
	}
	for i := 1; i < len(absolute); i++ {
		if absolute[i-1] == '~' && '0' <= absolute[i] && absolute[i] <= '9' {
			return true
		}
	}
	return slices.Contains(windowsDevices, strings.ToLower(path.Ext(absolute)))
}

func (w *walk) oddNameClause(absolute string) string {
	odd := "a ~ before a digit, a final dot or space, or a device"
	if w.Place().OnWindows() && strings.Contains(absolute, ":") {
		odd = "a colon that is not its drive's"
	}
	return w.Place().Short(absolute) + " has a name that Windows could read as another (" + odd + ")"
}

// protection returns the safety check that a write to a target trips, if any.
func (w *walk) protection(t rules.Target) (ruling, bool) {
	for _, spelling := range t {
		f := ruling{
			gate: SafetyGate, verdict: rules.Ask, cause: ProtectedPath, path: spelling, resists: resistsToolRule | resistsHook,
		}
		switch name := w.protectedName(spelling); {
		case name != "":
			f.why = "The client protects " + name + ": no allow rule can approve a write to " + w.Place().Short(spelling) + "."
		case w.ConfiguresClient(spelling):
			f.why = "The client loads settings or a plugin from " + w.Place().Short(spelling) +
				", so no allow rule can approve a write to it."
		case w.hasOddName(spelling):
			f.why = w.oddNameClause(spelling) + ", so no allow rule can approve a write to it."
		default:
			continue
		}
		return f, true
	}
	return ruling{}, false
}

var promptFolders = pattern.Regexp(`/\.claude(/(agents|commands|skills)(/|$))`)

// fileProtection is [walk.protection] for a command's operand. One that stays as it is may lie among
// the agents, commands and skills, unless something else protects it or the classifier is in use.
func (w *walk) fileProtection(file shell.File, t rules.Target) (ruling, bool) {
	if file.Kept && !w.Mode().Classifies {
		t = slices.DeleteFunc(slices.Clone(t), func(spelling string) bool {
			_, isProtected := w.protection(rules.Target{promptFolders().ReplaceAllString(spelling, "$1")})
			return !isProtected && promptFolders().MatchString(spelling)
		})
	}
	return w.protection(t)
}
