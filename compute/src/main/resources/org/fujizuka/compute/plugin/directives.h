// Fujitsu's tuning directives. GCC drops them, so they are read from the lines of the source above a loop.
#pragma once

#include "names.h"
#include "style.h"

namespace fujizuka {

// Removes C's comments from a line. "is_open" says whether one goes on from the line before, and into the next.
inline std::string without_comments(const std::string &line, bool &is_open) {
  std::string code;
  bool is_quoted = false;
  for (size_t at = 0; at < line.size(); at++) {
    std::string pair = line.substr(at, 2);
    if (!is_quoted && pair == (is_open ? "*/" : "/*")) {
      is_open = !is_open;
      at++;
    } else if (!is_open) {
      if (!is_quoted && pair == "//") break;
      is_quoted ^= line[at] == '"' && !(at && strchr("\\'", line[at - 1]));
      code += line[at];
    }
  }
  return code;
}

// A file's lines, in lower case, and without white space and C's comments.
inline const std::vector<std::string> &lines_of(const char *file) {
  static std::map<std::string, std::vector<std::string>> known;
  if (!known.count(file)) {
    std::vector<std::string> &lines = known[file];
    std::ifstream in(file);
    bool is_in_comment = false;
    for (std::string line; std::getline(in, line);) {
      lines.emplace_back();
      for (char each : is_fortran() ? line : without_comments(line, is_in_comment)) {
        if (!ISSPACE(each)) lines.back() += TOLOWER(each);
      }
    }
  }
  return known[file];
}

inline bool starts_with(const std::string &text, const char *start) { return text.rfind(start, 0) == 0; }

inline bool is_directive_or_comment(const std::string &line) {
  if (line.empty()) return true;
  return is_fortran() ? line[0] == '!' || line[0] == '*'
                      : starts_with(line, "#pragma") || starts_with(line, "_pragma(");
}

// The words of a directive for a loop, a procedure or the whole file, with a comma before them, or else nothing.
inline std::string words_of(const std::string &line, const std::string &scope) {
  for (std::string start : {"#pragma" + scope, "#pragmafj" + scope, "_pragma(\"" + scope, "_pragma(\"fj" + scope}) {
    if (starts_with(line, start.c_str())) return "," + line.substr(start.size());
  }
  return scope == "loop" && (starts_with(line, "!ocl") || starts_with(line, "*ocl")) ? "," + line.substr(4) : "";
}

inline bool has_location(gimple *statement) {
  return statement && LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION;
}

inline bool starts_loop(const std::string &line) {
  return starts_with(line, "for(") || (starts_with(line, "do") && line.find('=') < line.find(','));
}

// The line of a loop's "for" or DO is that of its test. OpenMP's tests have no line, so then it is the one above the
// body.
inline expanded_location location_of(const Loop *loop) {
  const int most_lines_above = 6;
  for (edge exit : get_loop_exit_edges(loop)) {
    if (has_location(last_of(exit->src))) return expand_location(gimple_location(last_of(exit->src)));
  }
  for (gimple *each : statements_of(loop->header)) {
    if (!has_location(each)) continue;
    expanded_location body = expand_location(gimple_location(each));
    const std::vector<std::string> &lines = lines_of(body.file);
    for (int line = std::min<int>(body.line, lines.size()); line > 0 && line >= body.line - most_lines_above; line--) {
      if (starts_loop(lines[line - 1])) return body.line = line, body;
    }
    return body;
  }
  return expand_location(DECL_SOURCE_LOCATION(current_function_decl));
}

inline std::string directives_of(const Loop *loop) {
  expanded_location where = location_of(loop);
  if (!style.reads_directives || !where.file) return "";
  const std::vector<std::string> &lines = lines_of(where.file);
  // An OpenMP loop may have the line of its own directive.
  size_t own = where.line - 1;
  while (own < lines.size() && is_directive_or_comment(lines[own])) own++;
  std::string found;
  for (size_t at = std::min(own, lines.size()); at-- > 0 && is_directive_or_comment(lines[at]);) {
    found += words_of(lines[at], "loop");
  }
  size_t function_line = DECL_SOURCE_LINE(source_function(loop));
  for (size_t at = 0; !is_fortran() && at < std::min(own, lines.size()); at++) {
    if (lines[at].empty() || !is_directive_or_comment(lines[at])) continue;
    found += words_of(lines[at], "global") + (at >= function_line ? words_of(lines[at], "procedure") : "");
  }
  return found;
}

inline bool has_directive(const Loop *loop, const char *name) {
  return directives_of(loop).find(std::string(",") + name) != std::string::npos;
}

// Whether the programmer has promised that the iterations do not depend on each other.
inline bool is_declared_independent(const Loop *loop) {
  if (loop->safelen > 1) return true;
  for (; loop_outer(loop); loop = loop_outer(loop)) {
    if (has_directive(loop, "norecurrence") || has_directive(loop, "novrec") || has_directive(loop, "noalias"))
      return true;
  }
  return false;
}

// GCC forgets "restrict" on local pointers, so a file that uses the word is taken to use it where it matters.
inline bool mentions_restrict(const Loop *loop) {
  static std::map<std::string, bool> known;
  const char *file = location_of(loop).file;
  if (!file) return false;
  if (!known.count(file)) {
    known[file] = false;
    for (const std::string &line : lines_of(file)) known[file] |= line.find("restrict") != std::string::npos;
  }
  return known[file];
}

}  // namespace fujizuka
