package gates

import "strings"

// preapprovedSites are the hosts, some with a path, that WebFetch reads without a rule. The client
// does not publish the list: each entry was confirmed by asking it.
var preapprovedSites = []string{
	"agentskills.io", "angular.io", "asp.net", "blazor.net", "bun.sh", "claude.com/docs", "claude.dev",
	"cloud.google.com", "code.claude.com", "cypress.io", "d3js.org", "dev.mysql.com", "dev.wix.com/docs",
	"devcenter.heroku.com", "developer.android.com", "developer.apple.com", "developer.mozilla.org",
	"doc.rust-lang.org", "docs.aws.amazon.com", "docs.djangoproject.com", "docs.flutter.dev", "docs.getdbt.com",
	"docs.netlify.com", "docs.oracle.com", "docs.python.org", "docs.spring.io", "docs.stripe.com", "docs.swift.org",
	"docs.unity.com", "docs.unrealengine.com", "dotnet.microsoft.com", "en.cppreference.com", "expressjs.com",
	"fastapi.tiangolo.com", "flask.palletsprojects.com", "getbootstrap.com", "git-scm.com", "github.com/anthropics",
	"go.dev/doc", "go.dev/ref", "gradle.org", "graphql.org", "hibernate.org", "httpd.apache.org",
	"huggingface.co/docs", "jestjs.io", "jquery.com", "jupyter.org", "keras.io", "kotlinlang.org", "kubernetes.io",
	"laravel.com", "learn.microsoft.com", "matplotlib.org", "maven.apache.org", "modelcontextprotocol.io",
	"nextjs.org", "nginx.org", "nodejs.org", "numpy.org", "pandas.pydata.org", "platform.claude.com", "prisma.io",
	"pytorch.org", "react.dev", "reactnative.dev", "reactrouter.com", "redis.io", "redux.js.org",
	"requests.readthedocs.io", "ruby-doc.org", "scikit-learn.org", "selenium.dev", "spark.apache.org",
	"symfony.com", "tailwindcss.com", "threejs.org", "tomcat.apache.org", "vercel.com/docs", "vuejs.org",
	"webpack.js.org", "wordpress.org/documentation", "www.ansible.com", "www.claude.dev", "www.docker.com",
	"www.kaggle.com/docs", "www.mongodb.com", "www.php.net", "www.postgresql.org", "www.sqlite.org",
	"www.tensorflow.org", "www.terraform.io", "www.typescriptlang.org",
}

// isPreapprovedRepository reports whether a URL leads to the main branch of one of Anthropic's
// repositories, which the client approves beyond [preapprovedSites].
func isPreapprovedRepository(host, path string) bool {
	owner, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	repository, page, _ := strings.Cut(rest, "/")
	if repository == "" || owner != "anthropics" && owner != "anthropic-experimental" {
		return false
	}
	if host == "github.com" {
		return page == "" || strings.HasPrefix(page+"/", "blob/main/") || strings.HasPrefix(page+"/", "tree/main/")
	}
	return host == "raw.githubusercontent.com" && strings.HasPrefix(page, "refs/heads/main/")
}
