package rules

import "testing"

func TestAHostIsReadAsABrowserReadsIt(t *testing.T) {
	for address, want := range map[string]string{
		"https://ex%61mple.com/": "example.com",
		"https://ＥXAMPLE。com/":   "example.com",
		"http://0x7f.1/":         "127.0.0.1",
		"http://2130706433/":     "127.0.0.1",
		"http://0177.0.0.1:80/":  "127.0.0.1",
		"http://1.example.com/":  "1.example.com",
		"http://my_host.test/%":  "my_host.test",
		"http://[::1]/":          "[::1]",
	} {
		if got := Host(address); got != want {
			t.Errorf("Host(%q) = %q, want %q", address, got, want)
		}
	}
}
