#!/usr/bin/env bash
# Shows a page full-screen, with its sound and its voice on HDMI. shutbox-kiosk.service runs this.

# A Pi 3 or 4 would use its headphone socket. The HDMI output appears a little after the sound server starts.
play_through_hdmi() {
    for _ in {1..20}; do
        if sink=$(pactl list short sinks | cut -f2 | grep -m1 -i hdmi); then
            pactl set-default-sink "$sink" && pactl set-sink-volume "$sink" 100% && return
        fi
        sleep 3
    done
}

play_through_hdmi &
# With a keyboard, -s lets Ctrl-Alt-F2 reach a console.
exec cage -s -- chromium --kiosk --ozone-platform=wayland --incognito --no-first-run --no-memcheck \
    --autoplay-policy=no-user-gesture-required --enable-speech-dispatcher --disable-features=Translate "$1"
