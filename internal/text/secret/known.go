package secret

import (
	"slices"
	"strings"
)

// tokenPrefixes start the tokens of well-known services. A long random tail must follow.
var tokenPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "sk_", // Anthropic, OpenAI, Stripe
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-",
	"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", // Slack
	"AKIA", "ASIA", "AIza", "ya29.", "GOCSPX-", // AWS, Google
	"eyJ", // A JSON web token
	"npm_", "pypi-", "hf_", "gsk_", "xai-", "pplx-", "tvly-", "r8_", "sbp_", "sb_secret_", "dop_v1_", "dckr_pat_",
	"SG.", "shpat_", "lin_api_", "ntn_", "figd_", "sntrys_", "sntryu_", "hvs.", "ATATT", "nfp_", "napi_", "ctx7sk-",
}

// webhookPrefixes start URLs whose path is the credential.
var webhookPrefixes = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}

// schemes stand before the credential in an Authorization header.
var schemes = []string{"bearer", "basic", "token", "bot", "apikey"}

// passwordFlags are the short flags, and plain words, by which a program takes a password.
var passwordFlags = []struct {
	program, flag string
	attached      bool
}{
	{"mysql", "-p", true}, {"mysqldump", "-p", true}, {"mysqladmin", "-p", true}, {"mariadb", "-p", true},
	{"sshpass", "-p", false}, {"redis-cli", "-a", false}, {"login", "-p", false}, {"mongosh", "-p", false},
	{"sqlcmd", "-P", false}, {"mongo", "-p", false}, {"mongodump", "-p", false}, {"ldapsearch", "-w", false},
}

// suspicion says how much a value must look like a credential to be taken for one. The more that
// its name says, the less the value has to.
type suspicion uint8

const (
	never     suspicion = iota
	ifRandom            // Long, with letters and digits.
	ifNotWord           // Not something that a sentence or a script's name would have there.
	always
)

// nameEndings grade the last word of a variable, key, header or flag. The first fit counts, and an
// underscore stands for any separator.
var nameEndings = []struct {
	ending string
	level  suspicion
}{
	{"password", always}, {"passwd", always}, {"passphrase", always}, {"_pass", always}, {"_pwd", always},
	{"secret", always}, {"token", always}, {"apikey", always}, {"api_key", always}, {"secret_key", always},
	{"access_key", always}, {"private_key", always}, {"secretkey", always}, {"accesskey", always},
	{"authorization", always}, {"cookie", ifNotWord}, {"credential", ifNotWord}, {"credentials", ifNotWord},
	{"_pat", ifNotWord}, {"public_key", never}, {"key", ifRandom}, {"key_base", ifRandom}, {"auth", ifRandom},
	{"sig", ifRandom}, {"signature", ifRandom},
}

// innerWords mark a variable's name wherever they stand in it, as in GITHUB_TOKEN_WORK. They say less
// there, because of such names as TOKEN_URL.
var innerWords = []struct {
	word  string
	level suspicion
}{{"PASSWORD", ifNotWord}, {"TOKEN", ifRandom}, {"SECRET", ifRandom}, {"KEY", ifRandom}}

// switchPrefixes start flags that take no value, such as --no-password.
var switchPrefixes = []string{"--no-", "--with-", "--ask-", "--show-", "--use-", "--skip-"}

// standIns are values that stand where a credential would.
var standIns = []string{"true", "false", "null", "none", "undefined", "string", "0", "1"}

// named grades a name.
func named(name string) suspicion {
	for _, row := range nameEndings {
		if hasEnding(name, row.ending) {
			return row.level
		}
	}
	if name == "PASS" || name == "Pwd" { // PWD is the shell's own.
		return always
	}
	for _, row := range innerWords {
		if strings.Contains(name, row.word) {
			return row.level
		}
	}
	return never
}

func hasEnding(name, ending string) bool {
	if len(name) < len(ending) {
		return false
	}
	for i := 1; i <= len(ending); i++ {
		have, want := name[len(name)-i], ending[len(ending)-i]
		if want == '_' && isAlnum(have) || want != '_' && have|0x20 != want {
			return false
		}
	}
	return true
}

// member grades the key of a JSON member. In an env block any variable can hold a key.
func member(key string) suspicion {
	level := named(key)
	if level == never && key != "" && (key == strings.ToUpper(key) || strings.HasPrefix(key, "X-")) {
		return ifRandom
	}
	return level
}

// flag grades a long flag, which Go, Java and PowerShell spell with one dash. Only a password may be a
// plain word: --secret often takes a secret's name.
func flag(word string) suspicion {
	switch {
	case !strings.HasPrefix(word, "-") || !strings.HasPrefix(word, "--") && named(word) != always:
		return never
	case slices.ContainsFunc(switchPrefixes, func(p string) bool { return strings.HasPrefix(word, p) }):
		return never
	case hasEnding(word, "password"):
		return always
	}
	return min(named(word), ifNotWord)
}

// fits reports whether a value is a credential at this level of suspicion.
func (level suspicion) fits(value string) bool {
	if level == never || !isLiteral(value) {
		return false
	}
	switch level {
	case ifRandom:
		return isRandom(value) && !strings.ContainsAny(value, " :") && (!strings.Contains(value, "/") || !strings.ContainsAny(value, ".-_"))
	case ifNotWord:
		return len(value) >= 6 && strings.ContainsAny(value, digits) || len(value) >= 16 && isMixedCase(value)
	default:
		return true
	}
}

// isLiteral tells a value from a variable, a wildcard, a path, a flag or a blank to fill in.
func isLiteral(value string) bool {
	if strings.Trim(value, "*.xX:… ") == "" || strings.IndexByte("$`=", value[0]) >= 0 {
		return false
	}
	// A generated password can start with any of these, but seldom closes it.
	if at := strings.IndexByte("<{[(%~", value[0]); at >= 0 && (len(value) < 6 || strings.IndexByte(value[1:], ">}])%/"[at]) >= 0) {
		return false
	}
	for _, prefix := range [...]string{"./", "../", "--", `\$`, "op://", "env:"} {
		if strings.HasPrefix(value, prefix) {
			return false
		}
	}
	isPath := value[0] == '/' && (!isRandom(value) || strings.Contains(value, "."))
	return !isPath && !slices.ContainsFunc(standIns, func(word string) bool { return strings.EqualFold(word, value) })
}

const digits = "0123456789"

// isRandom reports whether text has a stretch that nobody would choose as a name: a UUID, or a
// long run in which letters and digits, or the cases, keep changing places.
func isRandom(text string) bool {
	if len(text) == 36 && strings.Count(text, "-") == 4 && strings.Trim(text, digits+"abcdefABCDEF-") == "" {
		return true
	}
	run, changes := 0, 0
	for i := range len(text) {
		if !isAlnum(text[i]) {
			run, changes = 0, 0
			continue
		}
		if run++; run > 1 && (isDigit(text[i]) != isDigit(text[i-1]) || isUpper(text[i]) != isUpper(text[i-1])) {
			changes++
		}
		if run >= 12 && changes >= 1 && len(text) >= 16 && (changes >= run/2 || strings.ContainsAny(text[i+1-run:i+1], digits)) {
			return true
		}
		if run >= 24 {
			return true
		}
	}
	return false
}

func isMixedCase(text string) bool {
	return text != strings.ToLower(text) && text != strings.ToUpper(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isAlnum(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) }
func isWord(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isBreak(c byte) bool { return c == '\n' || c == '\r' }
