;; Drop a .wasm file on this page, or edit this text.
;; It adds a fading level to a buffer, as a simple JIT would: each
;; sample reads the variables from memory and calls exp again.
(module
  (import "Math" "exp" (func $exp (param f64) (result f64)))
  (memory (export "memory") 1)
  (func $mix (export "mix") (param $at i32) (param $end i32)
    (block $done
      (loop $next
        (br_if $done (i32.ge_u (local.get $at) (local.get $end)))
        ;; level = level * exp(decay)
        (f64.store (i32.const 8)
          (f64.mul
            (f64.load (i32.const 8))
            (call $exp (f64.load (i32.const 0)))))
        ;; sample = sample + level
        (f64.store (local.get $at)
          (f64.add
            (f64.load (local.get $at))
            (f64.load (i32.const 8))))
        (local.set $at (i32.add (local.get $at) (i32.const 8)))
        (br $next)))))
