#!/usr/bin/env bash
# Installs shutbox as a service on Raspberry Pi OS, Bookworm or Trixie. Run it again to upgrade.
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: sudo systemd/install.sh [OPTION]...
  --camera     Also install OpenCV and picamera2
  --hotspot    Make the Pi a Wi-Fi hotspot, and serve the scoreboard on it
  --kiosk      Show the scoreboard full-screen on the Pi's own HDMI
  --dry-run    Say what would be done, and do nothing
  --uninstall  Remove the program and the service. Settings and records are kept
  --root DIR   Put files under DIR, for testing
These two are for an unpacked update, and are used by `make image` and by the box itself:
  --image      Install into an image that is not running
  --prepare    Make this version ready to run, and change nothing else
TEXT
}

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

here=$(cd "$(dirname "$0")" && pwd)
root='' action=install dry_run=false camera=false hotspot=false kiosk=false image=false
while (($#)); do
    case $1 in
    --camera) camera=true ;;
    --hotspot) hotspot=true ;;
    --kiosk) kiosk=true ;;
    --image) image=true ;;
    --dry-run) dry_run=true ;;
    --uninstall | --prepare) action=${1#--} ;;
    --root) root=${2:?--root needs a directory} && shift ;;
    -h | --help) usage && exit ;;
    *) fail "There is no option $1. Try --help." ;;
    esac
    shift
done

venv=$root/opt/shutbox
units=$root/etc/systemd/system
udev_rule=$root/etc/udev/rules.d/70-shutbox.rules
journal=$root/etc/systemd/journald.conf.d/90-shutbox.conf
modules=$root/etc/modules-load.d/shutbox.conf
boot_config=$root/boot/firmware/config.txt
settings=$root/etc/shutbox.toml
manage_wifi=$root/etc/shutbox/manage-wifi
folders=$units/shutbox.service.d/folders.conf
launcher=$root/usr/local/bin/shutbox
enabled=(shutbox.service shutbox-poweroff.path shutbox-system.socket shutbox-system.service shutbox-recover.service)
unit_names=("${enabled[@]}" shutbox-poweroff.service)

run() {
    echo "+ $*"
    $dry_run || "$@"
}

# Adds standard input to the end of a file.
append() {
    echo "+ add to $1"
    if $dry_run; then sed 's/^/    /'; else mkdir -p "$(dirname "$1")" && cat >>"$1"; fi
}

check_system() {
    [[ $EUID == 0 || -n $root ]] || $dry_run || fail "This needs root. Run it with sudo, or with --dry-run."
    [[ -f $boot_config ]] || fail "This is not Raspberry Pi OS: $boot_config is missing. To play here, run make sim."
    grep -qE '^VERSION_CODENAME="?(bookworm|trixie)' "$root/etc/os-release" ||
        fail "Only Bookworm and Trixie are supported. Write a current Raspberry Pi OS to the card."
}

has_kiosk() {
    [[ -e $units/shutbox-kiosk.service ]]
}

has_hotspot() {
    nmcli connection show shutbox-hotspot >/dev/null 2>&1
}

install_packages() {
    # lgpio comes from apt: PyPI has no build of it for Trixie's Python.
    local packages=(python3-venv python3-lgpio python3-pil)
    ! $camera || packages+=(python3-opencv python3-picamera2)
    ! { $hotspot || $image; } || packages+=(network-manager dnsmasq-base iw wireless-regdb avahi-daemon)
    ! $image || packages+=(signify-openbsd systemd-timesyncd)
    if $kiosk || has_kiosk; then
        # Bookworm's cage exits without xwayland, though it does not depend on it.
        packages+=(cage chromium curl fonts-dejavu-core kbd xwayland)
        packages+=(dbus-user-session pipewire-pulse pulseaudio-utils wireplumber speech-dispatcher speech-dispatcher-espeak-ng)
    fi
    run apt-get update
    run apt-get install --yes --no-install-recommends "${packages[@]}"
}

