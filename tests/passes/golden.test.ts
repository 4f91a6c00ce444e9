import { goldenTests } from "../support/golden.js";

goldenTests(new URL(".", import.meta.url));
