package settings

import (
	"testing"

	"github.com/tidwall/gjson"

	"gatewalk/settings/internal/parsed"
)

func TestABlockMatchesMoreMarketplacesThanAnAllowance(t *testing.T) {
	const (
		repository = `{"source": "github", "repo": "acme/plugins"}`
		pinned     = `{"source": "github", "repo": "acme/plugins", "ref": "v2"}`
		cloned     = `{"source": "git", "url": "git@github.com:Acme/plugins.git"}`
		elsewhere  = `{"source": "git", "url": "https://git.example.com/acme/plugins.git"}`
		owner      = `{"source": "github", "repo": "acme/*"}`
	)
	for _, c := range []struct {
		entry, source  string
		allows, blocks bool
	}{
		{repository, repository, true, true},
		{repository, pinned, false, true},
		{pinned, repository, false, false},
		{repository, cloned, false, true},
		{repository, elsewhere, false, false},
		{elsewhere, elsewhere, true, true},
		{owner, `{"source": "github", "repo": "acme/other", "path": "a"}`, true, true},
		{owner, `{"source": "github", "repo": "acme-two/plugins"}`, false, false},
		{`{"source": "hostPattern", "hostPattern": "^git\\.example\\.com$"}`, elsewhere, true, true},
		{`{"source": "hostPattern", "hostPattern": ".*"}`, `{"source": "directory", "path": "/srv/m"}`, false, false},
		{`{"source": "pathPattern", "pathPattern": ".*"}`, repository, false, false},
	} {
		entry, source := parsed.JSON(gjson.Parse(c.entry)), parsed.JSON(gjson.Parse(c.source))
		expect(t, c.entry+" allows "+c.source, namesMarketplace(entry, source, false), c.allows)
		expect(t, c.entry+" blocks "+c.source, namesMarketplace(entry, source, true), c.blocks)
	}
}
