package lint

import (
	"slices"

	"gatewalk/rules"
)

// Finding is one thing that does not do what it seems to. Its sentences may quote users' text.
type Finding struct {
	Check Check
	At    rules.Position
	Rule  *rules.Rule // The rule that it is about, if any.

	Message string
	Remedy  string
	Proof   *Proof // Nil if it is not about behaviour, or no call can show it.

	// Removable says that taking Rule out changes no verdict, in any mode, for anyone.
	Removable bool
	Repair    *Repair // An edit that does change verdicts, if one is known.
}

// Repair is a change of rules, or else an edit of Source: its key at the finding's position goes
// to Key or, with no Key, its comments and trailing commas go.
type Repair struct {
	Summary string // Such as "Replace Write(a) with Edit(a)".
	Change  rules.Change
	Source  *rules.Source
	Key     rules.Key
}

// Severity says how much a finding matters. The worst is the lowest.
type Severity uint8

// The severities.
const (
	Error   Severity = iota // A protection that is not there, or a leak.
	Warning                 // More or less is granted than it seems.
	Note                    // Clutter, or worth a thought.
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Check is a finding's stable name.
type Check string

// The checks.
const (
	DroppedFile     Check = "dropped-file"
	UnreadFile      Check = "unread-file"
	Credential      Check = "credential"
	MisplacedKey    Check = "misplaced-key"
	DroppedKey      Check = "dropped-key"
	NeverMatches    Check = "never-matches"
	WrongAnchor     Check = "wrong-anchor"
	BypassAllowlist Check = "allowlist-under-bypass"
	WorkflowFault   Check = "workflow-fault"
	NotALimit       Check = "allowlist-not-a-limit"
	PersonalAllow   Check = "personal-allow"
	WholeServer     Check = "whole-server"
	ArbitraryCode   Check = "arbitrary-code"
	Destruction     Check = "broad-destruction"
	Publishing      Check = "broad-publishing"
	SecretAccess    Check = "secret-access"
	BroadAllow      Check = "broad-allow"
	Evadable        Check = "evadable-deny"
	IgnoredMode     Check = "ignored-mode"
	IgnoredSetting  Check = "ignored-setting"
	UnknownKey      Check = "unknown-key"
	OpenAllowlist   Check = "open-allowlist"
	VersionPin      Check = "version-pin"
	LostDefaults    Check = "lost-defaults"
	IgnoredFile     Check = "ignored-file"
	LostDeny        Check = "lost-deny"
	Shadowed        Check = "shadowed-allow"
	DeadAllow       Check = "dead-allow"
	Duplicate       Check = "duplicate"
	Covered         Check = "covered"
	ReadOnly        Check = "read-only"
	Fragment        Check = "shell-fragment"
	OneOffs         Check = "one-offs"
	Common          Check = "common-allow"
)

type checkRow struct {
	check    Check
	severity Severity
	mark     string
	title    string
}

// checkTable lists the worst first.
var checkTable = []checkRow{
	{DroppedFile, Error, "dropped", "The client drops a whole settings file"},
	{UnreadFile, Error, "unread", "gatewalk cannot read a settings file"},
	{Credential, Error, "credential", "A rule or a helper holds a credential"},
	{MisplacedKey, Error, "misplaced", "A key stands where the client does not look"},
	{DroppedKey, Error, "dropped", "The client drops a list of deny or ask rules"},
	{NeverMatches, Error, "dead", "A deny or ask rule can never match"},
	{WrongAnchor, Error, "wrong anchor", "A deny or ask rule guards another path than it seems to"},
	{WorkflowFault, Warning, "no effect", "A rule, flag or setting in a workflow does not work"},
	{BypassAllowlist, Warning, "no effect", "An allowlist does nothing under bypassPermissions"},
	{NotALimit, Warning, "no limit", "--allowedTools removes no tool"},
	{WholeServer, Warning, "whole server", "A run may use every tool of an MCP server"},
	{ArbitraryCode, Warning, "runs any code", "An allow rule lets any code run"},
	{Destruction, Warning, "destructive", "An allow rule lets work be destroyed"},
	{Publishing, Warning, "publishes", "An allow rule lets data be sent, or things be published"},
	{SecretAccess, Warning, "opens a secret", "An allow rule lets a secret be read"},
	{Evadable, Warning, "can be dodged", "An ordinary respelling gets past a deny rule"},
	{LostDeny, Warning, "not loaded", "A package loses its repository's deny rules"},
	{LostDefaults, Warning, "no defaults", "An autoMode list replaces the built-in one"},
	{OpenAllowlist, Warning, "no limit", "Users can extend a managed allow-list"},
	{VersionPin, Warning, "other version", "A version pin stops the client that gatewalk describes"},
	{UnknownKey, Warning, "unknown", "gatewalk does not know a key or a hook event"},
	{IgnoredMode, Warning, "ignored", "The client ignores a defaultMode"},
	{IgnoredSetting, Warning, "ignored", "The client ignores a setting"},
	{IgnoredFile, Warning, "not loaded", "The client does not use a file's rules"},
	{Shadowed, Warning, "shadowed", "A deny or ask rule always beats an allow rule"},
	{DeadAllow, Warning, "dead", "An allow rule does not match what it seems to"},
	{PersonalAllow, Warning, "widens -p", "A personal allow rule widens an unattended run"},
	{BroadAllow, Note, "broad", "An allow rule opens more than it says"},
	{Duplicate, Note, "duplicate", "A rule is written twice"},
	{Covered, Note, "covered", "A broader rule does the work of another"},
	{ReadOnly, Note, "not needed", "An allow rule is for a read-only command"},
	{Fragment, Note, "fragment", "An allow rule is a piece of a shell loop or condition"},
	{OneOffs, Note, "one-off", "One prefix would replace several exact commands"},
	{Common, Note, "common", "A rule is approved in many projects"},
}

// Checks lists the checks, the worst first.
func Checks() []Check {
	checks := make([]Check, len(checkTable))
	for i, row := range checkTable {
		checks[i] = row.check
	}
	return checks
}

func (c Check) rank() int {
	return slices.IndexFunc(checkTable, func(row checkRow) bool { return row.check == c })
}

// Severity is the same for all of a check's findings.
func (c Check) Severity() Severity { return checkTable[c.rank()].severity }

// IsTooBroad reports whether the check is about an allow rule that had better be narrowed.
func (c Check) IsTooBroad() bool {
	return c == ArbitraryCode || c == Destruction || c == Publishing || c == SecretAccess
}

// Mark is a word or two for a list of rules.
func (c Check) Mark() string { return checkTable[c.rank()].mark }

// Title says what the check finds, without a full stop.
func (c Check) Title() string { return checkTable[c.rank()].title }

// Marks returns the worst finding for each rule that has one. The findings are those of [Run].
func Marks(findings []Finding) map[*rules.Rule]Finding {
	marks := map[*rules.Rule]Finding{}
	for _, f := range slices.Backward(findings) {
		if f.Rule != nil {
			marks[f.Rule] = f
		}
	}
	return marks
}

// Tidy returns the change that takes out every removable rule.
func Tidy(findings []Finding) rules.Change {
	var change rules.Change
	for _, f := range findings {
		if f.Removable {
			change.Off = append(change.Off, f.Rule)
		}
	}
	return change
}
