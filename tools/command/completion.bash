# shellcheck shell=bash
# Bash completion for clshim.

_clshim() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=() file

    case $COMP_CWORD,${COMP_WORDS[1]},$previous in
    1,*) words=(doctor list disable enable run report compare capture replay install uninstall
         --help --version) ;;
    *,compare,* | *,capture,* | *,replay,*)
        [[ $word != -* ]] ||
            words=(--drivers --devices --kernel --launches --size-limit --output --ulps --relative
                --timeout --json)
        ;;
    *,run,--format) words=(text json chrome summary) ;;
    *,run,--) mapfile -t words < <(compgen -c -- "$word") ;;
    *,disable,* | *,enable,* | *,run,--drivers | *,run,--isolate)
        [ "${COMP_WORDS[1]}" = run ] || words=(--system)
        for file in "${OPENCL_VENDOR_PATH:-/etc/OpenCL/vendors}"/*.icd; do
            [ ! -e "$file" ] || words+=("$(printf %q "$(basename "$file" .icd)")")
        done
        ;;
    *,*install,--root | *,*install,--app) ;;
    *,*install,*) words=(--dry-run --root --app) ;;
    *,doctor,*) [[ $word != -* ]] || words=(--json --run --pid) ;;
    *,run,*)
        [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] ||
            words=(--trace --format --filter --profile --sync --drivers --devices --isolate
                --fallback --probe --)
        ;;
    esac

    # Not compgen -W, which would expand whatever a file's name holds.
    COMPREPLY=()
    for file in "${words[@]}"; do
        [[ $file != "$word"* ]] || COMPREPLY+=("$file")
    done
}

complete -o default -F _clshim clshim
