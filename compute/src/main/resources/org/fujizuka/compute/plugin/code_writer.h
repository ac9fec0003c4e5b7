// Adds declarations and statements to a function that is in SSA form.
#pragma once

#include "gcc.h"

namespace fujizuka {

inline tree declare_function(const char *name, tree type) {
  tree made = build_fn_decl(name, type);
  SET_DECL_ASSEMBLER_NAME(made, get_identifier(name));
  DECL_ATTRIBUTES(made) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  declare_weak(made);
  return made;
}

inline tree declare_static(const char *prefix, tree type, tree initial = NULL_TREE, bool per_thread = false) {
  tree made = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name(prefix), type);
  SET_DECL_ASSEMBLER_NAME(made, DECL_NAME(made));
  TREE_STATIC(made) = TREE_USED(made) = TREE_ADDRESSABLE(made) = DECL_ARTIFICIAL(made) = DECL_IGNORED_P(made) = 1;
  TREE_READONLY(made) = initial != NULL_TREE;
  DECL_INITIAL(made) = initial;
  SET_DECL_ALIGN(made, 64);
  DECL_USER_ALIGN(made) = 1;
  if (per_thread) {
    set_decl_tls_model(made, decl_default_tls_model(made));
    // Under the medium code model, GCC cannot put a small and a large variable of a thread in one section.
    set_decl_section_name(made, ".tbss.fujizuka");
  }
  varpool_node::finalize_decl(made);
  return made;
}

class CodeWriter {
 protected:
  const tree word = long_integer_type_node, unsigned_word = long_unsigned_type_node, pointer = ptr_type_node;
  // New statements go before this one, or at the end of its block.
  gimple_stmt_iterator at;

  template <typename Statement>
  Statement *emit(Statement *statement) {
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
    return statement;
  }

  tree make(tree type, tree_code code, tree first, tree second = NULL_TREE) {
    return gimple_assign_lhs(emit(gimple_build_assign(make_ssa_name(type), code, first, second)));
  }

  tree as(tree type, tree value) {
    return useless_type_conversion_p(type, TREE_TYPE(value)) ? value : make(type, NOP_EXPR, value);
  }
  tree load(tree memory) {
    return gimple_assign_lhs(emit(gimple_build_assign(make_ssa_name(TREE_TYPE(memory)), memory)));
  }
  tree number(long value) { return build_int_cst(word, value); }

  tree address_of(tree memory) {
    tree base = get_base_address(memory);
    if (DECL_P(base)) TREE_ADDRESSABLE(base) = 1;
    return as(word, force_gimple_operand_gsi(&at, build_fold_addr_expr(unshare_expr(memory)), true, NULL_TREE, true,
                                             GSI_SAME_STMT));
  }

  // Runs "body" in a block of its own if the comparison holds, and goes on after that block.
  template <typename Body>
  void when(tree first, tree_code code, tree second, Body body) {
    gcond *test = emit(gimple_build_cond(code, first, second, NULL_TREE, NULL_TREE));
    basic_block before = gimple_bb(test);
    edge skip = split_block(before, test);
    basic_block rest = skip->dest, inside = create_empty_bb(before);
    add_bb_to_loop(inside, before->loop_father);
    edge taken = make_edge(before, inside, EDGE_TRUE_VALUE);
    skip->flags = EDGE_FALSE_VALUE;
    taken->probability = profile_probability::very_unlikely();
    skip->probability = taken->probability.invert();
    inside->count = taken->count();
    make_single_succ_edge(inside, rest, EDGE_FALLTHRU);
    at = gsi_start_bb(inside);
    body();
    at = gsi_start_bb(rest);
  }

  // Moves to where a call has returned. It is false if the call does not return.
  bool after(gimple *call) {
    edge next = find_fallthru_edge(gimple_bb(call)->succs);
    if (!stmt_ends_bb_p(call)) {
      at = gsi_for_stmt(call);
      gsi_next(&at);
    } else if (next && !(next->flags & EDGE_COMPLEX)) {
      at = gsi_start_bb(split_edge(next));
    } else {
      return false;
    }
    return true;
  }
};

}  // namespace fujizuka
