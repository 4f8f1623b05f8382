#!/usr/bin/env bash
# usage: fetch_vulkan_headers.sh FOLDER
#
# Unpacks the Vulkan and SPIR-V headers of a newer Debian or Ubuntu release into FOLDER, for a system whose own are
# older than Vulkan 1.4. They come from the mirror that apt already uses, and apt verifies them with the system's
# keyring. apt keeps its state in a temporary folder, so nothing is installed and no privileges are needed.
set -euo pipefail

destination=${1:?usage: fetch_vulkan_headers.sh FOLDER}
packages=(libvulkan-dev spirv-headers)

give_up() {
    echo "dev: cannot fetch the Vulkan 1.4 headers: $1." >&2
    echo "dev: install ${packages[*]} of version 1.4 or later, or the Vulkan SDK with \$VULKAN_SDK set." >&2
    exit 1
}

# Prints one field of os-release.
os_field() {
    sed -n "s/^$1=//p" /etc/os-release | tr -d '"'
}

command -v apt-get >/dev/null || give_up "this system has no apt"
case " $(os_field ID) $(os_field ID_LIKE) " in
*" ubuntu "*)
    distribution=ubuntu newer_release=resolute components="main universe"
    own_release=$(os_field UBUNTU_CODENAME)
    ;;
*)
    distribution=debian newer_release=trixie components=main
    own_release=$(os_field VERSION_CODENAME)
    ;;
esac
keyring=/usr/share/keyrings/$distribution-archive-keyring.gpg
[[ -f $keyring ]] || give_up "$keyring is missing"

# Prints the address of each source that serves the system's own release. Asking apt covers both the one-line and
# the deb822 form of its sources, and works before the first `apt-get update`.
list_mirrors() {
    # shellcheck disable=SC2016 # the variables are apt's
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' |
        awk -v own="$own_release" '($2 == own || $2 ~ /^(old)*stable$/) && $3 == "main" && !seen[$1]++ { print $1 }'
}

mkdir -p "$(dirname "$destination")"
destination=$(readlink -f "$destination")
work=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial cache empty
touch status

# The system's settings for proxies still apply. Its hooks are cleared, because they act on the system's own state.
cat >apt.conf <<END
Dir::Etc::SourceList "$work/sources.list";
Dir::Etc::SourceParts "$work/empty";
Dir::Etc::Preferences "$work/empty/none";
Dir::Etc::PreferencesParts "$work/empty";
Dir::State::Lists "$work/lists";
Dir::State::Status "$work/status";
Dir::Cache "$work/cache";
APT::Sandbox::User "$(id -un)";
#clear APT::Default-Release;
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END

# download_from MIRROR. A third party's source may carry the same release name; it fails the signature check.
download_from() {
    local options
    options="arch=$(dpkg --print-architecture) target=Packages signed-by=$keyring"
    echo "deb [$options] $1 $newer_release $components" >sources.list
    apt-get -c apt.conf -qq --error-on=any update && apt-get -c apt.conf -qq download "${packages[@]}"
}

echo "dev: unpacking ${packages[*]} of $distribution $newer_release in $destination" >&2
mapfile -t mirrors < <(list_mirrors)
for mirror in "${mirrors[@]}"; do
    download_from "$mirror" >&2 || continue
    for package in ./*.deb; do
        dpkg-deb --extract "$package" root
    done
    # Only the headers and the registry are kept: programs link against the system's own loader.
    mkdir -p prefix/share
    mv root/usr/include prefix/
    mv root/usr/share/vulkan prefix/share/
    rm -rf "$destination/include" "$destination/share"
    mkdir -p "$destination"
    mv prefix/* "$destination"
    exit 0
done
give_up "no mirror in apt's sources offers $distribution $newer_release"
