/** In the order of `ValueClass`, from 1. */
export const VALUE_TYPES = ["i32", "i64", "f32", "f64", "v128", "funcref", "externref"] as const;

/** By class: the byte that stands for the type. */
export const TYPE_CODES = [0, 0x7f, 0x7e, 0x7d, 0x7c, 0x7b, 0x70, 0x6f];
