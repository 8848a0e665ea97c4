#compdef kiln
# Completes kiln's commands and flags from its own help. Anything else is a file.
_kiln() {
  local -a choices
  if ((CURRENT == 2)); then
    choices=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]\+\)  \+/\1:/p')"})
    _describe command choices
  elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[-a-z]*\).\{0,30\}  \+/\2:/p; t; s/^  \(--[-a-z]*\).*/\1/p')"})
    _describe flag choices
  else
    ((CURRENT == 3)) && choices=($($words[1] $words[2] --help 2>/dev/null | sed -n 's/.* REQUIRED  *One of //p' | tr -d ,))
    if (($#choices)); then compadd -a choices; else _files; fi
  fi
}
if [[ $funcstack[1] == _kiln ]]; then _kiln "$@"; else compdef _kiln kiln; fi
