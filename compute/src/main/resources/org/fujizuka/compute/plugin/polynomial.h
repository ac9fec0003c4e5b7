// Polynomials with whole coefficients, in which addresses and loop bounds are written.
#pragma once

#include "gcc.h"

namespace fujizuka {

class Polynomial {
 public:
  // The numbers of the variables that a term multiplies, in rising order.
  using Product = std::vector<int>;

  std::map<Product, long> terms;

  Polynomial(long constant = 0) { add({}, constant); }

  static Polynomial variable(int number) {
    Polynomial made;
    made.add({number}, 1);
    return made;
  }

  long constant() const { return terms.count({}) ? terms.at({}) : 0; }
  bool is_constant() const { return terms.size() == terms.count({}); }
  bool is_zero() const { return terms.empty(); }
  bool operator==(const Polynomial &other) const { return terms == other.terms; }
  bool operator<(const Polynomial &other) const { return terms < other.terms; }

  Polynomial operator+(Polynomial other) const {
    for (const auto &term : terms) other.add(term.first, term.second);
    return other;
  }

  Polynomial operator-(const Polynomial &other) const { return *this + other * -1; }

  Polynomial operator*(const Polynomial &other) const {
    Polynomial made;
    for (const auto &left : terms) {
      for (const auto &right : other.terms) {
        Product product = left.first;
        product.insert(product.end(), right.first.begin(), right.first.end());
        std::sort(product.begin(), product.end());
        made.add(product, (unsigned long)left.second * right.second);
      }
    }
    return made;
  }

  // The terms that have the variable, each divided by it once.
  Polynomial coefficient(int variable) const {
    Polynomial made;
    for (const auto &term : terms) {
      Product product = term.first;
      auto at = std::find(product.begin(), product.end(), variable);
      if (at == product.end()) continue;
      product.erase(at);
      made.add(product, term.second);
    }
    return made;
  }

  Polynomial without(int number) const { return *this - coefficient(number) * variable(number); }

  std::set<int> variables() const {
    std::set<int> all;
    for (const auto &term : terms) all.insert(term.first.begin(), term.first.end());
    return all;
  }

  size_t degree() const {
    size_t most = 0;
    for (const auto &term : terms) most = std::max(most, term.first.size());
    return most;
  }

 private:
  void add(const Product &product, unsigned long coefficient) {
    if (!(terms[product] = terms[product] + coefficient)) terms.erase(product);
  }
};

}  // namespace fujizuka
