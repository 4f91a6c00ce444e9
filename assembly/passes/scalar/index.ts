export function runScalarPass(pass: i32): void {}
