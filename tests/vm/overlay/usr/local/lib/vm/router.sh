#!/bin/bash
# Serves the networks in /run/router.conf, or else The Red Lion's, on 192.168.SUBNET.0/24.
set -e
subnet=192.168.$(sed -E 's/.*vm.router=([0-9]+).*/\1/' /proc/cmdline)
[[ -e /run/router.conf ]] ||
    printf 'network={\nssid="The Red Lion"\nmode=2\nfrequency=2412\nproto=RSN\npsk="two pints, \\{x}"\n}\n' >/run/router.conf
if [[ ! -e /run/netns/router ]]; then
    ip netns add router
    iw phy "$(cat /sys/class/net/wlan2/phy80211/name)" set netns name router
    ip -n router address add "$subnet.1/24" dev wlan2
fi
ip netns exec router wpa_supplicant -B -i wlan2 -c /run/router.conf
exec ip netns exec router dnsmasq --keep-in-foreground --port=0 --no-ping --leasefile-ro --pid-file \
    --dhcp-authoritative --dhcp-range="$subnet.10,$subnet.200"
