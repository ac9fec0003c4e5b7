// Writes the integers and addresses of a loop nest as polynomials of its iteration numbers. GCC's own analysis gives up
// where an integer might wrap around, or a store might change a pointer, and the wrappers allow both.
#pragma once

#include "calls.h"
#include "polynomial.h"

namespace fujizuka {

class Values {
 public:
  // A value that is not expanded further, or else the number of a loop's iteration, from 0.
  struct Variable {
    tree value;
    const Loop *loop;
  };

  std::vector<Variable> variables;

  explicit Values(const Loop *root) : root(root) {
    basic_block *body = get_loop_body(root);
    for (unsigned i = 0; i < root->num_nodes; i++) {
      for (gimple *each : statements_of(body[i])) {
        if (gimple_store_p(each)) stores.push_back(each);
        has_calls |= is_real_call(each) && gimple_vdef(each);
      }
    }
    free(body);
  }

  int iteration(const Loop *loop) {
    if (!iterations.count(loop)) {
      iterations[loop] = variables.size();
      variables.push_back({NULL_TREE, loop});
    }
    return iterations[loop];
  }

  Polynomial of(tree value) {
    const size_t most_terms = 24, most_degree = 4;
    const int most_depth = 200;
    if (TREE_CODE(value) == INTEGER_CST)
      return sext_hwi(TREE_INT_CST_LOW(value), std::min(64, std::max(32, +TYPE_PRECISION(TREE_TYPE(value)))));
    if (TREE_CODE(value) == ADDR_EXPR) return address(TREE_OPERAND(value, 0));
    if (known.count(value)) return known[value];
    known[value] = opaque(value);
    if (TREE_CODE(value) != SSA_NAME || depth > most_depth) return known[value];
    depth++;
    Polynomial made = expand(value);
    depth--;
    return made.terms.size() <= most_terms && made.degree() <= most_degree ? known[value] = made : known[value];
  }

  Polynomial address(tree reference) {
    tree inner = EXPR_P(reference) ? TREE_OPERAND(reference, 0) : NULL_TREE;
    switch (TREE_CODE(reference)) {
      case MEM_REF: return of(inner) + of(TREE_OPERAND(reference, 1));
      case COMPONENT_REF:
        return address(inner) + of(component_ref_field_offset(reference)) +
               TREE_INT_CST_LOW(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(reference, 1))) / BITS_PER_UNIT;
      case ARRAY_REF:
      case ARRAY_RANGE_REF:
        return address(inner) +
               (of(TREE_OPERAND(reference, 1)) - of(array_ref_low_bound(reference))) * element_size(reference);
      case IMAGPART_EXPR: return address(inner) + bytes_of(TREE_TYPE(reference));
      case REALPART_EXPR:
      case VIEW_CONVERT_EXPR:
      case BIT_FIELD_REF: return address(inner);
      default: return opaque(reference);
    }
  }

  bool varies(const Polynomial &value, const Loop *loop) {
    for (int each : value.variables()) {
      if (variable_varies(each, loop)) return true;
    }
    return false;
  }

  // Whether only the numbers of iterations change it in the loop, each by a stride that stays the same.
  bool is_linear(const Polynomial &value, const Loop *loop) {
    for (int each : value.variables()) {
      if (variable_varies(each, loop) && (!variables[each].loop || varies(value.coefficient(each), loop))) return false;
    }
    return true;
  }

  // The array or the pointer that an address starts from, or ABSENT.
  int base_of(const Polynomial &address) const {
    for (const auto &term : address.terms) {
      tree value = term.first.size() == 1 && term.second == 1 ? variables[term.first[0]].value : NULL_TREE;
      if (value && (TREE_CODE(value) != SSA_NAME || POINTER_TYPE_P(TREE_TYPE(value)))) return term.first[0];
    }
    return ABSENT;
  }

 private:
  const Loop *root;
  std::vector<gimple *> stores;
  bool has_calls = false;
  int depth = 0;
  std::map<tree, Polynomial> known;
  std::map<tree, int> numbers;
  std::map<const Loop *, int> iterations;
  std::map<std::pair<Polynomial, int>, tree> first_loads;
  std::map<std::pair<int, const Loop *>, bool> varying;

  Polynomial opaque(tree value) {
    if (!numbers.count(value)) {
      numbers[value] = variables.size();
      variables.push_back({value, nullptr});
    }
    return Polynomial::variable(numbers[value]);
  }

  Polynomial element_size(tree reference) {
    tree type = TREE_TYPE(TREE_TYPE(TREE_OPERAND(reference, 0)));
    // The size of an element that is itself an array of variable length is given in units of its alignment.
    return TREE_OPERAND(reference, 3) ? of(TREE_OPERAND(reference, 3)) * TYPE_ALIGN_UNIT(type) : bytes_of(type);
  }