# An update holds its libraries ready to import, so this needs no network and no pip.
prepare() {
    local top=${here%/*} python
    [[ -d $top/libraries ]] || $dry_run || fail "This is a checkout, and not an update. Leave out --image and --prepare."
    run python3 -m venv --without-pip --system-site-packages "$top"
    $dry_run && return
    python=$top/bin/python
    echo "$top/libraries" >"$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/shutbox.pth"
    printf '#!%s\nfrom shutbox.__main__ import main\nmain()\n' "$python" >"$top/bin/shutbox"
    chmod 755 "$top/bin/shutbox"
    [[ -e $top/compiled-$("$python" -c 'import sys; print(sys.implementation.cache_tag)') ]] ||
        run "$python" -m compileall -qq "$top/libraries"
    # A version whose helper cannot start could never be updated again.
    run "$python" -I -c 'import shutbox.system.__main__'
}

install_program() {
    if $image; then
        prepare
        run ln -sfn "${here%/*}" "$venv"
    else
        run python3 -m venv --system-site-packages "$(realpath -m "$venv")"
        run rm -f "$venv"/lib/python3*/site-packages/shutbox.pth # An image leaves this file.
        run "$venv/bin/pip" install --disable-pip-version-check "$here/.."
        run install -D -m 755 "$here/kiosk.sh" "$venv/systemd/kiosk.sh"
    fi
    run mkdir -p "$(dirname "$launcher")"
    run ln -sfn /opt/shutbox/bin/shutbox "$launcher"
}

# The settings may come to hold a password, so only root and the service may read them.
add_settings() {
    [[ -e $settings ]] || "$dry_run" || (umask 077 && "$venv/bin/shutbox" settings | append "$settings")
    run chgrp shutbox "$settings"
    run chmod 640 "$settings"
}

change_settings() {
    run "$venv/bin/shutbox" settings --config "$settings" "${@/#/--set=}"
}

# Makes the user in a sysusers.d file if it is missing, and adds it to the groups that the file names.
add_user() {
    run systemd-sysusers ${root:+"--root=$root"} "$here/$1"
}

remove_boot_lines() {
    run sed -i '/^# shutbox begins$/,/^# shutbox ends$/d' "$boot_config"
}

# The bus's speed follows the core clock, which an idle Pi 3, 4 or Zero 2 W would slow down.
switch_i2c_on() {
    local lines=(
        '# shutbox begins'
        '[pi3]' core_freq=400 core_freq_min=400
        '[pi02]' core_freq=400 core_freq_min=400
        '[pi4]' core_freq_min=500
        '[all]' dtparam=i2c_arm=on dtparam=i2c_arm_baudrate=400000
        '# shutbox ends'
    )
    run rm -f "$modules"
    printf '%s\n' i2c-dev i2c-bcm2835 i2c-designware-platform | append "$modules" # The last is for a Pi 5.
    remove_boot_lines
    [[ -z $(tail -c1 "$boot_config") ]] || echo | append "$boot_config"
    printf '%s\n' "${lines[@]}" | append "$boot_config"
}

install_units() {
    ! has_kiosk || unit_names+=(shutbox-kiosk.service)
    for unit in "${unit_names[@]}"; do
        run install -D -m 644 "$here/$unit" "$units/$unit"
    done
    run install -D -m 644 "$here/70-shutbox.rules" "$udev_rule"
    run install -D -m 644 "$here/journal.conf" "$journal"
    run systemctl enable "${enabled[@]}"
}

start_service() {
    run udevadm control --reload
    run systemctl daemon-reload
    # A mistake in the settings is no reason to stop: the box will show it.
    [[ -n $root ]] || run "$venv/bin/shutbox" allow-folders || true
    run systemctl restart --no-block shutbox.service shutbox-poweroff.path shutbox-system.service
}

add_hotspot() {
    change_settings web.enabled=true 'web.host="0.0.0.0"'
    has_hotspot && return
    # An open network would offer the Pi's SSH to the whole hall.
    local password=PASSWORD
    $dry_run || password=$("$venv/bin/python" -I -m shutbox.system add-hotspot)
    run nmcli connection reload
    echo "From the next reboot the Pi is the Wi-Fi network shutbox, with the password $password, and joins no other."
    echo "A phone will say that it has no internet. Choose to stay connected, or Android uses mobile data instead."
}

# The hotspot of an early release has settings that can stop a Pi's radio, and a channel that many countries forbid.
suit_hotspot_to_the_radio() {
    [[ $(nmcli --get-values wifi-sec.pmf connection show shutbox-hotspot) == 1 ]] ||
        run nmcli connection modify shutbox-hotspot 802-11-wireless.channel 6 \
            wifi-sec.pmf disable wifi-sec.pairwise ccmp wifi-sec.group ccmp
    run install -D -m 644 /dev/null "$manage_wifi"
}

add_kiosk() {
    change_settings web.enabled=true
    run install -D -m 644 "$here/shutbox-kiosk.service" "$units/shutbox-kiosk.service"
    run systemctl enable shutbox-kiosk.service
}

# Leaves nothing in the image that two cards may not share, and no way to log in.
finish_image() {
    change_settings box.first_start=true web.enabled=true 'web.host="0.0.0.0"'
    run install -D -m 644 /dev/null "$manage_wifi"
    run systemctl enable NetworkManager.service avahi-daemon.service systemd-timesyncd.service
    run rm -f "$units"/*.wants/ssh.s* "$units/sshd.service" "$root"/etc/ssh/ssh_host_*
    run sed -i -E 's/^([^:]*):([^:!*][^:]*)?:/\1:!:/' "$root/etc/shadow"
    run sed -i -E '/^[0-9a-f]{32}$/d' "$root/etc/machine-id"
    run sed -i 's/raspberrypi/shutbox-new/' "$root/etc/hostname" "$root/etc/hosts"
    # Otherwise the first person to plug in a keyboard would be offered an administrator's account.
    printf '[Unit]\nConditionPathExistsGlob=/boot/firmware/userconf*\n' | append "$units/userconfig.service.d/shutbox.conf"
    run apt-get clean
}

uninstall() {
    ! has_hotspot || run nmcli connection delete shutbox-hotspot
    for unit in shutbox-kiosk.service "${enabled[@]}"; do
        [[ ! -e $units/$unit ]] || run systemctl disable --now "$unit"
    done
    run rm -rf "$venv" "$venv-versions" "$launcher" "$udev_rule" "$journal" "$modules" "$folders" "${manage_wifi%/*}" \
        "$root/var/lib/shutbox-system" "$units/shutbox-kiosk.service" "${unit_names[@]/#/$units/}"
    [[ ! -d ${folders%/*} ]] || run rmdir --ignore-fail-on-non-empty "${folders%/*}"
    remove_boot_lines
    run systemctl daemon-reload
    echo "Kept: /etc/shutbox.toml, the records in /var/lib/shutbox, and the user shutbox who owns them."
}

install_everything() {
    install_packages
    install_program
    add_user account.conf
    add_settings
    switch_i2c_on
    ! $kiosk || add_kiosk
    ! has_kiosk || add_user kiosk-account.conf
    install_units
    if $image; then
        finish_image
        return
    fi
    ! $hotspot || add_hotspot
    ! has_hotspot || suit_hotspot_to_the_radio
    start_service
    run sync # A Pi is often switched off at the wall next.
    echo "After a first install, reboot to switch I2C on. Then run: sudo shutbox setup"
}

check_system
case $action in
install) install_everything ;;
prepare) prepare ;;
uninstall) uninstall ;;
esac
! $dry_run || echo "That was a dry run: nothing was changed."
