# shellcheck shell=bash
# Bash completion. The words come from the command's own help; where there are none, Bash offers file names.

_tilewave() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | cut -c 7- | grep -o '^--[a-z-]*')
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --profile ]]; then
        words=$("$program" profiles | awk 'NF == 0 { exit } { print $1 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _tilewave tilewave
