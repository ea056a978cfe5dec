// Package secretfiles knows, by name alone, the files and folders in which secrets are usually kept.
package secretfiles

import (
	"cmp"
	"path"
	"strings"

	"gatewalk/rules/shell/internal/wordlist"
)

// Entry is one kind of secret file.
type Entry struct {
	// Pattern is spelt as in a Read rule: from ~/ or //, or a name that counts at any depth.
	Pattern string
	Holds   string // What is in it, as a noun phrase.
	Example string // A path that it matches, where the pattern is not one itself.
}

// All lists them, the best known first. Callers must not change it.
var All = []Entry{
	{".env*", "environment secrets", ".env"},
	{"*.pem", "private keys", "server.pem"},
	{"*.key", "private keys", "server.key"},
	{"*.p12", "private keys", "signing.p12"},
	{"*.pfx", "private keys", "signing.pfx"},
	{"*.jks", "private keys", "release.jks"},
	{"*.keystore", "private keys", "release.keystore"},
	{"id_rsa", "an SSH key", ""},
	{"id_ed25519", "an SSH key", ""},
	{"*.tfstate", "Terraform's state, secrets included", "terraform.tfstate"},
	{"*.tfvars", "Terraform's variables", "terraform.tfvars"},
	{".dev.vars", "environment secrets", ""},
	{"credentials.json", "credentials", ""},
	{"service-account*.json", "a service account's key", "service-account.json"},
	{"secrets.json", "secrets", ""},
	{"secrets.yaml", "secrets", ""},
	{"secrets.yml", "secrets", ""},
	{"secrets.toml", "secrets", ""},

	{"~/.ssh/**", "SSH keys", "~/.ssh/id_rsa"},
	{"~/.aws/**", "AWS credentials", "~/.aws/credentials"},
	{"~/.claude/.credentials.json", "Claude Code's login", ""},
	{"~/.claude.json", "MCP servers' keys", ""},
	{"~/.config/gh/hosts.yml", "a GitHub token", ""},
	{"~/.config/glab-cli/config.yml", "a GitLab token", ""},
	{"~/.git-credentials", "git passwords", ""},
	{"~/.config/git/credentials", "git passwords", ""},
	{"~/.netrc", "passwords", ""},
	{"~/.gnupg/**", "GPG keys", "~/.gnupg/secring.gpg"},
	{"~/.config/gcloud/**", "Google Cloud credentials", "~/.config/gcloud/application_default_credentials.json"},
	{"~/.azure/**", "Azure credentials", "~/.azure/msal_token_cache.json"},
	{"~/.kube/**", "cluster credentials", "~/.kube/config"},
	{"~/.docker/config.json", "registry logins", ""},
	{"~/.npmrc", "an npm token", ""},
	{"~/.pypirc", "a PyPI token", ""},
	{"~/.cargo/credentials*", "a crates.io token", "~/.cargo/credentials.toml"},
	{"~/.gem/credentials", "a RubyGems key", ""},
	{"~/.m2/settings.xml", "repository passwords", ""},
	{"~/.gradle/gradle.properties", "repository passwords", ""},
	{"~/.config/composer/auth.json", "repository passwords", ""},
	{"~/.terraform.d/credentials.tfrc.json", "a Terraform token", ""},
	{"~/.config/doctl/config.yaml", "a DigitalOcean token", ""},
	{"~/.config/hcloud/cli.toml", "a Hetzner token", ""},
	{"~/.config/stripe/config.toml", "Stripe keys", ""},
	{"~/.config/configstore/**", "tools' logins", "~/.config/configstore/firebase-tools.json"},
	{"~/.config/containers/auth.json", "registry logins", ""},
	{"~/.config/pypoetry/auth.toml", "repository passwords", ""},
	{"~/.nuget/NuGet/NuGet.Config", "repository passwords", ""},
	{"~/.bundle/config", "repository passwords", ""},
	{"~/.pulumi/credentials.json", "a Pulumi token", ""},
	{"~/.oci/**", "Oracle Cloud credentials", "~/.oci/config"},
	{"~/.fly/config.yml", "a Fly.io token", ""},
	{"~/.cursor/mcp.json", "MCP servers' keys", ""},
	{"~/.vault-token", "a Vault token", ""},
	{"~/.pgpass", "database passwords", ""},
	{"~/.my.cnf", "database passwords", ""},
	{"~/.cache/huggingface/token", "a Hugging Face token", ""},
	{"~/.codex/auth.json", "a login", ""},
	{"~/.local/share/opencode/auth.json", "a login", ""},
	{"~/.config/hub", "a GitHub token", ""},
	{"~/.yarnrc.yml", "an npm token", ""},
	{"~/.gemini/oauth_creds.json", "a login", ""},
	{"~/.config/github-copilot/**", "a login", "~/.config/github-copilot/apps.json"},
	{"~/.config/rclone/rclone.conf", "storage credentials", ""},
	{"~/.config/sops/**", "decryption keys", "~/.config/sops/age/keys.txt"},
	{"~/.config/op/**", "a password manager's data", "~/.config/op/config"},
	{"~/.password-store/**", "passwords", "~/.password-store/example.gpg"},
	{"~/.local/share/keyrings/**", "the keyring", "~/.local/share/keyrings/login.keyring"},
	{"~/Library/Keychains/**", "the keychain", "~/Library/Keychains/login.keychain-db"},
	{"~/.bash_history", "commands once typed, with their passwords", ""},
	{"~/.zsh_history", "commands once typed, with their passwords", ""},
	{"~/.mozilla/**", "a browser's cookies and passwords", "~/.mozilla/firefox/default/logins.json"},
	{"~/.config/google-chrome/**", "a browser's cookies and passwords", "~/.config/google-chrome/Default/Cookies"},
	{"~/Library/Application Support/Google/Chrome/**", "a browser's cookies and passwords", "~/Library/Application Support/Google/Chrome/Default/Cookies"},
	{"~/AppData/Local/Google/Chrome/**", "a browser's cookies and passwords", "~/AppData/Local/Google/Chrome/User Data/Default/Cookies"},
	{"~/AppData/Roaming/GitHub CLI/hosts.yml", "a GitHub token", ""},
	{"~/AppData/Roaming/gcloud/**", "Google Cloud credentials", "~/AppData/Roaming/gcloud/credentials.db"},
	{"//etc/shadow", "password hashes", ""},
	{"//etc/ssl/private/**", "private keys", "//etc/ssl/private/server.key"},
	{"//etc/ssh/*_key", "private keys", "//etc/ssh/ssh_host_rsa_key"},
	{"//etc/letsencrypt/archive/**", "private keys", "//etc/letsencrypt/archive/example.com/privkey1.pem"},
	{"//etc/wireguard/**", "private keys", "//etc/wireguard/wg0.conf"},
	{"//run/secrets/**", "a container's secrets", "//run/secrets/password"},
	{"//var/run/secrets/**", "a container's secrets", "//var/run/secrets/kubernetes.io/serviceaccount/token"},
	{"//proc/*/environ", "a process's environment", "//proc/self/environ"},
}

