package gates

// Check says, more finely than a [Cause], what objects to a piece. It is empty where the cause
// says it all. Its value is a few plain words, fit to stand beside the piece.
type Check string

// How a line is put together.
const (
	GitAfterCd     Check = "git after cd"
	GitInternals   Check = "git beside its own files"
	SeveralCds     Check = "more than one cd"
	Parentheses    Check = "parentheses"
	Background     Check = "runs in the background"
	TornPipe       Check = "nested or split pipe"
	SetsVariable   Check = "sets a variable"
	UnclearSyntax  Check = "syntax it cannot follow"
	RiskyArguments Check = "could run other code"
	CdInLine       Check = "cd among other commands" // PowerShell's.
)

// What a command does with files.
const (
	UnclearPath     Check = "unclear path"
	WindowsPath     Check = "a Windows path, off Windows"
	PathAfterCd     Check = "path after cd"
	UncheckedFlags  Check = "flags hide its files"
	HiddenReads     Check = "unclear what it reads"
	Redirection     Check = "writes by redirection"
	ChangesFile     Check = "changes a file"
	NetworkRedirect Check = "network redirection"
	DeniedInScript  Check = "denied command inside a script"
	RemovalInScript Check = "removal inside a script"
	SedScript       Check = "sed script"
	FedByXargs      Check = "files from xargs"
)

// How the session is set up.
const (
	HostedLine    Check = "not a plain line"
	LeavesSandbox Check = "leaves the sandbox"
	LineInPlan    Check = "line matches a rule"
)
