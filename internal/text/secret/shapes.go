package secret

import (
	"strings"

	"gatewalk/rules/pattern"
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
	"tskey-", "glsa_", "sqp_", "squ_", "pul-", "pscale_", "PMAK-", "NRAK-", "nvapi-", "lsv2_", "AGE-SECRET-KEY-",
}

// webhookPrefixes start URLs whose path is the credential.
var webhookPrefixes = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}

const (
	// keyedHosts are the first labels of hosts that have a key in the path.
	keyedHosts = "mcp rpc hook hooks webhook webhooks"
	// keyedFolders come before a key in a path.
	keyedFolders = "hook hooks webhook webhooks token key apikey api-key secret"
)

// token finds a well-known token by its shape alone.
func (s *scanner) token(start int) {
	text := s.text[start:]
	for _, prefix := range tokenPrefixes {
		if !strings.HasPrefix(text, prefix) {
			continue
		}
		dotted := prefix == "eyJ" || strings.HasSuffix(prefix, ".")
		end := len(prefix)
		for end < len(text) && (isWord(text[end]) || dotted && text[end] == '.' && end < longest) {
			end++
		}
		tail := strings.TrimRight(text[len(prefix):end], ".")
		unbroken := !strings.ContainsAny(tail, "_-")
		isMixed := len(tail) >= 16 && (unbroken || isMixedCase(tail)) && strings.ContainsAny(tail, digits)
		isAWS := prefix[0] == 'A' && len(tail) == 16 && tail == strings.ToUpper(tail)
		if isRandom(tail) || isMixed || unbroken && (len(tail) >= 24 || isAWS) {
			s.add(start, start+len(prefix)+len(tail))
		}
		return
	}
}

var (
	// pemBody ends at no word: the rest of a token would not be known for one.
	pemBody = pattern.Regexp(`^[A-Z\d ]{0,40}PRIVATE KEY-----((?:-?[\w+/=\\ \r\n])*)`)
	pemLine = pattern.Regexp(`[^\r\n]*[^\r\n\\ ]`)
)

// privateKey masks the body of a PEM block, line by line.
func (s *scanner) privateKey(i int) {
	if body := pemBody().FindStringSubmatchIndex(s.text[i:]); body != nil {
		for _, line := range pemLine().FindAllStringIndex(s.text[i+body[2]:i+body[3]], -1) {
			s.add(i+body[2]+line[0], i+body[2]+line[1])
		}
	}
}

// address looks at what follows a URL's scheme. Its query is a series of assignments like any other.
func (s *scanner) address(i int) {
	rest := s.text[i:min(i+reach, len(s.text))]
	for _, prefix := range webhookPrefixes {
		if strings.HasPrefix(rest, prefix) {
			s.value(i+len(prefix), ifNotWord)
			return
		}
	}
	if end := strings.IndexAny(rest, " \t\r\n\"'"); end >= 0 {
		rest = rest[:end]
	}
	authority, path, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	// People do not escape the slash in a password. What follows the colon is then no port.
	_, port, _ := strings.Cut(authority, ":")
	if at < 0 && isLiteral(port) && !isDigit(port[0]) && authority[0] != '[' {
		at = strings.IndexByte(rest, '@')
	}
	if at < 0 || strings.HasPrefix(rest[at:], "@sha256:") {
		s.keyInPath(authority, path, i+len(authority)+1)
	} else {
		s.pair(i, i+at, ':')
	}
}

// keyInPath reads the path of a URL, which starts at i. Hosted MCP servers, webhooks and the nodes of
// block chains have the key there.
func (s *scanner) keyInPath(host, path string, i int) {
	if end := strings.IndexAny(path, "?#),`\\:"); end >= 0 {
		path = path[:end]
	}
	label, _, _ := strings.Cut(host, ".")
	keyed := among(keyedHosts, label) || strings.HasSuffix(path, "/mcp") || strings.HasSuffix(path, "/sse")
	folder := ""
	for segment := range strings.SplitSeq(path, "/") {
		isVersion := len(folder) == 2 && folder[0] == 'v' && isDigit(folder[1])
		followsVersion := isVersion && len(segment) >= 32 && !uuid().MatchString(segment)
		if isRandom(segment) && (keyed || among(keyedFolders, folder) || followsVersion) {
			s.add(i, i+len(segment))
		}
		i, folder = i+len(segment)+1, segment
	}
}
