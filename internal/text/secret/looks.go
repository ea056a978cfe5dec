package secret

import (
	"strings"

	"gatewalk/rules/pattern"
)

// suspicion says how much a value must look like a credential to be taken for one. The more that
// its place says, the less the value has to.
type suspicion uint8

const (
	never       suspicion = iota
	ifRandom              // Long, with letters and digits.
	ifGenerated           // What a password rule asks for, and no sentence has.
	ifNotName             // Not what code would call a variable, or a cloud a resource.
	ifNotWord             // Not what a sentence or a script's name would have there.
	ifAssigned            // Anything: the name is that of a token or a key.
	always                // Anything: the name is that of a password, which can be a word even after a flag.
)

// standIns are values that stand where a credential would.
const standIns = "true false yes no on off null nil none undefined string str set unset ok found missing " +
	"present empty required optional enabled disabled prompt stdin for"

const (
	digits  = "0123456789"
	symbols = "!@#%^&+?"
)

// fits reports whether a value is a credential at this level of suspicion.
func (level suspicion) fits(value string) bool {
	if level == never || !isLiteral(value) {
		return false
	}
	if level >= ifAssigned {
		return true
	}
	hasSymbol := strings.ContainsAny(value, symbols)
	isMixed, hasSpace := hasSymbol || strings.ContainsAny(value, digits), strings.Contains(value, " ")
	isAddress := strings.Contains(value, "://") || strings.Contains(value, "/") && strings.ContainsAny(value, ".-_")
	isCode := strings.ContainsAny(value, "=()[]{}") || strings.Contains(value, ".") && !hasSymbol
	switch {
	case level == ifNotWord:
		return len(value) >= 6 && isMixed || len(value) >= 8 && isMixedCase(value[1:]) && !hasSpace
	case hasSpace || isAddress:
		return false
	case isRandom(value):
		return level > ifRandom || !strings.Contains(strings.TrimPrefix(value, "base64:"), ":")
	case level == ifRandom || isCode || !isMixed:
		return false
	}
	isNoName := len(value) >= 6 && !strings.ContainsAny(value, "-_")
	return len(value) >= 8 && isMixedCase(value) || level == ifNotName && isNoName
}

// notLiteral matches what stands in a value's place.
var notLiteral = pattern.Regexp(`^(` + strings.Join([]string{
	`[*.xX:… -]*$`, `\d\d?$`, // A wildcard, a blank or a count.
	`[$\x60=\\]`, `\.\.?/`, `--`, `\.[*+]`, `\[\^`, // A variable, a path, a flag or a pattern.
	`op://`, `env:`, `file:`, `fd:`, `process\.env`, `os\.environ`, `os\.getenv`, // Where to find it.
	// A blank to fill in. A generated password can start with any of these, but seldom closes it.
	`[<{[(%~].{0,4}$`, `<.*>`, `\{.*\}`, `\[.*\]`, `\(.*\)`, `%.*%`, `~.*/`,
}, "|") + `)`)

// isLiteral tells a value from what only stands for one.
func isLiteral(value string) bool {
	isPath := strings.HasPrefix(value, "/") && (!isRandom(value) || strings.Contains(value, "."))
	return !isPath && !among(standIns, value) && !notLiteral().MatchString(value)
}

var uuid = pattern.Regexp(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// isRandom reports whether text has a stretch that nobody would choose as a name: a UUID, or a
// long run in which letters and digits, or the cases, keep changing places.
func isRandom(text string) bool {
	if len(text) < 16 {
		return false
	}
	if uuid().MatchString(text) {
		return true
	}
	run, changes, hasDigit := 0, 0, false
	for i := range len(text) {
		if !isAlnum(text[i]) {
			run, changes, hasDigit = 0, 0, false
			continue
		}
		if run++; run > 1 && (isDigit(text[i]) != isDigit(text[i-1]) || isUpper(text[i]) != isUpper(text[i-1])) {
			changes++
		}
		hasDigit = hasDigit || isDigit(text[i])
		if run >= 12 && (hasDigit && changes >= 3 || changes > run/2) || run >= 24 && hasDigit || run >= 32 {
			return true
		}
	}
	return false
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func isMixedCase(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isAlnum(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) }
func isWord(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }
