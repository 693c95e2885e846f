# SPDX-License-Identifier: GPL-2.0
# Completion for foreread(1).  Verbs and options come from --help, so they cannot go stale.

_foreread() {
	local word=${COMP_WORDS[COMP_CWORD]} choices i
	for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[1]} =~ ^(record|try)$ && ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done
	if ((COMP_CWORD == 1)); then
		choices="--help --version $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
	elif [[ $word == -* ]]; then
		choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null |
			sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
	elif [[ ${COMP_WORDS[1]} == unload || $3 == --name ]]; then
		choices=$(cut -d' ' -f1 /sys/kernel/foreread/models 2>/dev/null)
	elif [[ $3 == --preset ]]; then
		choices='default paper'
	fi
	mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _foreread foreread
