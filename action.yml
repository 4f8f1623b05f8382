name: Set up Tilewave
description: Installs a release of Tilewave, puts it on PATH, and keeps its shader cache between runs.
inputs:
  version:
    description: The release, such as 0.1.0. The default is the tag at which this action is used.
    default: ''
  archive:
    description: The URL or path of an archive from `./dev package`, in place of a release.
    default: ''
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        VERSION: ${{ inputs.version || github.action_ref }}
        REPOSITORY: ${{ github.action_repository }}
      run: |
        version=${VERSION#v}
        release=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$version/tilewave-$version-linux-$(uname -m).tar.gz
        source=${ARCHIVE:-$release}
        key=$(if [[ -f $source ]]; then cat "$source"; else echo "$source"; fi | sha256sum | cut -c 1-16)
        printf 'source=%s\nkey=%s\n' "$source" "$key" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ~/.local/opt/tilewave
        key: tilewave-${{ steps.source.outputs.key }}
    - uses: actions/cache@v4
      with:
        path: ~/.cache/tilewave
        key: tilewave-shaders-${{ steps.source.outputs.key }}-${{ github.job }}-${{ github.sha }}
        restore-keys: tilewave-shaders-${{ steps.source.outputs.key }}-${{ github.job }}-
    - shell: bash
      env:
        SOURCE: ${{ steps.source.outputs.source }}
      run: |
        prefix=$HOME/.local/opt/tilewave as_root=() missing=()
        ((EUID == 0)) || as_root=(sudo)
        [[ $(/sbin/ldconfig -p) == *libvulkan.so.1* ]] || missing+=(libvulkan1)
        [[ -x $prefix/bin/tilewave || -f $SOURCE ]] || command -v curl >/dev/null || missing+=(curl ca-certificates)
        if ((${#missing[@]})); then
          "${as_root[@]}" apt-get update -qq
          "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
        fi
        if [[ ! -x $prefix/bin/tilewave ]]; then
          mkdir -p "$prefix"
          if [[ -f $SOURCE ]]; then cat "$SOURCE"; else curl -fsSL --retry 3 "$SOURCE"; fi |
            tar -xz --strip-components=1 -C "$prefix"
        fi
        echo "$prefix/bin" >>"$GITHUB_PATH"
        "$prefix/bin/tilewave" --version
