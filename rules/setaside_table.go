package rules

// runnerKind says how a command that runs other code is told which.
type runnerKind uint8

const (
	notARunner            runnerKind = iota
	interpreter                      // By a script, or by code after -c or -e.
	wrapper                          // By the next word.
	runsAfterOperand                 // By the word after a duration, a host or a file.
	runsText                         // By any of its words.
	runsAnyway                       // No argument pins it down.
	hasRunningSubcommands            // By the word after a subcommand such as run.
)

const (
	interpreters = "ash bash bunx busybox csh dash env exec expect fish genv hush ksh lua mksh node nodejs npx osascript perl " +
		"php pnpx pwsh python rbash ruby sh sudo tclsh tcsh toybox tsx wish zsh"
	wrappers = "arch builtin caffeinate command coproc doas fakechroot fakeroot firejail gnice gnohup gstdbuf gtime ionice " +
		"ltrace nice noglob nohup nsenter pkexec proot rlwrap sandbox-exec setpriv setsid stdbuf strace taskpolicy time " +
		"unbuffer unshare valgrind xargs"
	shellKeywords   = "do elif else if then until while"
	operandWrappers = "chroot chrt flock gchroot gtimeout rsh setarch ssh taskset timeout"
	textRunners     = "abduco byobu conhost crontab cscript dtach eval forfiles mshta msiexec parallel powershell regsvr " +
		"runas rundll schtasks screen systemd-run tmate tmux watch wmic wscript wsl wt zellij"
	openRunners = "aider amp at auggie batch claude claude-code cline cmd codex copilot crush cursor-agent droid gemini " +
		"gxargs junie kilo kimi kiro-cli opencode openhands plandex qwen qwen-code runuser script socat su"
	runtimes          = "bun deno"
	packageManagers   = "npm pnpm yarn"
	powerShellRunners = "add-type enter-pssession etsn icm iex invoke-cimmethod invoke-command invoke-expression " +
		"invoke-wmimethod new-object new-pssession nsn register-engineevent register-objectevent register-scheduledjob " +
		"register-wmievent sajb saps start start-job start-process start-threadjob"

	bashRunners = interpreters + " " + wrappers + " " + operandWrappers + " " + textRunners + " " + openRunners + " " + runtimes

	// ordinaryScripts are runners that, after npm run, count as the names of scripts.
	ordinaryScripts = "arch at batch claude parallel screen watch"

	// packageManagerOptions take a value before the subcommand.
	packageManagerOptions = "--cwd --dir --filter --prefix --workspace -c -f -w"
)

// runningSubcommands lists a package manager's or a runtime's subcommands that run what follows.
func runningSubcommands(name string) string {
	switch name {
	case "npm":
		return "create exec explore init innit rum run run-script urn x"
	case "pnpm":
		return "create dlx exec run run-script"
	case "yarn":
		return "create dlx exec run"
	case "bun":
		return "create exec repl run x"
	default:
		return "eval repl run serve task x"
	}
}

func takesCodeAfterC(name string) bool {
	return !hasWord("bunx exec expect genv lua node nodejs npx osascript perl php pnpx ruby tclsh tsx wish", name)
}

func (o openReader) kindOf(name string) runnerKind {
	switch {
	case o.powerShell && name == "exec":
		return notARunner
	case hasWord(interpreters, name):
		return interpreter
	case hasWord(wrappers, name) || hasWord(shellKeywords, name):
		return wrapper
	case hasWord(operandWrappers, name):
		return runsAfterOperand
	case hasWord(textRunners, name) || o.powerShell && hasWord(powerShellRunners, name):
		return runsText
	case hasWord(openRunners, name):
		return runsAnyway
	case hasWord(runtimes, name) || hasWord(packageManagers, name):
		return hasRunningSubcommands
	}
	return notARunner
}

// isRunner reports whether a name alone, with any arguments, can run anything.
func (o openReader) isRunner(name string) bool { return hasWord(o.runnerNames(), name) }

func (o openReader) runnerNames() string {
	if o.powerShell {
		return bashRunners + " " + powerShellRunners
	}
	return bashRunners
}
