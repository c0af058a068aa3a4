#!/usr/bin/env bash
# Everything but the command and the module lies apart, so that no file of ocl-icd's is touched.
set -euo pipefail
home=$PREFIX/libexec/clshim
read -ra meson_args <<<"${MESON_ARGS:-}"

# Of conda's flags only the RPATH goes: it would steer the system's drivers to conda's libraries.
export LDFLAGS=${LDFLAGS//"-Wl,-rpath,$PREFIX/lib"/}

# The folders are ours to choose, and Meson refuses an option that is given twice.
options=()
for option in "${meson_args[@]}"; do
    case $option in
    --prefix=* | -Dlibdir=*) ;;
    *) options+=("$option") ;;
    esac
done

meson setup build-conda "${options[@]}" --prefix="$home" --libdir=lib --sysconfdir=/etc --strip \
    -Dtools=enabled -Dopencl_headers="$PREFIX/include" -Dxxhash_headers="$PREFIX/include" \
    --wrap-mode=nodownload
meson install -C build-conda

# conda's compiler adds an RPATH of its own, to a folder that is gone once the package is built.
find "$home/bin" "$home/lib" -type f -executable -exec patchelf --remove-rpath {} +

mkdir -p "$PREFIX/bin" "$SP_DIR"
ln -s ../libexec/clshim/bin/clshim "$PREFIX/bin/clshim"

cp -r tools/python/clshim "$SP_DIR"
cp settings/settings.def "$SP_DIR/clshim"
cp tools/python/clshim-in-front.txt "$home/lib"
