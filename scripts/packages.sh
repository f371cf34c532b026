#!/bin/sh
# Installs the system packages of a group, if any is missing:
#   build  what the window needs to compile and to run
#   test   the real programs that the tests drive
#   peers  the terminals that the Wayland benchmark runs beside
#   dist   what makes a .deb
#   pip    what scripts/symbols-font.sh downloads with
#   go     the system's Go, which scripts/go.sh starts from
set -eu

group=$1
[ "$(uname -s)" = Linux ] || exit 0

have() { command -v "$1" >/dev/null; }

if have apt-get && have dpkg-query; then
	installed() { [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -c '^installed')" != 0 ]; }
	install='apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends'
	build='gcc libc6-dev pkg-config patch ca-certificates libegl-dev libx11-dev libx11-xcb-dev libxcursor-dev
		libxfixes-dev libxkbcommon-dev libxkbcommon-x11-dev libwayland-dev libvulkan-dev libgles2 libgl1-mesa-dri libx11-data'
	test='curl xvfb xdotool xclip x11-xkb-utils dash zsh fish vim less htop tmux screen procps git dbus-daemon bubblewrap python3
		openssh-client openssh-server openssh-sftp-server busybox tcsh sudo asciidoctor poppler-utils fonts-noto-color-emoji fonts-wqy-microhei
		fonts-firacode chafa libsixel-bin softhsm2 sway wtype wl-clipboard grim'
	dist='dpkg-dev'
	go='golang-go'
	# The service and its socket do not start while this file exists. A failed install leaves it, to be safe.
	hold=/etc/ssh/sshd_not_to_be_run
	hold_sshd="mkdir -p /etc/ssh && touch $hold &&"
	disable_sshd="update-rc.d ssh disable && rm -f /etc/systemd/system/*.wants/ssh.service /etc/systemd/system/*.wants/ssh.socket"
	[ -e $hold ] || disable_sshd="$disable_sshd $hold"
elif have dnf; then
	installed() { rpm -q --whatprovides "$1" >/dev/null; }
	install='dnf install -y'
	build='gcc pkgconf-pkg-config patch mesa-libEGL-devel libX11-devel libXcursor-devel libXfixes-devel
		libxkbcommon-devel libxkbcommon-x11-devel wayland-devel vulkan-headers libglvnd-gles mesa-dri-drivers'
	test='curl xorg-x11-server-Xvfb xdotool xclip setxkbmap dash zsh fish vim-enhanced less htop tmux screen procps-ng git dbus-daemon bubblewrap python3
		openssh-clients openssh-server busybox tcsh sudo rubygem-asciidoctor poppler-utils google-noto-emoji-color-fonts wqy-microhei-fonts
		fira-code-fonts chafa libsixel-utils softhsm /usr/bin/script sway wtype wl-clipboard grim'
	go='golang'
	hold_sshd=
	disable_sshd='rm -f /etc/systemd/system/*.wants/sshd.service'
elif have pacman; then
	installed() { pacman -T "$1" >/dev/null; }
	install='pacman -S --needed --noconfirm'
	build='gcc pkgconf patch mesa libx11 libxcursor libxfixes libxkbcommon libxkbcommon-x11 wayland vulkan-headers'
	test='curl xorg-server-xvfb xdotool xclip xorg-setxkbmap dash zsh fish vim less htop tmux screen procps-ng git dbus bubblewrap python
		openssh busybox tcsh sudo asciidoctor poppler noto-fonts-emoji wqy-microhei ttf-fira-code chafa libsixel
		softhsm sway wtype wl-clipboard grim'
	go='go'
	pip='python-pip'
else
	echo "No apt, dnf or pacman here. If this fails, install what scripts/packages.sh lists as $group." >&2
	exit 0
fi

case $group in
build) wanted=$build ;;
test) wanted=$test ;;
peers) wanted='foot alacritty' ;;
dist) wanted=${dist:-} ;;
go) wanted=$go ;;
pip) wanted=${pip:-python3-pip} ;;
esac
missing=
for package in $wanted; do
	installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing system packages:$missing" >&2
steps=$install$missing

# The tests start an sshd of their own, but the package would also open port 22, now and at every boot.
case "$missing " in *" openssh-server "*)
	echo "The SSH service stays off; enable it with systemctl if you want it." >&2
	steps="$hold_sshd { $steps; } && $disable_sshd"
	;;
esac

if [ "$(id -u)" = 0 ]; then
	sh -c "$steps"
elif have sudo; then
	sudo sh -c "$steps"
else
	echo "That needs root, and there is no sudo. Run this as root, then make again:" >&2
	echo "  $steps" >&2
	exit 1
fi
