#compdef tilewave
# Zsh completion, from the command's own help.

if ((CURRENT == 2)); then
    local -a commands=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]*\)  */\1:/p')"})
    _describe command commands
elif [[ $PREFIX == -* ]]; then
    compadd -- $($words[1] $words[2] --help 2>/dev/null | cut -c 7- | grep -o '^--[a-z-]*')
else
    _files
fi
