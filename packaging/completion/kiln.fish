# Completes kiln's commands and flags from its own help. Anything else is a file.
function __kiln_flags
    set -l words (commandline -opc)
    $words[1] $words[2] --help 2>/dev/null | string replace -rf '^  (?:-.,)?(--[-a-z]+)(?:.{0,30}  +(.*)|.*)' '$1\t$2'
end
function __kiln_choices
    set -l words (commandline -opc)
    test (count $words) = 2; or return
    $words[1] $words[2] --help 2>/dev/null | string replace -rf '.* REQUIRED +One of ' '' | string split ', '
end
complete -c kiln -n '__kiln_choices >/dev/null' -f -a '(__kiln_choices)'
complete -c kiln -n __fish_use_subcommand -f -a '(kiln --help | string replace -rf \'^  ([a-z]+)  +\' \'$1\t\')'
complete -c kiln -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' -f -a '(__kiln_flags)'
