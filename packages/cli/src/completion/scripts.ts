// Each script hands the words up to the cursor to `holdfast __complete`, which prints a word, a tab
// and a description on each line. So a script that was saved stays right after an upgrade.

const BASH = `_holdfast() {
  local line=\${COMP_LINE:0:COMP_POINT} words word _
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  # bash ends a word at = and :, and replaces only what follows.
  local last=\${words[\${#words[@]} - 1]}
  local kept=\${last%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    # A context's name may hold any character.
    [[ $word ]] && COMPREPLY+=("$(printf %q "\${word#"$kept"}")")
  done < <(holdfast __complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _holdfast holdfast`;

const ZSH = `#compdef holdfast
_holdfast() {
  local line
  local -a found
  for line in \${(f)"$(holdfast __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"}; do
    found+=("\${\${\${line//:/\\\\:}%$'\\t'}/$'\\t'/:}")
  done
  if (($#found)); then _describe holdfast found; else compset -P '--*='; _files; fi
}
if [[ $funcstack[1] == _holdfast ]]; then _holdfast "$@"; else compdef _holdfast holdfast; fi`;

const FISH = `function __holdfast_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -g __holdfast_found (holdfast __complete -- $words[2..] "$word" 2>/dev/null | string match -rv '^$')
    set -q __holdfast_found[1]
end
complete -c holdfast -e
complete -c holdfast -n __holdfast_complete -f -a '$__holdfast_found'`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH } as const;
