#!/bin/bash
# Serves The Red Lion's network on 192.168.SUBNET.0/24, and returns when it is on the air.
set -e
subnet=192.168.$(sed -E 's/.*vm.router=([0-9]+).*/\1/' /proc/cmdline)
# With ap_scan=2, the access point starts without a scan of its own.
printf 'ap_scan=2\nnetwork={\nssid="The Red Lion"\nmode=2\nfrequency=2412\nproto=RSN\npsk="two pints, \\{x}"\n}\n' >/run/router.conf
if [[ ! -e /run/netns/router ]]; then
    ip netns add router
    iw phy "$(cat /sys/class/net/wlan2/phy80211/name)" set netns name router
    ip -n router address add "$subnet.1/24" dev wlan2
fi
ip netns exec router wpa_supplicant -B -i wlan2 -c /run/router.conf
until [[ $(ip -n router link show wlan2) == *"state UP"* ]]; do sleep 0.5; done
ip netns exec router dnsmasq --port=0 --no-ping --leasefile-ro --pid-file \
    --dhcp-authoritative --dhcp-range="$subnet.10,$subnet.200"