  static bool is_whole(tree value) {
    tree type = TREE_TYPE(value);
    return POINTER_TYPE_P(type) || (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) >= 32);
  }

  Polynomial expand(tree value) {
    gimple *made_by = SSA_NAME_DEF_STMT(value);
    if (!is_whole(value)) return opaque(value);
    if (gphi *phi = dyn_cast<gphi *>(made_by)) return induction(phi);
    if (gimple_call_internal_p(made_by, IFN_GOMP_SIMD_LANE)) return 0;
    if (!is_gimple_assign(made_by)) return opaque(value);
    if (gimple_assign_load_p(made_by)) return load(made_by);
    tree first = gimple_assign_rhs1(made_by), second = gimple_assign_rhs2(made_by);
    switch (gimple_assign_rhs_code(made_by)) {
      case POINTER_PLUS_EXPR:
      case PLUS_EXPR: return of(first) + of(second);
      case MINUS_EXPR: return of(first) - of(second);
      case MULT_EXPR: return of(first) * of(second);
      case NEGATE_EXPR: return of(first) * -1;
      case BIT_NOT_EXPR: return of(first) * -1 - 1;
      case LSHIFT_EXPR:
        return tree_fits_uhwi_p(second) && tree_to_uhwi(second) < 32 ? of(first) * (1L << tree_to_uhwi(second))
                                                                     : opaque(value);
      CASE_CONVERT:
      case INTEGER_CST:
      case ADDR_EXPR:
      case SSA_NAME: return is_whole(first) ? of(first) : opaque(value);
      default: return opaque(value);
    }
  }

  // Loads in one loop from one place that nothing there stores to are one variable.
  Polynomial load(gimple *statement) {
    tree value = gimple_assign_lhs(statement);
    if (!is_in(root, statement) || may_change(statement, root)) return opaque(value);
    std::pair<Polynomial, int> place(address(gimple_assign_rhs1(statement)), gimple_bb(statement)->loop_father->num);
    return opaque(first_loads.emplace(place, value).first->second);
  }

  bool may_change(gimple *load, const Loop *loop) {
    if (gimple_has_volatile_ops(load) || has_calls) return true;
    Polynomial place = address(gimple_assign_rhs1(load));
    for (gimple *store : stores) {
      tree target = gimple_get_lhs(store);
      bool could_be_it = TYPE_MODE(TREE_TYPE(target)) == TYPE_MODE(TREE_TYPE(gimple_assign_lhs(load)));
      if (could_be_it && is_in(loop, store) && address(target) == place) return true;
    }
    return false;
  }

  Polynomial induction(gphi *phi) {
    tree value = gimple_phi_result(phi);
    Loop *loop = gimple_bb(phi)->loop_father;
    if (gimple_phi_num_args(phi) == 1) return of(gimple_phi_arg_def(phi, 0));
    if (!contains(root, loop) || loop->header != gimple_bb(phi) || gimple_phi_num_args(phi) != 2) return opaque(value);
    tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
    // GCC passes a bound that it loads again after each store on to the next iteration.
    if (is_loaded_again(next, loop)) return opaque(next);
    Polynomial step;
    for (tree at = next; at != value;) {
      gassign *change = assignment_of(at);
      if (!change || !is_in(loop, change) || !is_whole(at)) return opaque(value);
      tree_code code = gimple_assign_rhs_code(change);
      tree added = gimple_assign_rhs2(change);
      at = gimple_assign_rhs1(change);
      if (CONVERT_EXPR_CODE_P(code) || code == SSA_NAME) continue;
      if (code == PLUS_EXPR && is_made_outside(at, loop)) std::swap(at, added);
      if ((code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR) || !is_made_outside(added, loop))
        return opaque(value);
      step = step + of(added) * (code == MINUS_EXPR ? -1 : 1);
    }
    return of(PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop))) + step * Polynomial::variable(iteration(loop));
  }

  // This expands nothing, since it is asked while a value of the loop is only half expanded.
  bool is_loaded_again(tree value, const Loop *loop) const {
    gassign *load = assignment_of(value);
    if (!load || !gimple_assign_load_p(load) || gimple_has_volatile_ops(load) || has_calls) return false;
    for (tree each : uses_of(load)) {
      if (!is_made_outside(each, loop)) return false;
    }
    for (gimple *store : stores) {
      if (operand_equal_p(gimple_get_lhs(store), gimple_assign_rhs1(load), 0)) return false;
    }
    return true;
  }

  static bool is_made_outside(tree value, const Loop *loop) {
    return TREE_CODE(value) != SSA_NAME || !is_in(loop, SSA_NAME_DEF_STMT(value));
  }

  bool variable_varies(int number, const Loop *loop) {
    Variable variable = variables[number];
    if (variable.loop) return contains(loop, variable.loop);
    if (is_made_outside(variable.value, loop)) return false;
    if (!varying.emplace(std::make_pair(number, loop), true).second) return varying[{number, loop}];
    gassign *made_by = assignment_of(variable.value);
    if (!made_by) return true;
    bool found = false;
    if (gimple_assign_load_p(made_by)) {
      found = may_change(made_by, loop) || varies(address(gimple_assign_rhs1(made_by)), loop);
    } else {
      for (tree operand : uses_of(made_by)) found = found || varies(of(operand), loop);
    }
    return varying[{number, loop}] = found;
  }
};

}  // namespace fujizuka
