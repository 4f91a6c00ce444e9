// A plugin for QEMU 7 that reports, on standard error, how many instructions the guest executed.
// Debian has no package with qemu-plugin.h, so the four functions that it uses are declared here.
#include <inttypes.h>
#include <stdio.h>

typedef uint64_t PluginId;
typedef struct TranslationBlock TranslationBlock;
typedef enum { INLINE_ADD_U64 } InlineOperation;

extern void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*translated)(PluginId, TranslationBlock *));
extern void qemu_plugin_register_vcpu_tb_exec_inline(TranslationBlock *, InlineOperation, void *cell, uint64_t operand);
extern void qemu_plugin_register_atexit_cb(PluginId, void (*exited)(PluginId, void *data), void *data);
extern size_t qemu_plugin_tb_n_insns(const TranslationBlock *);

const int qemu_plugin_version = 1;

// The programs have one thread, so a plain addition loses nothing.
static uint64_t total;

static void count_on_entry(PluginId id, TranslationBlock *code) {
  size_t length = qemu_plugin_tb_n_insns(code);
  qemu_plugin_register_vcpu_tb_exec_inline(code, INLINE_ADD_U64, &total, length);
}

static void report(PluginId id, void *stream) { fprintf(stream, "\ninstructions: %" PRIu64 "\n", total); }

int qemu_plugin_install(PluginId id, const void *about_qemu, int count, char **arguments) {
  qemu_plugin_register_atexit_cb(id, report, stderr);
  qemu_plugin_register_vcpu_tb_trans_cb(id, count_on_entry);
  return 0;
}
