#!/bin/sh
# Installs LLVM 22, QEMU, Csmith and the C and C++ libraries of the three targets, on x86-64 Debian 12.
set -eu

packages="gcc clang-22 lld-22 llvm-22 qemu-user csmith libcsmith-dev libc6-dev libstdc++-12-dev"
for architecture in arm64 riscv64; do
  for library in libc6-dev libgcc-12-dev libstdc++-12-dev; do
    packages="$packages $library-$architecture-cross"
  done
done

missing=""
for package in $packages; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
$as_root apt-get update -q
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $missing
