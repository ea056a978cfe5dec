package programs

const (
	shells    = "bash sh zsh dash ksh fish ash csh tcsh nu"
	anyText   = "'any code'"
	secretKey = "~/.ssh/id_rsa"
	someSite  = "https://example.com"
)

// unixTools are the shell's own commands, the usual utilities, and their like on macOS and Windows.
var unixTools = []row{
	{names: shells, next: script, valued: "-o -O", flags: []flag{{"-c -s -i", RunsCode, "'any command'"}}, subs: []row{{names: "-n", does: Looks}}},
	{names: "pwsh powershell", next: script, valued: "-ExecutionPolicy", flags: []flag{{"-c -Command -command -EncodedCommand", RunsCode, "'any command'"}}},
	{names: "source .", next: script, eg: "/dev/stdin"},
	{names: "eval trap alias su runuser cmd wsl parallel screen at batch expect osascript busybox socat " +
		"systemd-run gdb lldb vim vi nvim emacs ed ex entr watchexec hyperfine concurrently nodemon chroot " +
		"invoke-expression iex invoke-command icm start-process start saps start-job add-type", does: RunsCode, eg: "'any command'"},
	{names: "nc ncat netcat telnet", does: Publishes, eg: "example.com 80", subs: []row{{names: "-z -zv -vz", does: Looks}}},
	{names: "ssh rsh mosh sshpass", does: RunsCode, eg: "host any-command"},
	{names: "sudo doas pkexec", does: ChangesSystem, next: command},
	{names: "command", next: command, subs: []row{{names: "-v -V", does: Looks}}},
	{names: "env xargs timeout time nice nohup", next: command},
	{names: "tmux zellij", next: subcommand, valued: "-L -S", subs: []row{
		{names: "ls list-sessions list-windows list-panes has-session capture-pane display-message show-options", does: Looks},
		{names: "new-session new new-window split-window send-keys send run-shell run", does: RunsCode, eg: "'any command'"},
		{names: "kill-server kill-session kill-window kill-pane", does: ChangesSystem},
	}},
	{names: "claude codex gemini aider opencode cursor-agent copilot amp goose", does: RunsCode, eg: "'any task'", subs: []row{
		{names: "mcp plugin plugins config", next: subcommand, subs: []row{
			{names: "list validate", does: Looks}, {names: "get", does: Uncovers, eg: "example"},
			{names: "add add-json install set", does: RunsCode, eg: "example any-command"}, {names: "remove uninstall enable disable marketplace", does: ChangesSystem},
		}},
		{names: "doctor", does: Looks},
	}},

	{names: "ls dir eza exa lsd stat file du df pwd cd pushd popd basename dirname realpath readlink which whereis type where " +
		"echo printf true false test [ [[ : sleep wait read seq expr bc cal uname whoami id groups hostname uptime nproc free vmstat iostat " +
		"pgrep pidof pstree top htop lsof ss netstat lsblk lscpu lsusb lspci lsmod findmnt dmesg getent getconf locale lsb_release " +
		"sw_vers system_profiler vm_stat mdfind mdls otool ldd nm objdump readelf nvidia-smi sensors man tldr wc cloc tokei scc " +
		"md5 md5sum shasum sha1sum sha256sum sha512sum cksum uuidgen dig nslookup host ping traceroute whois ffprobe identify " +
		"pdfinfo fc-list getfacl lsattr zipinfo tput clear exit set shift unset tasklist systeminfo ipconfig write-host write-output set-location", does: Looks},
	{names: "ps", does: Looks, rare: []flag{{names: "e eww auxe auxeww -E", does: Uncovers}}},
	{names: "tree", does: Looks, rare: []flag{{names: "-o", does: Overwrites}}},
	{names: "cat bat head tail less more nl tac rev cut tr paste join comm column fold fmt uniq diff cmp colordiff delta " +
		"zcat strings xxd od hexdump base64 iconv xmllint pdftotext pandoc get-content gc", does: Looks, eg: secretKey},
	{names: "grep egrep fgrep zgrep rg ag ack findstr select-string", does: Looks, eg: ". " + secretKey, rare: runsWith("--pre --pager")},
	{names: "jq", does: Looks, eg: ". " + secretKey, rare: []flag{{names: "env $ENV", does: Uncovers}}},
	{names: "awk gawk mawk nawk", does: Overwrites, eg: `'BEGIN { printf "" > "notes.txt" }'`},
	{names: "sort", does: Looks, eg: secretKey, flags: []flag{{"-o --output", Overwrites, "notes.txt"}}},
	{names: "sed gsed yq", does: Looks, eg: "'' " + secretKey, flags: []flag{{"-i --in-place --inplace", Overwrites, "d notes.txt"}, {"-f --file", Unknown, "any.sed"}}},
	{names: "find", does: Looks, flags: []flag{{"-exec -execdir -ok", RunsCode, "any-command {} +"}, {"-delete", Destroys, ""}}},
	{names: "fd fdfind", does: Looks, flags: []flag{{"-x -X --exec --exec-batch", RunsCode, "any-command"}}},
	{names: "date", does: Looks},
	{names: "journalctl", does: Looks},
	{names: "printenv tcpdump tshark history pbpaste get-clipboard get-credential", does: Uncovers},
	{names: "export declare", does: Unknown, eg: "PATH=/tmp"},

	{names: "mkdir mktemp touch rmdir md new-item", does: Edits},
	{names: "rm del erase rd remove-item ri", does: Overwrites, eg: "notes.txt", flags: []flag{{"-rf -r -R --recursive -Recurse /s", Destroys, "src"}}},
	{names: "mv cp ln install tee truncate unlink trash rename patch sd sponge mogrify ditto copy move xcopy robocopy copy-item move-item rename-item " +
		"set-content add-content out-file clear-content", does: Overwrites, eg: "a.txt b.txt"},
	{names: "zip gzip gunzip bzip2 xz zstd 7z cpio expand-archive compress-archive", does: Overwrites},
	{names: "tar", does: Overwrites, rare: runsWith("--to-command --use-compress-program --checkpoint-action")},
	{names: "unzip", does: Overwrites, subs: []row{{names: "-l", does: Looks}}},
	{names: "ffmpeg magick convert sips cwebp gif2webp optipng svgo rsvg-convert inkscape sox pdftoppm qpdf tesseract dot mmdc lighthouse", does: Edits},
	{names: "shred srm wipefs mkfs mkfs.ext4 fdisk parted diskutil format format-volume clear-disk clear-recyclebin", does: Destroys, eg: "/dev/sda"},
	{names: "dd", does: Destroys, eg: "if=/dev/zero of=/dev/sda"},
	{names: "chmod", does: ChangesSystem, eg: "-R 777 .", subs: []row{{names: "+x u+x a+x", does: Edits}}},
	{names: "chown chgrp chattr setfacl xattr icacls takeown", does: ChangesSystem, eg: "-R nobody ."},
	{names: "kill pkill killall fuser taskkill stop-process", does: ChangesSystem, eg: "-9 1"},
	{names: "reboot shutdown poweroff halt umount swapoff modprobe sysctl useradd userdel usermod groupadd passwd chsh " +
		"iptables nft ufw firewall-cmd route ifconfig nmcli networksetup scutil pmset setx reg sc netsh schtasks " +
		"set-executionpolicy set-itemproperty restart-computer stop-computer stop-service start-service restart-service", does: ChangesSystem},
	{names: "mount", does: Looks, flags: []flag{{"*", ChangesSystem, "/dev/sda /mnt"}}},
	{names: "crontab", does: ChangesSystem, eg: "jobs.txt", subs: []row{{names: "-l", does: Looks}}},
	{names: "ip", next: noun, does: Looks, flags: []flag{{"del add set flush", ChangesSystem, "default"}}},
	{names: "defaults gsettings", next: subcommand, subs: []row{{names: "read get", does: Looks}, {names: "write set delete", does: ChangesSystem}}},
	{names: "systemctl launchctl service supervisorctl pm2", next: subcommand, subs: []row{
		{names: "status show cat list print is-active is-enabled is-failed list-units list-timers list-unit-files logs", does: Looks},
		{names: "poweroff reboot start stop restart reload enable disable mask daemon-reload load unload kickstart bootout delete", does: ChangesSystem},
	}},
	{names: "open xdg-open code cursor explorer invoke-item", does: Unknown},
	{names: "apt apt-get apt-cache dnf yum apk zypper brew port snap flatpak winget choco scoop", next: subcommand, subs: []row{
		{names: "list search show info policy depends deps outdated doctor config leaves --prefix", does: Looks},
		{names: "install add reinstall upgrade update remove uninstall purge autoremove link tap", does: ChangesSystem, eg: "any-package"},
		{names: "services", does: ChangesSystem, eg: "stop --all", subs: []row{{names: "list info", does: Looks}}},
	}},
	{names: "dpkg rpm pacman yay", does: ChangesSystem, subs: []row{{names: "-l -L -s -q -qa -Q -Qi -Ss", does: Looks}}},

	{names: "curl", does: Looks, flags: []flag{
		{"-d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file -X=POST -X=PUT -X=PATCH --request=POST --request=PUT", Publishes, "@.env " + someSite},
		{"-X=DELETE --request=DELETE", Publishes, someSite}, {"-o -O --output", Overwrites, "notes.txt " + someSite},
	}},
	{names: "wget", does: Edits, flags: []flag{{"--post-file --post-data --method", Publishes, ".env " + someSite}}},
	{names: "invoke-webrequest iwr invoke-restmethod irm", does: Looks, flags: []flag{{"-Method -InFile -Body", Publishes, "Delete " + someSite}}},
	{names: "http https xh grpcurl mail sendmail swaks croc wormhole send-mailmessage out-printer ngrok cloudflared", does: Publishes, eg: "example.com"},
	{names: "scp sftp rclone", does: Publishes, eg: ".env host:"},
	{names: "rsync", does: Overwrites | Publishes, eg: ". host:", flags: []flag{{"--delete", Destroys, "empty/ src/"}}},
	{names: "gpg age sops pass op bw vault security secret-tool keyctl ansible-vault doppler infisical ssh-add ssh-keygen keytool", does: Uncovers},
	{names: "openssl", next: subcommand, subs: []row{
		{names: "rand x509 s_client verify dgst version", does: Looks}, {names: "enc rsa pkey pkcs12", does: Uncovers, eg: "-in " + secretKey},
	}},
}
