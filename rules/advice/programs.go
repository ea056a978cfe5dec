package advice

import "slices"

// subcommands says how many words after a program say what it does.
func subcommands(program string) int {
	switch program {
	case "gcloud":
		return 3
	case "gh", "glab", "aws", "az":
		return 2
	case "rm", "rmdir", "mv", "cp", "ln", "mkdir", "touch", "chmod", "chown", "cat", "ls", "echo", "printf", "tee",
		"grep", "rg", "tar", "kill", "pkill", "dd", "shred", "curl", "wget", "ssh", "scp", "rsync", "cd", "less", "open",
		"pytest", "jest", "eslint", "prettier", "mypy", "black", "tsc":
		return 0
	}
	return 1
}

// hasSubcommands reports whether a program does too many things for one rule to cover them all.
func hasSubcommands(program string) bool {
	return subcommands(program) > 1 || isInterpreter(program) || slices.Contains([]string{
		"git", "npm", "npx", "pnpm", "yarn", "bun", "bunx", "uv", "uvx", "poetry", "pip", "pip3", "go", "cargo", "dotnet", "bundle",
		"docker", "podman", "kubectl", "helm", "terraform", "brew", "apt", "apt-get", "systemctl",
	}, program)
}

func isInterpreter(program string) bool {
	return slices.Contains([]string{"python", "python2", "python3", "node", "tsx", "ruby", "perl", "php", "bash", "sh", "zsh"}, program)
}

// isGroup reports whether a subcommand says too little without the word after it.
func isGroup(program, subcommand string) bool {
	switch program {
	case "git":
		return slices.Contains([]string{"stash", "worktree", "remote", "submodule"}, subcommand)
	case "docker", "podman":
		return slices.Contains([]string{"compose", "container", "image", "volume", "network", "system"}, subcommand)
	case "go":
		return subcommand == "mod" || subcommand == "tool"
	}
	return runsAnother(program, subcommand) && slices.Contains([]string{"run", "exec", "dlx"}, subcommand) ||
		subcommand == "run" && slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, program)
}

// takesValue reports whether a flag before a program's subcommand is followed by its value.
func takesValue(program, flag string) bool {
	usual := leadingFlag(program)
	return isFlag(flag) && len(usual) > len(flag) && usual[:len(flag)+1] == flag+" "
}

// leadingFlag returns a flag that a program takes before its subcommand.
func leadingFlag(program string) string {
	switch program {
	case "git", "make", "go", "pnpm":
		return "-C ."
	case "npm":
		return "--prefix ."
	case "kubectl", "helm":
		return "-n default"
	case "aws":
		return "--profile dev"
	case "docker":
		return "--context default"
	case "terraform":
		return "-chdir=."
	}
	return ""
}

// runsAnother reports whether a program, given its first argument, runs a command that follows.
func runsAnother(program, first string) bool {
	switch program {
	case "npx", "bunx", "uvx", "bash", "sh", "zsh":
		return true
	case "python", "python3":
		return first == "-m"
	case "uv", "poetry", "pipenv", "pipx", "conda", "devbox", "hatch", "pdm":
		return first == "run"
	case "npm", "pnpm", "yarn", "bundle", "mise", "direnv":
		return first == "exec" || first == "dlx"
	}
	return isPrefixCommand(program)
}

// isPrefixCommand reports whether a program is there to run the rest of the line.
func isPrefixCommand(program string) bool {
	switch program {
	case "sudo", "doas", "env", "xargs", "timeout", "time", "nice", "nohup", "watch", "command", "exec", "eval", "stdbuf", "dotenv", "cross-env":
		return true
	}
	return false
}

// takesCode reports whether a program's arguments can be code, or can change what later commands
// do. That is too common in settings to warn about, and still nothing to propose.
func takesCode(program string) bool {
	return isPrefixCommand(program) || slices.Contains([]string{
		"awk", "gawk", "sed", "find", "vim", "vi", "nvim", "emacs", "claude", "export", "set", "source", ".", "nc", "psql", "mysql", "sqlite3",
	}, program)
}

// mayOpen reports whether a program may read the files or reach the hosts that it is given.
func mayOpen(program string) bool {
	return !slices.Contains([]string{"echo", "printf", "cd", "ls", "test", "[", "mkdir", "touch", "basename", "dirname"}, program)
}

// shortens reports whether a program, without files, only passes on part of what it is fed.
func shortens(program string) bool {
	return slices.Contains([]string{"head", "tail", "wc", "cat"}, program)
}

func isProgramExtension(extension string) bool {
	return slices.Contains([]string{"sh", "bash", "py", "exe", "bat", "cmd", "ps1"}, extension)
}
