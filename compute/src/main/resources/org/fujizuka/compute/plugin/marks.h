// Marks each function's machine code as counted, so that the model can tell it from code that the wrappers did not
// build.
#pragma once

#include "gcc.h"
#include "output.h"
#include "target.h"

namespace fujizuka {

inline void (*hosts_prologue)(FILE *);
inline void (*hosts_epilogue)(FILE *);

// The mark follows the function's last instruction, and is never executed. The model's objects.c reads it.
inline void mark_functions(const char *plugin) {
  hosts_prologue = targetm.asm_out.function_prologue;
  hosts_epilogue = targetm.asm_out.function_epilogue;
  targetm.asm_out.function_prologue = [](FILE *out) {
    fputs("64064:\n", out);
    hosts_prologue(out);
  };
  targetm.asm_out.function_epilogue = [](FILE *out) {
    hosts_epilogue(out);
    fputs("64065:\t.ascii \"" COUNTED_MARK "\"\n\t.4byte 64065b - 64064b\n", out);
  };
  // A function must be in one piece, so its rare paths are not moved to another section.
  auto keep_whole = [](void *runs, void *) { *static_cast<bool *>(runs) &= strcmp(current_pass->name, "bbpart") != 0; };
  register_callback(plugin, PLUGIN_OVERRIDE_GATE, keep_whole, nullptr);
}

}  // namespace fujizuka
