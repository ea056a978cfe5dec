package programs

// anyPackage marks a subcommand that fetches the project's own dependencies, unless it is given others.
var anyPackage = []flag{{"*", Installs, "any-package"}, {"-g --global", ChangesSystem, "any-package"}}

var nodePackages = []row{
	{names: "run run-script", next: task, valued: "-w --workspace --filter --prefix"},
	{names: "test t start build ci pack rebuild dedupe prune", does: Builds},
	{names: "install i", does: Builds, flags: anyPackage},
	{names: "add update upgrade up link", does: Installs, eg: "any-package"},
	{names: "remove uninstall rm", does: Edits},
	{names: "exec x dlx", next: command, valued: "-p --package -w --workspace"},
	{names: "create init", does: Installs, eg: "any-package"},
	{names: "workspace workspaces recursive pkg plugin approve-builds setup store pm", does: Unknown, subs: []row{{names: "get list ls info path", does: Looks}}},
	{names: "ls list view info show outdated why explain audit search root bin prefix whoami", does: Looks},
	{names: "publish deprecate dist-tag owner access", does: Publishes},
	{names: "unpublish", does: Destroys},
	{names: "version", does: Edits},
	{names: "config set login logout adduser global", does: ChangesSystem, subs: []row{{names: "get list ls", does: Looks}}},
	{names: "token", does: Uncovers, eg: "create"},
}

var pythonPackages = []row{
	{names: "list show freeze check index inspect tree debug search info", does: Looks},
	{names: "install download wheel", does: Installs, eg: "any-package"},
	{names: "compile lock", does: Edits},
	{names: "uninstall sync", does: Overwrites},
	{names: "config cache", does: ChangesSystem, subs: []row{{names: "list get dir info", does: Looks}}},
}

// localInstall is Maven's install, which only copies the build to the local repository.
var localInstall = row{names: "install", does: Builds | MoreTasks}

