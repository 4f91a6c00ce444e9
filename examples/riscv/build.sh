#!/bin/sh
# Compiles a freestanding C program for the emulator. Without arguments: program.c to program.elf.
here=$(dirname "$0")
exec clang-22 --target=riscv32 -march=rv32im -mno-relax -O2 -ffreestanding -nostdlib -fuse-ld=lld -s \
  -fno-ident "${1:-$here/program.c}" -o "${2:-$here/program.elf}"
