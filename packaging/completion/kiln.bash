# shellcheck shell=bash
# Completes kiln's commands and flags from its own help. Anything else is a file.
_kiln() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-[-a-z,]*\).*/\1/p' | tr , ' ')
  elif ((COMP_CWORD == 2)); then
    choices=$("$1" "$3" --help 2>/dev/null | sed -n 's/.* REQUIRED  *One of //p' | tr -d ,)
  elif [[ $3 == -* ]]; then
    # A value such as software|gpu|N.
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | awk -v flag="$3" '$1 == flag && $2 ~ /\|/ { print $2 }' |
      tr '|' '\n' | grep -v '^[A-Z]')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _kiln kiln
