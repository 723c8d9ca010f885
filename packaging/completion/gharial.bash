# shellcheck shell=bash
# Completes gharial and gatord in bash. The verbs and flags come from --help, so they are those of the program at hand.

# HELP: its subcommands, one a line.
_gharial_verbs() {
    sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p' <<<"$1"
}

# HELP: each flag and the name of its value, one pair a line.
_gharial_flags() {
    local line flag pattern='^ {1,8}(-[^ ]+( -[^ ]+)*)( ([^ ]+))?'
    while IFS= read -r line; do
        [[ $line =~ $pattern ]] || continue
        for flag in ${BASH_REMATCH[1]//,/ }; do
            printf '%s %s\n' "$flag" "${BASH_REMATCH[4]}"
        done
    done <<<"$1"
}

# PROGRAM WORD NAME_OF_VALUE. Where it offers nothing, bash offers files.
_gharial_value() {
    local earlier=${2%"${2##*,}"}
    case $3 in
    COUNTER,*) compgen -P "$earlier" -W "$("$1" list --json 2>/dev/null |
        sed -n 's/.*{"name": "\([[:alnum:]_.:-]*\)".*/\1/p')" -- "${2##*,}" ;;
    USER) compgen -u -- "$2" ;;
    *'|'*) compgen -W "${3//|/ }" -- "$2" ;;
    esac
}

_gharial_candidates() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local help index flag value verbs=()
    help=$("$program" --help 2>/dev/null)
    for ((index = 1; index < COMP_CWORD; ++index)); do
        if [[ ${COMP_WORDS[index]} == -- ]]; then
            ((index + 1 < COMP_CWORD)) || compgen -c -- "$word"
            return
        elif _gharial_verbs "$help" | grep -qxF -- "${COMP_WORDS[index]}"; then
            verbs+=("${COMP_WORDS[index]}")
            help=$("$program" "${verbs[@]}" --help 2>/dev/null)
        fi
    done
    while read -r flag value; do
        if [[ $flag == "$previous" && -n $value ]]; then
            _gharial_value "$program" "$word" "$value"
            return
        fi
    done < <(_gharial_flags "$help")
    if [[ $word == -* ]]; then
        compgen -W "$(_gharial_flags "$help" | cut -d ' ' -f 1)" -- "$word"
    else
        compgen -W "$(_gharial_verbs "$help")" -- "$word"
    fi
}

_gharial() {
    mapfile -t COMPREPLY < <(_gharial_candidates)
}

complete -o default -F _gharial gharial gharial-static gatord
