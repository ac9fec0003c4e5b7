// The compiler and the flags that would build this file on the real machine. The wrappers pass them as arguments.
#pragma once

#include "gcc.h"

namespace fujizuka {

struct Style {
  int flags = 0;
  bool vectorises = false;
  // Fujitsu's own compiler, as opposed to its Clang mode and to GCC.
  bool traditional = false;
  bool reads_directives = false;
  bool parallelises = false;
  bool trusts_pointers = false;
  bool calls_matrix_product = false;

  bool has(style_flag flag) const { return flags & flag; }

  bool set(const std::string &word) {
    static const std::map<std::string, int> bits = {
        {"pipelines", STYLE_PIPELINES},       {"estimates_division", STYLE_ESTIMATES_DIVISION},
        {"inlines_math", STYLE_INLINES_MATH}, {"fills_lines", STYLE_FILLS_LINES},
        {"unrolls", STYLE_UNROLLS},           {"short_vectors", STYLE_SHORT_VECTORS}};
    static const std::map<std::string, bool Style::*> switches = {
        {"vectorises", &Style::vectorises},
        {"traditional", &Style::traditional},
        {"reads_directives", &Style::reads_directives},
        {"parallelises", &Style::parallelises},
        {"trusts_pointers", &Style::trusts_pointers},
        {"calls_matrix_product", &Style::calls_matrix_product}};
    if (bits.count(word)) flags |= bits.at(word);
    if (switches.count(word)) this->*switches.at(word) = true;
    return bits.count(word) || switches.count(word);
  }
};

static Style style;

}  // namespace fujizuka
