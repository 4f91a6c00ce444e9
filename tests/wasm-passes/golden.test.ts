import { wasmGoldenTests } from "../support/wasm-golden.js";

wasmGoldenTests(new URL(".", import.meta.url));
