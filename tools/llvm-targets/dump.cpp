// Prints, as JSON, what libLLVM knows about one target. generate.ts turns that into a target description.
// usage: dump TRIPLE FEATURES FEATURES_FOR_PROBES
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;
using json::Array;
using json::Object;

/** An empty function on one subtarget, in which sample instructions are built and handed to the target's hooks. */
struct Bench {
  LLVMContext context;
  Module module{"bench", context};
  std::unique_ptr<TargetMachine> machine;
  std::unique_ptr<MachineModuleInfo> info;
  MachineFunction *function;
  MachineBasicBlock *block;
  const TargetInstrInfo *opcodes;
  const TargetRegisterInfo *registers;

  Bench(const Triple &triple, StringRef features) {
    std::string error;
    machine.reset(TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, "", features, {}, Reloc::PIC_));
    module.setDataLayout(machine->createDataLayout());
    info = std::make_unique<MachineModuleInfo>(machine.get());
    auto *type = FunctionType::get(Type::getVoidTy(context), false);
    function = &info->getOrCreateMachineFunction(*Function::Create(type, Function::ExternalLinkage, "f", module));
    function->push_back(block = function->CreateMachineBasicBlock());
    function->getRegInfo().freezeReservedRegs();
    opcodes = function->getSubtarget().getInstrInfo();
    registers = function->getSubtarget().getRegisterInfo();
  }

  /** A fresh register wherever the opcode takes one, and `immediate` everywhere else. */
  MachineInstr *sample(const MCInstrDesc &desc, int64_t immediate) {
    auto made = BuildMI(*block, block->end(), DebugLoc(), desc);
    for (unsigned at = 0; at < desc.getNumOperands(); at++) {
      const TargetRegisterClass *wanted = opcodes->getRegClass(desc, at);
      if (wanted && !wanted->isAllocatable()) made.addReg(Register(), getDefRegState(at < desc.getNumDefs()));
      else if (wanted) made.addReg(function->getRegInfo().createVirtualRegister(wanted), getDefRegState(at < desc.getNumDefs()));
      else made.addImm(immediate);
    }
    return made;
  }

  std::string name(MCRegister reg) { return StringRef(registers->getName(reg)).lower(); }
  std::string name(const TargetRegisterClass *regClass) { return StringRef(registers->getRegClassName(regClass)).lower(); }

  template <class Range> Array names(Range &&range) {
    Array list;
    for (auto reg : range) list.push_back(name(MCRegister(reg)));
    return list;
  }
};

/** Commutes a sample with each small immediate, and keeps the rule only if it is the same for all of them. */
json::Value commuteRule(Bench &bench, const MCInstrDesc &desc) {
  json::Value agreed = nullptr;
  const int results = desc.getNumDefs();
  for (int immediate = 0; immediate < 16; immediate++) {
    MachineInstr *instr = bench.sample(desc, immediate);
    unsigned first = TargetInstrInfo::CommuteAnyOperandIndex, second = first;
    if (!bench.opcodes->findCommutedOpIndices(*instr, first, second)) return nullptr;
    if (!bench.opcodes->commuteInstruction(*instr, false, first, second)) return nullptr;
    if (instr->getNumExplicitOperands() != desc.getNumOperands()) return nullptr;
    Object rule{{"inputs", Array{int(std::min(first, second)) - results, int(std::max(first, second)) - results}}};
    if (instr->getOpcode() != desc.getOpcode()) rule["opcode"] = bench.opcodes->getName(instr->getOpcode());
    for (unsigned at = 0; at < desc.getNumOperands(); at++) {
      const MachineOperand &operand = instr->getOperand(at);
      if (!operand.isImm() || operand.getImm() == immediate) continue;
      if (rule.get("flips")) return nullptr;
      rule["flips"] = Object{{"input", int(at) - results}, {"bits", operand.getImm() ^ immediate}};
    }
    json::Value found = std::move(rule);
    if (immediate && found != agreed) return nullptr;
    agreed = std::move(found);
  }
  return agreed;
}

json::Value unfoldRule(Bench &bench, const MCInstrDesc &desc) {
  if (!bench.opcodes->getOpcodeAfterMemoryUnfold(desc.getOpcode(), true, false)) return nullptr;
  unsigned loaded;
  const unsigned compute = bench.opcodes->getOpcodeAfterMemoryUnfold(desc.getOpcode(), true, false, &loaded);
  const TargetRegisterClass *regClass = bench.opcodes->getRegClass(bench.opcodes->get(compute), loaded);
  if (!regClass) return nullptr;
  SmallVector<MachineInstr *> parts;
  const Register value = bench.function->getRegInfo().createVirtualRegister(regClass);
  if (!bench.opcodes->unfoldMemoryOperand(*bench.function, *bench.sample(desc, 1), value, true, false, parts)) return nullptr;
  if (parts.size() != 2 || parts[1]->getOpcode() != compute) return nullptr;
  return Object{{"load", bench.opcodes->getName(parts[0]->getOpcode())},
                {"compute", bench.opcodes->getName(compute)},
                {"class", bench.name(regClass)},
                {"size", int64_t(bench.registers->getRegSizeInBits(*regClass) / 8)}};
}

