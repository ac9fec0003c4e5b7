// GCC's headers, which must come in this order and after the standard library's.
#pragma once

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include <fstream>

#include "gcc-plugin.h"

#include "tree.h"
#include "tree-pass.h"
#include "context.h"
#include "function.h"
#include "basic-block.h"
#include "cfghooks.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "tree-ssa-alias.h"
#include "internal-fn.h"
#include "gimple-expr.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "ssa.h"
#include "cgraph.h"
#include "fold-const.h"
#include "real.h"
#include "stor-layout.h"
#include "stringpool.h"
#include "attribs.h"
#include "varasm.h"
#include "langhooks.h"
#include "tree-cfg.h"
#include "tree-into-ssa.h"

#include "../model/description.h"

namespace fujizuka {

using Loop = class loop;

inline bool is_fortran() { return lang_GNU_Fortran(); }

inline bool is_openmp_region() { return strstr(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(cfun->decl)), "._omp_fn."); }

inline bool contains(const Loop *outer, const Loop *inner) {
  return outer == inner || flow_loop_nested_p(outer, inner);
}

inline bool is_in(const Loop *loop, gimple *statement) {
  return gimple_bb(statement) && contains(loop, gimple_bb(statement)->loop_father);
}

inline bool dominates(basic_block first, basic_block second) { return dominated_by_p(CDI_DOMINATORS, second, first); }

inline long bytes_of(tree type) {
  return TYPE_SIZE_UNIT(type) && tree_fits_shwi_p(TYPE_SIZE_UNIT(type)) ? tree_to_shwi(TYPE_SIZE_UNIT(type)) : 0;
}

// Debug statements are left out, so that -g changes no time.
inline std::vector<gimple *> statements_of(basic_block block) {
  std::vector<gimple *> all;
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    gimple *each = gsi_stmt(at);
    if (!is_gimple_debug(each) && gimple_code(each) != GIMPLE_LABEL && !gimple_clobber_p(each)) all.push_back(each);
  }
  return all;
}

inline gimple *last_of(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

inline std::vector<gphi *> phis_of(basic_block block) {
  std::vector<gphi *> all;
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
    if (!virtual_operand_p(gimple_phi_result(at.phi()))) all.push_back(at.phi());
  }
  return all;
}

// The function's blocks, each after those that lead to it.
inline std::vector<basic_block> blocks_in_order() {
  std::vector<int> order(n_basic_blocks_for_fn(cfun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));
  std::vector<basic_block> all;
  for (int index : order) all.push_back(BASIC_BLOCK_FOR_FN(cfun, index));
  return all;
}

inline std::vector<tree> uses_of(gimple *statement) {
  std::vector<tree> all;
  ssa_op_iter iterator;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND(operand, statement, iterator, SSA_OP_USE) all.push_back(operand);
  return all;
}

// The assignment that makes a value, or null.
inline gassign *assignment_of(tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

}  // namespace fujizuka
