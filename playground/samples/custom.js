// Describe an instruction set, and return a function for it.
/* global engine, defineTarget */
const target = defineTarget({
  opcodes: {
    argument: { pure: true },
    add: { commutes: true },
    mul: { commutes: true, latency: 3 },
    load: { loads: true },
    store: { stores: true },
    jump: { jump: true },
    less: { branch: true },
    return: { returns: true },
  },
  classes: { r: { limit: 12 } },
});

const fn = engine.createFunction(target, { name: "scale" });
const settings = { region: fn.region("settings", { neverTraps: true }) };
const data = { region: fn.region("data") };
const [entry, test, body, exit] = [0, 1, 2, 3].map(() => fn.block());

const start = entry.emit("argument", [0]);
const end = entry.emit("argument", [1]);
const base = entry.emit("argument", [2]);
entry.emit("jump", [test]);

const at = test.phi();
test.emit("less", [at, end, body, exit]);

const gain = body.emit("load", [base, 0], { memory: settings });
const square = body.emit("mul", [gain, gain]);
// Try `settings` in place of `data` on this line.
const bias = body.emit("load", [base, 8], { memory: data });
const sample = body.emit("load", [at, 0], { memory: data });
const scaled = body.emit("mul", [sample, body.emit("mul", [gain, gain])]);
const sum = body.emit("add", [scaled, body.emit("add", [square, bias])]);
body.emit("store", [sum, at, 0], { memory: data });
const next = body.emit("add", [at, 8]);
body.emit("jump", [test]);
at.addInput(start, entry);
at.addInput(next, body);

exit.emit("return");
return fn;
