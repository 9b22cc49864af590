# shellcheck shell=bash
# Completes weir's command line, with the helpers of the package bash-completion. The build appends
# _weir_grammar, which sets `commands`, and a subcommand's `options` and `operands`.

# Offers for $cur what a row `value` of spec/commands.txt describes.
_weir_offer() {
    local how=${1%% *} choices=${1#* } before=
    case $how in
    file) _filedir ;;
    folder) _filedir -d ;;
    folders)
        cur=${cur##*:}
        _filedir -d
        ;;
    one | several | key)
        [[ $how == several && $cur == *,* ]] && before=${cur%,*},
        [[ $how == key ]] && choices="${choices// /= }="
        [[ $how == one ]] || compopt -o nospace
        mapfile -t COMPREPLY < <(compgen -P "$before" -W "$choices" -- "${cur#"$before"}")
        ;;
    esac
}

# Hands the line, from words[$1] on, to that command's own completion.
_weir_delegate() {
    # COMP_WORDS is also split at = and :, so the place is found by counting characters.
    local IFS='' offset=0
    local skipped="${words[*]:0:$1}"
    while [[ $skipped ]] && ((offset < COMP_CWORD)); do
        skipped=${skipped:${#COMP_WORDS[offset++]}}
    done
    IFS=$' \t\n'
    _command_offset "$offset"
}

# Succeeds if the next word is this option's value. Letters may be joined, as in -qo.
_weir_awaits_value() {
    local flag=$1
    if [[ $flag != --* ]]; then
        while [[ ${#flag} -gt 2 && ! ${options[${flag:0:2}]-} ]]; do flag=-${flag:2}; done
    fi
    awaited=${options[$flag]-}
    [[ $awaited ]]
}

_weir() {
    # shellcheck disable=SC2034 # _init_completion sets prev too.
    local cur prev words cword commands operands=() awaited='' has_options=yes at
    local -A options=()
    _init_completion -n =: || return
    _weir_grammar "${words[1]}"
    if ((cword == 1)); then
        _weir_offer "one $commands help --help --version"
        return
    fi
    [[ ${words[1]} == help ]] && operands=("one $commands" nothing)

    for ((at = 2; at < cword; at++)); do
        if [[ $awaited ]]; then
            awaited=
        elif [[ $has_options && ${words[at]} == -- ]]; then
            has_options=
        elif [[ $has_options && ${words[at]} == -?* ]]; then
            _weir_awaits_value "${words[at]}"
        elif [[ ${operands[0]-} == command ]]; then
            _weir_delegate "$at"
            return
        elif ((${#operands[@]} > 1)); then
            operands=("${operands[@]:1}")
        fi
    done

    if [[ $awaited ]]; then
        _weir_offer "$awaited"
    elif [[ $has_options && $cur == --*=* ]]; then
        awaited=${options[${cur%%=*}]-}
        cur=${cur#*=}
        _weir_offer "$awaited"
    elif [[ $has_options && $cur == -* ]]; then
        _weir_offer "one ${!options[*]}"
    elif [[ ${operands[0]-} == command ]]; then
        _weir_delegate "$cword"
    else
        _weir_offer "${operands[0]-}"
    fi
}

complete -F _weir weir
