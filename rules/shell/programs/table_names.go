package programs

// meanings say what the words in the name of a subcommand, task or script suggest.
var meanings = []flag{
	{names: "exec eval shell ssh console repl sh bash tinker dbshell invoke attach", does: RunsCode},
	{names: "delete destroy drop purge prune wipe nuke rm rb remove erase terminate flush truncate teardown reset fresh rollback rimraf", does: Destroys},
	{names: "deploy redeploy publish unpublish release push upload ship promote rollout merge submit send prod production", does: Publishes},
	{names: "secret secrets secretsmanager token tokens credential credentials password passwords keys decrypt vault " +
		"appsettings kubeconfig get-azstorageaccountkey describe-user-pool-client show-connection-string get-function get-function-configuration list-functions", does: Uncovers},
	{names: "login logout reboot shutdown poweroff kill uninstall provision", does: ChangesSystem},
	{names: "install upgrade", does: Installs},
	{names: "migrate seed restore", does: Overwrites},
	{names: "build compile test tests spec lint check checks typecheck fmt format validate verify vet analyze bench coverage " +
		"generate gen codegen docs clean", does: Builds},
	{names: "list ls get show view describe status info log logs diff search find query inspect version help doctor whoami " +
		"history stats top tail head read filter lookup select where sort measure compare resolve out convertfrom convertto", does: Looks},
}

// emptiesDatabase are names, without their punctuation, whose words are harmless apart.
const emptiesDatabase = "cleandb cleardb dbclean dbclear cleandatabase cleardatabase databaseclean databaseclear"

// changingVerbs end the name of a cloud command that no meaning covers.
const changingVerbs = "create update set put add apply start stop restart enable disable cp mv sync modify import copy scale patch init link open"

// verbsOfAnyProgram are subcommands that mean much the same everywhere. A harmless one is believed
// only where it stands alone as a word.
var verbsOfAnyProgram = []row{
	{names: "list ls show view describe status info log logs diff search inspect version help doctor whoami", does: Looks},
	{names: "build compile test lint check typecheck fmt format validate verify generate", does: Builds},
	{names: "exec eval shell ssh console repl run", does: Unknown},
	{names: "delete destroy drop purge prune wipe rm remove reset", does: Destroys},
	{names: "deploy publish release push upload send", does: Publishes},
	{names: "secret secrets token", does: Uncovers},
}
