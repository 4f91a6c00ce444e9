export function runConstantPass(pass: i32): void {}