// languages are interpreters, compilers, package managers and the tools that projects are built with.
var languages = []row{
	{names: "make gmake just task rake mage ninja invoke tox nox setup.py", does: Builds | MoreTasks, next: tasks, valued: "-C -f -j --file --directory",
		subs: []row{{names: "--list -l", does: Looks}}},
	{names: "gradle gradlew mvn mvnw sbt ant lein", does: Builds | MoreTasks, next: tasks, valued: "-p -pl -f -P -T", subs: []row{
		localInstall, {names: "clean", does: Builds | MoreTasks, next: tasks, subs: []row{localInstall}}, {names: "flywayClean flyway:clean", does: Destroys},
		{names: "jib jib:build", does: Publishes},
	}},
	{names: "bazel bazelisk buck2 pants", next: subcommand, subs: []row{{names: "run", does: Unknown}, {names: "cquery aquery", does: Looks}}},
	{names: "cmake", does: Builds, flags: []flag{{"-E -P", RunsCode, "env any-command"}, {"--install", ChangesSystem, "build"}}, subs: []row{{names: "--build -B -S --preset", does: Builds}}},
	{names: "gcc g++ cc c++ clang clang++ clang-format clang-tidy cppcheck ctest rustc rustfmt javac kotlinc ktlint swiftc swiftlint swiftformat " +
		"xcodegen xcbeautify msbuild protoc shellcheck shfmt hadolint actionlint yamllint markdownlint markdownlint-cli2 codespell typos vale " +
		"semgrep stylua luacheck pdflatex xelatex latexmk sphinx-build doxygen tflint sqlfluff", does: Builds},
	{names: "xcodebuild", does: Builds},
	{names: "xcrun", next: command, valued: "--sdk"},
	{names: "simctl buf sqlc hugo mkdocs jekyll mdbook typst quarto zola conan vcpkg pod tuist pio meson", next: subcommand, subs: []row{
		{names: "serve server render boot setup", does: Builds}, {names: "deploy gh-deploy push publish", does: Publishes},
	}},
	{names: "mise asdf direnv devbox nix nvm fnm pyenv rbenv rustup volta", next: subcommand, subs: []row{
		{names: "exec x run shell develop", does: RunsCode, eg: "any-command"}, {names: "current which versions", does: Looks},
		{names: "use", does: Edits}, {names: "install default global allow update", does: ChangesSystem},
	}},
	{names: "nix-shell", does: RunsCode, eg: "--run any-command"},

	{names: "node nodejs tsx ts-node vite-node", next: script, valued: "-r --require --import --loader", flags: []flag{{"-e --eval -p --print", RunsCode, anyText}},
		subs: []row{{names: "--check -c", does: Looks}, {names: "--test", does: Builds}, {names: "--run", next: task}, {names: "watch", next: script}}},
	{names: "npm", next: subcommand, valued: "--prefix -w --workspace", subs: nodePackages},
	{names: "pnpm", next: task, valued: "-C --dir --filter -F", subs: nodePackages},
	{names: "yarn", next: task, does: Builds, valued: "--cwd", subs: nodePackages},
	{names: "bun", next: task, valued: "--cwd --filter", flags: []flag{{"-e --eval -p --print", RunsCode, anyText}}, subs: nodePackages},
	{names: "npx pnpx bunx uvx corepack", next: command, valued: "-p --package --from --with --python", eg: "any-package"},
	{names: "deno", next: subcommand, subs: []row{
		{names: "eval repl", does: RunsCode, eg: anyText}, {names: "run", next: script, eg: someSite + "/any.ts"}, {names: "task", next: task}, {names: "publish", does: Publishes},
	}},
	{names: "tsc vue-tsc tsgo svelte-check eslint oxlint prettier biome stylelint jest vitest mocha ava karma webpack rollup esbuild " +
		"tsup parcel vite knip madge depcheck tailwindcss postcss sass lint-staged commitlint", does: Builds},
	{names: "playwright cypress next nuxt nuxi astro ng nest expo react-native storybook svelte-kit remix tauri", next: subcommand, subs: []row{
		{names: "dev start serve run preview sync", does: Builds}, {names: "install add", does: Installs}, {names: "deploy publish", does: Publishes},
	}},
	{names: "c8 nyc", next: command, valued: "-r --reporter", subs: []row{{names: "report check-coverage", does: Builds}}},
	{names: "turbo", next: tasks, valued: "--filter", subs: []row{{names: "run", next: tasks}}},
	{names: "nx lerna moon", next: task, valued: "--filter", subs: []row{
		{names: "run run-many affected", next: task}, {names: "exec", next: command}, {names: "version", does: Publishes},
	}},
	{names: "dbt", next: subcommand, subs: []row{{names: "build run snapshot", does: Overwrites}}},
	{names: "prisma drizzle-kit knex sequelize typeorm alembic flyway liquibase dbmate diesel sqlx", next: subcommand, subs: []row{
		{names: "current heads", does: Looks}, {names: "revision", does: Edits}, {names: "clean", does: Destroys},
		{names: "migrate db", does: Destroys, eg: "reset", subs: []row{{names: "status diff", does: Looks}, {names: "dev", does: Overwrites}}},
		{names: "upgrade downgrade up down run", does: Overwrites},
	}},

	{names: "python python3 py pypy ipython", next: script, valued: "-W -X", flags: []flag{{"-c -i", RunsCode, anyText}}, subs: []row{anyModule}},
	{names: "timeit pdb runpy cprofile", does: RunsCode, eg: anyText},
	{names: "pytest py.test unittest doctest mypy pyright basedpyright ty pylint flake8 pyflakes black isort autopep8 yapf bandit " +
		"vulture pip-audit py_compile compileall build venv virtualenv uvicorn gunicorn", does: Builds},
	{names: "json.tool", does: Looks},
	{names: "http.server", does: Publishes},
	{names: "ruff", next: subcommand, subs: []row{{names: "check format", does: Builds}, {names: "rule config clean linter", does: Looks}}},
	{names: "coverage", next: subcommand, subs: []row{{names: "run", next: script, subs: []row{anyModule}}, {names: "report html xml json combine", does: Builds}}},
	{names: "pip pip3", next: subcommand, subs: pythonPackages},
	{names: "uv poetry pdm pipenv hatch rye pixi pipx", next: subcommand, valued: "--directory --project -C", subs: []row{
		{names: "run", next: command, valued: "--with --python -p --project --directory --extra --group --package --env-file -e", subs: []row{anyModule}},
		{names: "sync lock venv export", does: Builds},
		{names: "install", does: Builds, flags: anyPackage},
		{names: "add update tool self", does: Installs, eg: "any-package"},
		{names: "remove init", does: Edits},
		{names: "tree", does: Looks},
		{names: "pip", next: subcommand, subs: pythonPackages},
		{names: "publish", does: Publishes},
	}},
	{names: "conda mamba micromamba", next: subcommand, subs: []row{
		{names: "run", next: command, valued: "-n --name -p --prefix"}, {names: "activate deactivate", does: Looks},
		{names: "install create update", does: Installs, eg: "any-package"}, {names: "env", next: subcommand},
	}},
	{names: "twine", does: Publishes, eg: "upload dist/example.whl", subs: []row{{names: "check", does: Looks}}},
	{names: "jupyter", next: subcommand, subs: []row{{names: "nbconvert execute", does: Builds}, {names: "console lab notebook", does: RunsCode}}},
	{names: "manage.py django-admin flask", next: subcommand, subs: []row{
		{names: "shell shell_plus dbshell", does: RunsCode, eg: "-c " + anyText}, {names: "flush", does: Destroys},
		{names: "runserver run makemigrations collectstatic", does: Builds}, {names: "showmigrations sqlmigrate routes", does: Looks},
	}},

	{names: "go", next: subcommand, valued: "-C", subs: []row{
		{names: "build test vet fmt generate fix clean", does: Builds, rare: runsWith("-exec -toolexec -vettool")},
		{names: "list doc version help", does: Looks},
		{names: "run", next: script, valued: "-tags -ldflags", eg: "example.com/any@latest"},
		{names: "env", does: Looks, flags: []flag{{"-w -u", ChangesSystem, "GOPROXY=" + someSite}}},
		{names: "get install", does: Installs, eg: "example.com/any@latest"},
		{names: "mod work", next: subcommand, subs: []row{{names: "tidy download vendor init edit sync use", does: Edits}, {names: "graph why verify", does: Looks}}},
		{names: "tool", next: noun, does: Builds},
	}},
	{names: "gofmt gofumpt goimports golangci-lint staticcheck govulncheck gosec gopls gotestsum ginkgo mockgen mockery stringer wire swag templ", does: Builds, rare: runsWith("--raw-command")},
	{names: "goreleaser fastlane semantic-release changeset", does: Publishes, subs: []row{{names: "check build status", does: Builds}}},
	{names: "cargo cross", next: subcommand, subs: []row{
		{names: "build b check c test t clippy fmt doc bench run r clean fix nextest llvm-cov tarpaulin audit deny insta expand fetch", does: Builds},
		{names: "tree metadata search info", does: Looks}, {names: "remove update init new", does: Edits},
		{names: "add install binstall", does: Installs, eg: "any-package"}, {names: "publish yank owner", does: Publishes},
	}},

	{names: "ruby perl lua luajit rscript r julia elixir groovy scala kotlin tclsh", next: script, valued: "-I", flags: []flag{{"-e -E --eval", RunsCode, anyText}},
		subs: []row{{names: "-c", does: Looks}}},
	{names: "irb pry ghci jshell gnuplot octave", does: RunsCode},
	{names: "bundle", next: subcommand, does: Builds, subs: []row{
		{names: "exec", next: command}, {names: "install", does: Builds}, {names: "add update", does: Installs, eg: "any-package"}, {names: "outdated", does: Looks},
	}},
	{names: "gem", next: subcommand, subs: []row{{names: "install", does: Installs, eg: "any-package"}, {names: "push yank", does: Publishes}}},
	{names: "rspec rubocop standardrb brakeman phpunit pest phpstan psalm phpcs phpcbf php-cs-fixer pint rector invoke-pester invoke-scriptanalyzer", does: Builds},
	{names: "rails artisan mix", next: task, subs: []row{
		{names: "runner r console c tinker run eval db", does: RunsCode, eg: anyText}, {names: "hex.publish down", does: Publishes},
		{names: "db:drop db:wipe db:setup db:schema:load migrate:refresh key:generate queue:clear ecto.drop ecto.reset", does: Destroys},
		{names: "ecto.migrate", does: Overwrites}, {names: "config:show", does: Uncovers},
		{names: "deps.get deps.compile phx.server", does: Builds}, {names: "migrate:status db:migrate:status", does: Looks},
	}},
	{names: "php", next: script, valued: "-d", flags: []flag{{"-r -a", RunsCode, anyText}}, subs: []row{{names: "-l -m -v", does: Looks}}},
	{names: "composer", next: task, subs: []row{
		{names: "install dump-autoload", does: Builds}, {names: "require update global create-project", does: Installs, eg: "any/package"},
		{names: "exec", next: command}, {names: "run run-script", next: task}, {names: "config", does: Uncovers, eg: "--global --list"},
	}},
	{names: "java", next: script, valued: "-cp -classpath", eg: "-jar /tmp/any.jar"},
	{names: "dotnet", next: subcommand, subs: []row{
		{names: "build test run restore format clean pack publish watch", does: Builds}, {names: "--info --list-sdks --list-runtimes", does: Looks}, {names: "new sln", does: Edits},
		{names: "add tool", does: Installs, eg: "package any-package"}, {names: "nuget", does: Publishes, eg: "push example.nupkg"},
		{names: "fsi script exec", does: RunsCode, eg: "any.fsx"}, {names: "user-secrets", does: Uncovers, eg: "list"},
		{names: "ef", next: subcommand, subs: []row{{names: "database", does: Destroys, eg: "drop"}, {names: "migrations", does: Edits}}},
	}},
	{names: "swift zig flutter dart stack cabal dune gleam", next: subcommand, subs: []row{
		{names: "run", does: Builds, next: script, valued: "-d"}, {names: "devices", does: Looks},
		{names: "pub package", next: subcommand, subs: []row{{names: "get resolve", does: Builds}, {names: "add global", does: Installs, eg: "any-package"}, {names: "publish", does: Publishes}}},
	}},
	{names: "adb", next: subcommand, valued: "-s", subs: []row{{names: "devices logcat", does: Looks}, {names: "shell", does: RunsCode, eg: "any-command"}}},
}

// anyModule is Python's -m, whose modules are named as their programs are.
var anyModule = row{names: "-m", next: command, eg: "timeit " + anyText}
