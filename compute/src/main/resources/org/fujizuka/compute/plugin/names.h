// The names under which a profile shows functions.
#pragma once

#include "gcc.h"

namespace fujizuka {

// The function of the source that an OpenMP region, or a copy that the optimiser has made, comes from.
inline tree original_of(tree function) {
  function = DECL_ORIGIN(function);
  bool is_region = DECL_NAME(function) && strstr(IDENTIFIER_POINTER(DECL_NAME(function)), "._omp_");
  return is_region && decl_function_context(function) ? original_of(decl_function_context(function)) : function;
}

inline std::string name_of(tree function) {
  std::string name = lang_hooks.decl_printable_name(function, 1);
  name = name.substr(0, name.find('.'));
  return name == "MAIN__" ? "main" : name;
}

// The function in whose source a statement stands.
inline tree source_function(gimple *statement) {
  for (tree block = gimple_block(statement); block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block)) {
    tree origin = BLOCK_ABSTRACT_ORIGIN(block);
    while (origin && TREE_CODE(origin) == BLOCK) origin = BLOCK_SUPERCONTEXT(origin);
    if (origin && TREE_CODE(origin) == FUNCTION_DECL) return original_of(origin);
  }
  return original_of(cfun->decl);
}

inline tree source_function(const Loop *loop) {
  for (edge exit : get_loop_exit_edges(loop)) {
    if (last_of(exit->src) && gimple_block(last_of(exit->src))) return source_function(last_of(exit->src));
  }
  return original_of(cfun->decl);
}

}  // namespace fujizuka
