// Blends one row of pixels toward a colour. `npm start` optimizes blend.mir, which these commands make:
//
//   clang-22 --target=riscv64-linux-gnu -O2 -Xclang -disable-llvm-passes -fno-ident -S -emit-llvm blend.c -o - |
//     opt-22 -passes='function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-rotate)' |
//     llc-22 -O2 -simplify-mir -stop-before=early-machinelicm -o blend.mir
//
// That is about what the front end of a JIT would hand over: SSA form and rotated loops, and little else.

struct brush {
  long colour;
  long opacity;
  long pressure;
};

void blend(unsigned *pixels, long count, const struct brush *brush) {
  for (long i = 0; i < count; i++) {
    long weight = brush->opacity * brush->pressure;
    pixels[i] = (pixels[i] * (65536 - weight) + brush->colour * weight) >> 16 & 0xff00ff;
  }
}
