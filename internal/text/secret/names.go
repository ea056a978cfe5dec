package secret

import (
	"slices"
	"strings"
)

// nameEndings grade the last word of a variable, key, header or flag. The first fit counts, and an
// underscore stands for any separator.
var nameEndings = []struct {
	ending string
	level  suspicion
}{
	{"password", always}, {"passwd", always}, {"passphrase", always}, {"passcode", always}, {"pword", always},
	{"_pass", always}, {"_pwd", always}, {"_pw", always}, {"_psk", always}, {"storepass", always}, {"keypass", always},
	{"requirepass", always}, {"sshpass", always}, {"dbpass", always}, {"masterauth", always}, {"mnemonic", always},
	{"rediscli_auth", always}, {"seed_phrase", always},
	{"_senha", always}, {"passwort", always}, {"contrasena", always}, {"wachtwoord", always},

	{"secret", ifAssigned}, {"token", ifAssigned}, {"apikey", ifAssigned}, {"api_key", ifAssigned},
	{"secret_key", ifAssigned}, {"access_key", ifAssigned}, {"private_key", ifAssigned}, {"secretkey", ifAssigned},
	{"accesskey", ifAssigned}, {"privatekey", ifAssigned}, {"authorization", ifAssigned}, {"secret_string", ifAssigned},
	{"auth_key", ifAssigned}, {"authkey", ifAssigned}, {"master_key", ifAssigned}, {"encryption_key", ifAssigned},

	{"cookie", ifNotWord}, {"credential", ifNotWord}, {"credentials", ifNotWord}, {"creds", ifNotWord}, {"_pat", ifNotWord},
	{"bearer", ifNotWord}, {"jwt", ifNotWord}, {"account_key", ifNotWord}, {"accountkey", ifNotWord},
	{"signing_key", ifNotWord}, {"license_key", ifNotWord}, {"phpsessid", ifNotWord}, {"jsessionid", ifNotWord},

	{"pass", ifGenerated}, {"pwd", ifGenerated}, {"pw", ifGenerated}, {"auth", ifGenerated}, {"_sig", ifGenerated},

	{"key", ifRandom}, {"key_base", ifRandom}, {"signature", ifRandom}, {"salt", ifRandom},
	{"pepper", ifRandom}, {"login", ifRandom}, {"hmac", ifRandom},
}

// innerWords mark a variable's name wherever they stand in it, as in GITHUB_TOKEN_WORK. They say less
// there, because of such names as TOKEN_URL.
var innerWords = []struct {
	word  string
	level suspicion
}{
	{"PASSWORD", ifNotName}, {"password", ifGenerated}, {"Password", ifGenerated},
	{"TOKEN", ifRandom}, {"SECRET", ifRandom}, {"KEY", ifRandom},
}

const (
	// otherKinds stand before "token" or "key" in the name of something that opens nothing.
	otherKinds = "page next continuation pagination sync max min num eos bos pad unk stop cancellation " +
		"public pub publishable cache idempotency partition sort primary foreign object row recv"
	// switches start the name of what turns a credential on or off, as in --no-password.
	switches = "no with without ask show hide use skip has is need needs require enable disable allow prompt"
	// queryNames hold a key in the query of a URL, and mean something else elsewhere.
	queryNames = "appid app_id code sid session ticket"
	// schemes stand before the credential in an Authorization header.
	schemes = "bearer basic token bot apikey api-key key oauth ssws negotiate ntlm digest jwt"
)

// named grades a name.
func named(name string) suspicion {
	name = strings.TrimLeft(name, "-")
	for name != "" && (isDigit(name[len(name)-1]) || name[len(name)-1] == '_') { // As in TOKEN_2.
		name = name[:len(name)-1]
	}
	if name == "" || name == "PWD" || name == "OLDPWD" { // The shell's own.
		return never
	}
	last, previous := name[len(name)-1]|0x20, name[max(len(name)-2, 0)]|0x20
	for _, row := range nameEndings {
		if n := len(row.ending); row.ending[n-1] != last || row.ending[n-2] != previous || !hasEnding(name, row.ending) {
			continue
		}
		lead := strings.TrimRight(name[:max(len(name)-len(row.ending), 0)], "-_")
		if lead == "" {
			return row.level
		}
		switch first := lead[:strings.IndexAny(lead+"-", "-_")]; {
		case (row.ending == "token" || row.ending == "key") && among(otherKinds, lastWord(lead)):
			return never
		case among(switches, first):
			return ifRandom
		case row.ending == "key" && (strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "-Key")):
			return ifGenerated
		}
		return row.level
	}
	for _, row := range innerWords {
		if len(name) > len(row.word) && strings.Contains(name, row.word) && !strings.HasSuffix(name, "_ID") {
			return row.level
		}
	}
	return never
}

// hasEnding reports whether a name ends so, in any case. An ending that starts with an underscore is
// a word of its own, as in pass, DB_PASS and dbPass.
func hasEnding(name, ending string) bool {
	ending, isOwnWord := strings.CutPrefix(ending, "_")
	start := len(name) - len(ending)
	if start < 0 {
		return false
	}
	for i := range len(ending) {
		if have, want := name[start+i], ending[i]; want == '_' && isAlnum(have) || want != '_' && have|0x20 != want {
			return false
		}
	}
	return !isOwnWord || startsWord(name, start)
}

func startsWord(name string, i int) bool {
	return i == 0 || !isAlnum(name[i-1]) || isUpper(name[i]) && !isUpper(name[i-1])
}

func lastWord(name string) string {
	i := max(len(name)-1, 0)
	for !startsWord(name, i) {
		i--
	}
	return name[i:]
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
// plain word: --token can take a token's kind, and --secret often takes a secret's name.
func flag(word string) suspicion {
	if len(word) < 4 || word[0] != '-' {
		return never
	}
	switch level := named(word); {
	case word[1] != '-' && level < ifNotWord:
		return never
	case word == "--secret":
		return ifGenerated
	case level == always:
		return always
	default:
		return min(level, ifNotWord)
	}
}

// among reports whether a list of words holds one, in any case.
func among(list, word string) bool {
	for word != "" && list != "" {
		var listed string
		if listed, list, _ = strings.Cut(list, " "); len(listed) == len(word) && strings.EqualFold(listed, word) {
			return true
		}
	}
	return false
}

// listed is [among] for flags, whose case matters.
func listed(list, word string) bool {
	return among(list, word) && slices.Contains(strings.Fields(list), word)
}
