package rules

import (
	"slices"
	"strings"
)

// The folders and files, at any depth and in any case, whose writing no rule can approve.
var (
	protectedFolders = []string{
		".git", ".config/git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn", ".claude",
	}
	protectedFiles = []string{
		".gitconfig", ".gitmodules",
		".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout",
		".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".profile", ".envrc",
		".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs", "bunfig.toml", ".bunfig.toml",
		".bazelrc", ".bazelversion", ".bazeliskrc",
		".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
		"gradle-wrapper.properties", "maven-wrapper.properties",
		".devcontainer.json", ".ripgreprc", "pyrightconfig.json", ".mcp.json", ".claude.json",
	}
)

// protectedName returns the entry that protects a path, or "".
func (p *Policy) protectedName(absolute string) string {
	lower := strings.ToLower(absolute)
	if name := lower[strings.LastIndexByte(lower, '/')+1:]; slices.Contains(protectedFiles, name) {
		return name
	}
	folders := strings.ReplaceAll(lower+"/", "/.claude/worktrees/", "/")
	for _, folder := range protectedFolders {
		if strings.Contains(folders, "/"+folder+"/") {
			return folder
		}
	}
	return ""
}

// protection returns the safety check that a write to a target trips, if any.
func (p *Policy) protection(t target) (finding, bool) {
	for _, spelling := range t {
		if name := p.protectedName(spelling); name != "" {
			return finding{
				gate: SafetyGate, verdict: Ask, cause: ProtectedPath, path: spelling, resists: resistsToolRule | resistsHook,
				why: "The client protects " + name + ": no allow rule can approve a write to " + p.Place.Short(spelling) + ".",
			}, true
		}
	}
	return finding{}, false
}
