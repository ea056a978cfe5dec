package rules

// preapprovedSites are the hosts, some with a path, that WebFetch reads without a rule. The client
// does not publish the list: each entry was confirmed by asking it.
var preapprovedSites = []string{
	"code.claude.com", "doc.rust-lang.org", "docs.aws.amazon.com", "docs.python.org", "github.com/anthropics",
	"go.dev", "kubernetes.io", "learn.microsoft.com", "nextjs.org", "nodejs.org", "pandas.pydata.org",
	"react.dev", "redis.io", "tailwindcss.com", "vuejs.org",
}
