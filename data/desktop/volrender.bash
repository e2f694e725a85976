# shellcheck shell=bash
# Bash completion for volrender. The program itself lists the options and most of their values.

_volrender() {
  local program=$1 word=$2 option=$3 choices
  [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=
  case $option in
    --preset) choices=$("$program" --list-presets | cut -d' ' -f1) ;;
    --colormap) choices=$("$program" --list-presets | awk '/Colour map/ {print $1}') ;;
    --variant) choices=$("$program" --list-variants | cut -d' ' -f1) ;;
    --example) choices=$("$program" --list-examples) ;;
    --mode | --lighting | --backend) choices=$("$program" --help | sed -nE "s/^ +$option NAME +//p" | tr -d ,) ;;
    --view | --cut) choices='anterior posterior left right superior inferior +x -x +y -y +z -z' ;;
    --type) choices=$(echo {,u}int{8,16,32,64} float{32,64}) ;;
    --unroll) choices='2 4 8 16' ;;
    --background) choices='transparent black white gray' ;;
    *) [[ $word != -* ]] || choices=$("$program" --help | sed -nE 's/^ +(-., ?)?(--[a-z-]+).*/\2/p') ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where nothing else fits, file names are completed.
complete -o default -F _volrender volrender