Object describeOpcode(Bench &bench, Bench &probes, unsigned opcode) {
  const MCInstrDesc &desc = bench.opcodes->get(opcode);
  Object facts{{"name", bench.opcodes->getName(opcode)}, {"results", desc.getNumDefs()}};
  const std::pair<const char *, bool> flags[] = {
      {"loads", desc.mayLoad()}, {"stores", desc.mayStore()}, {"call", desc.isCall()},
      {"terminator", desc.isTerminator()}, {"barrier", desc.isBarrier()}, {"returns", desc.isReturn()},
      {"branch", desc.isBranch()}, {"indirect", desc.isIndirectBranch()}, {"sideEffects", desc.hasUnmodeledSideEffects()},
      {"fpException", desc.mayRaiseFPException()}, {"convergent", desc.isConvergent()},
      {"notDuplicable", desc.isNotDuplicable()}, {"plainLoad", desc.canFoldAsLoad()}, {"meta", desc.isMetaInstruction()},
      {"rematerializable", desc.isRematerializable()}, {"cheap", desc.isAsCheapAsAMove()},
      {"slow", bench.opcodes->isHighLatencyDef(opcode)}, {"generic", desc.isPreISelOpcode()}};
  for (auto [key, set] : flags) if (set) facts[key] = true;
  facts["reads"] = bench.names(desc.implicit_uses());
  facts["writes"] = bench.names(desc.implicit_defs());
  Array classes;
  for (unsigned at = 0; at < desc.getNumOperands(); at++) {
    const TargetRegisterClass *regClass = desc.isPreISelOpcode() ? nullptr : bench.opcodes->getRegClass(desc, at);
    classes.push_back(regClass ? bench.name(regClass) : "");
  }
  facts["classes"] = std::move(classes);
  Array memoryInputs;
  for (unsigned at = desc.getNumDefs(); at < desc.getNumOperands(); at++) {
    if (desc.operands()[at].OperandType == MCOI::OPERAND_MEMORY) memoryInputs.push_back(at - desc.getNumDefs());
  }
  const bool hasAddress = !memoryInputs.empty();
  facts["memoryInputs"] = std::move(memoryInputs);
  if (desc.isPreISelOpcode() || desc.mayStore() || desc.isCall() || desc.isTerminator()) return facts;
  // Vector pseudos hold policies in their immediates, which a sample cannot guess.
  if (desc.isCommutable() && !bench.opcodes->getName(opcode).starts_with("PseudoV")) facts["commutes"] = commuteRule(probes, desc);
  const bool needsExtension = bench.opcodes->getName(opcode).starts_with("V") || bench.opcodes->getName(opcode).starts_with("K");
  if (desc.mayLoad() && hasAddress) facts["unfold"] = unfoldRule(needsExtension ? probes : bench, desc);
  return facts;
}

Array describeRegisters(Bench &bench) {
  const TargetLowering *lowering = bench.function->getSubtarget().getTargetLowering();
  const BitVector reserved = bench.registers->getReservedRegs(*bench.function);
  Array list;
  for (unsigned reg = 1; reg < bench.registers->getNumRegs(); reg++) {
    Array overlaps;
    for (unsigned other = 1; other < bench.registers->getNumRegs(); other++) {
      if (bench.registers->regsOverlap(MCRegister(reg), MCRegister(other))) overlaps.push_back(bench.name(MCRegister(other)));
    }
    list.push_back(Object{{"name", bench.name(MCRegister(reg))},
                          {"parts", bench.names(bench.registers->subregs(reg))},
                          {"overlaps", std::move(overlaps)},
                          {"reserved", reserved[reg]},
                          {"inAllocatableClass", bench.registers->isInAllocatableClass(reg)},
                          {"constant", bench.registers->isConstantPhysReg(reg)},
                          {"exception", reg == lowering->getExceptionPointerRegister(nullptr) ||
                                            reg == lowering->getExceptionSelectorRegister(nullptr)}});
  }
  return list;
}

Array describeClasses(Bench &bench) {
  Array list;
  for (const TargetRegisterClass *regClass : bench.registers->regclasses()) {
    Array above;
    for (const TargetRegisterClass *other : bench.registers->regclasses()) {
      if (other->hasSubClass(regClass)) above.push_back(bench.name(other));
    }
    list.push_back(Object{{"name", bench.name(regClass)}, {"members", bench.names(*regClass)}, {"superclasses", std::move(above)}});
  }
  return list;
}

Object describeMasks(Bench &bench) {
  Object masks;
  for (auto [mask, name] : zip(bench.registers->getRegMasks(), bench.registers->getRegMaskNames())) {
    Array preserved;
    for (unsigned reg = 1; reg < bench.registers->getNumRegs(); reg++) {
      if (!MachineOperand::clobbersPhysReg(mask, reg)) preserved.push_back(bench.name(MCRegister(reg)));
    }
    masks[StringRef(name).lower()] = std::move(preserved);
  }
  return masks;
}

int main(int, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  const Triple triple(arguments[1]);
  Bench bench(triple, arguments[2]), probes(triple, arguments[3]);
  Array opcodes;
  for (unsigned opcode = 0; opcode < bench.opcodes->getNumOpcodes(); opcode++) opcodes.push_back(describeOpcode(bench, probes, opcode));
  outs() << json::Value(Object{{"opcodes", std::move(opcodes)},
                               {"registers", describeRegisters(bench)},
                               {"classes", describeClasses(bench)},
                               {"masks", describeMasks(bench)}});
}
