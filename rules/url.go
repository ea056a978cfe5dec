package rules

import (
	"net/url"
	"path"
	"strings"

	"gatewalk/rules/pattern"
)

// Host returns the host of a URL as WebFetch rules see it. A bare host name counts as its own URL.
func Host(address string) string {
	host, _ := SplitURL(address)
	return pattern.PlainHost(host)
}

// SplitURL returns the host, in lower case, and the path of a URL.
func SplitURL(address string) (host, folder string) {
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	// Only the host and the path matter, and a stray % after them must not hide them.
	address = strings.NewReplacer("%2e", ".", "%2E", ".", "%", "%25").Replace(address)
	parsed, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	host = parsed.Hostname()
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return strings.ToLower(host), path.Join("/", parsed.Path)
}
