# shellcheck shell=bash
# What the scripts in tools/ and .ci/run share. It writes only to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$(cd "$root" && realpath -m "${VOLRENDER_BUILD:-build}")
parallel=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { printf '%s\n' "$*" >&2; }
fail() {
  say "$*"
  exit 1
}

# install_packages STEP...: installs what packages.txt lists for those steps and the system lacks.
install_packages() {
  local wanted missing answer as_root=()
  mapfile -t wanted < <(grep -E "^($(IFS='|' && echo "$*")) " "$root/tools/packages.txt" |
    awk '{for (i = 2; i <= NF; i++) print $i}')
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $build ]] || say "This is not Debian or Ubuntu. Install your system's equivalents of: ${wanted[*]}"
    return
  fi
  # A package also counts where another provides it, as pkgconf does pkg-config.
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query --show --showformat '${db:Status-Status} ${Package} ${Provides}\n' |
      sed -n 's/^installed //p' | tr -s ', ' '\n'))
  ((${#missing[@]})) || return 0

  say "These packages are missing, and apt-get will install them: ${missing[*]}"
  if [[ -t 0 && -t 2 ]]; then
    read -r -p "Go on? [Y/n] " answer || answer=n
    [[ ${answer:-y} == [Yy]* ]] || fail "Nothing was installed."
  fi
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "There is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || say "Not all package lists could be updated."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" </dev/null >&2 ||
    fail "The packages could not be installed. As root, run: apt-get install ${missing[*]}"
  # So that CMake looks again for what is optional.
  touch --no-create "$build/CMakeCache.txt"
}

lacks_cuda() { grep -qs '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$build/CMakeCache.txt"; }

# configure [CMAKE_OPTION...]: does nothing where the build folder is ready and there are no options.
configure() {
  if (($# == 0)) && [[ -f $build/build.ninja || -f $build/Makefile ]]; then
    lacks_cuda || return 0
    if ! PATH=$PATH:${CUDA_PATH:-/usr/local/cuda}/bin command -v nvcc >/dev/null; then
      say "No CUDA Toolkit was found: this build renders on the CPU only."
      return
    fi
  fi
  # The variable names the generator only for a new folder, so one made by plain cmake keeps its own.
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$build" --log-level=NOTICE "$@" >&2
}

# build_target TARGET [CMAKE_OPTION...]. Runs that start together take turns.
build_target() {
  mkdir -p "$build"
  (
    flock 9
    configure "${@:2}"
    if [[ -f $build/build.ninja && $(ninja -C "$build" -n "$1") == *"no work to do"* ]]; then exit; fi
    cmake --build "$build" --target "$1" --parallel "$parallel" >&2
  ) 9>"$build/.lock" </dev/null
}