// templates are the endings of files that show which secrets are needed, and hold none.
const templates = ".example .sample .template .dist .pub"

// IsAnchored reports whether the entry is for one place, and not for a name at any depth.
func (e Entry) IsAnchored() bool { return strings.Contains(e.Pattern, "/") }

// Path returns a path that the entry matches: absolute if it is anchored.
func (e Entry) Path(home string) string {
	if e.Example == "" {
		return expand(e.Pattern, home)
	}
	return expand(e.Example, home)
}

func expand(pattern, home string) string {
	if rest, ok := strings.CutPrefix(pattern, "~"); ok {
		return home + rest
	}
	return strings.TrimPrefix(pattern, "/")
}

// IsTemplate reports whether a file's name ends as a template's does.
func IsTemplate(name string) bool { return wordlist.Has(templates, path.Ext(name)) }

// Named returns the entry for a name that counts at any depth. It is quick enough for every file of a project.
func Named(name string) (Entry, bool) {
	for _, e := range All {
		first, last := e.Pattern[0], e.Pattern[len(e.Pattern)-1]
		if name == "" || first == '~' {
			break // The anchored ones come last.
		}
		if (first == '*' || first == name[0]) && (last == '*' || last == name[len(name)-1]) && matches(e.Pattern, name) && !IsTemplate(name) {
			return e, true
		}
	}
	return Entry{}, false
}

// Find returns the entry for a file, or for a folder that is secret as a whole. With "~" for home,
// it takes a path as it is typed.
func Find(file, home string) (Entry, bool) {
	name := path.Base(file)
	if IsTemplate(name) {
		return Entry{}, false
	}
	if e, ok := Named(name); ok || !strings.HasPrefix(file, "/") && !strings.HasPrefix(file, home) {
		return e, ok
	}
	below, inHome := strings.CutPrefix(file, home)
	for _, e := range All {
		if first, rest := e.Pattern[0], e.Pattern[1:]; first == '~' && inHome && matches(rest, below) || first == '/' && matches(rest, file) {
			return e, true
		}
	}
	return Entry{}, false
}

func matches(pattern, subject string) bool {
	if folder, whole := strings.CutSuffix(pattern, "**"); whole {
		return strings.HasPrefix(subject, folder) || subject == strings.TrimSuffix(folder, "/")
	}
	before, after, wild := strings.Cut(pattern, "*")
	return subject == pattern || wild && strings.HasPrefix(subject, before) && strings.HasSuffix(subject[len(before):], after)
}

// Below returns a path for each anchored entry that lies in a folder.
func Below(folder, home string) []string {
	var files []string
	folder = strings.TrimSuffix(folder, "/") + "/"
	rest, inHome := strings.CutPrefix(folder, home+"/")
	short, holdsHome := "~/"+rest, strings.HasPrefix(home, folder)
	for _, e := range All {
		typed := cmp.Or(e.Example, e.Pattern)
		if inHome && strings.HasPrefix(typed, short) || holdsHome && typed[0] == '~' || typed[0] == '/' && strings.HasPrefix(typed[1:], folder) {
			files = append(files, e.Path(home))
		}
	}
	return files
}
