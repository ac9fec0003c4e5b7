# For -Ay: gives the widest kind to an unsigned real literal that is the whole right side of an assignment. The
# assignment then rounds it to the variable's kind. Line markers keep the messages and -g true to the source.

BEGIN {
  columns += 0
  folder_count = split(ENVIRON["FOLDERS"], folders, "\n")
  mark(1, ENVIRON["SOURCE"])
}

{ take($0) }

END { finish() }

function mark(number, name) {
  line_number = number - 1
  file = name
  held[++lines] = "# " number " \"" name "\""
}

# Holds lines until their statement ends. "code" is the statement without blanks, comments and the text of strings,
# and each of its characters has its line and column in "line_of" and "column_of".
function take(line) {
  sub(/\r$/, "", line)
  if (line_number == 0) sub(/^\357\273\277/, "", line)
  if (match(line, /^# [0-9]+ "[^"]*"/)) {
    split(line, parts, "\"")
    return mark(substr(parts[1], 3) + 0, parts[2])
  }
  line_number++
  if (line ~ /^[ \t]*[iI][nN][cC][lL][uU][dD][eE][ \t]*["']/ && include(line)) return
  if (fixed) take_fixed(line); else take_free(line)
}

function hold(line) {
  held[++lines] = line
  place[lines] = "# " (line_number + 1) " \"" file "\""
}

function take_fixed(line,    start, goes_on, last) {
  if (line ~ /^([cC*dD#]|[ \t]*$)/ || (line ~ /^[ \t]*!/ && line !~ /^     !/)) return hold(line)
  if (match(line, /^[ 0-9]*\t/) && RLENGTH <= 6) {
    goes_on = substr(line, RLENGTH + 1, 1) ~ /[1-9]/
    start = RLENGTH + 1 + goes_on
  } else {
    goes_on = substr(line, 6, 1) !~ /^[ 0]?$/
    start = 7
  }
  if (!goes_on) finish()
  hold(line)
  last = columns ? columns + start - 7 : length(line)
  scan(substr(line, 1, last), start)
}

function take_free(line,    start) {
  hold(line)
  if (line ~ /^[ \t]*(!|#|$)/) return
  start = match(line, /^[ \t]*&/) ? RLENGTH + 1 : 1
  scan(line, start)
  if (quote ? line ~ /&[ \t]*$/ : code ~ /&$/) sub(/&$/, "", code); else finish()
}

function scan(line, start,    at, letter) {
  for (at = start; at <= length(line); at++) {
    letter = substr(line, at, 1)
    if (quote) {
      if (letter == quote) quote = ""
    } else if (letter == "!") {
      return
    } else if (letter == ";") {
      end_statement()
    } else if (letter != " " && letter != "\t") {
      if (letter == "'" || letter == "\"") quote = letter
      code = code tolower(letter)
      line_of[length(code)] = lines
      column_of[length(code)] = at
    }
  }
}

# Notes where a statement needs a change. A declaration or a DO loop has "::" or a comma outside all brackets.
function end_statement(    outside, at) {
  outside = code
  while (gsub(/\([^()]*\)/, "@", outside)) continue
  if (outside !~ /::|,/ && match(code, /[a-z0-9_$)]=(([0-9]+\.[0-9]*|\.[0-9]+)([ed][-+]?[0-9]+)?|[0-9]+[ed][-+]?[0-9]+)$/)) {
    for (at = RSTART + 2; at <= length(code); at++) {
      if (substr(code, at, 1) == "d") splice(line_of[at], column_of[at] - 1, 1, "e")
    }
    end_line[++ends] = line_of[length(code)]
    end_column[ends] = column_of[length(code)]
  }
  code = ""
}

function splice(line, after, dropped, text) {
  held[line] = substr(held[line], 1, after) text substr(held[line], after + dropped + 1)
}

# In fixed form the line may be full, so the kind goes on a line of its own, with what follows it.
function add_kind(line, column,    rest) {
  if (!fixed) return splice(line, column, 0, "_16")
  rest = substr(held[line], column + 1, columns ? columns - column : length(held[line]))
  if (line in broken) rest = substr(held[line], column + 1)
  held[line] = substr(held[line], 1, column) "\n     &_16" rest ((line in broken) ? "" : "\n" place[line])
  broken[line] = 1
}

function finish(    at) {
  end_statement()
  for (; ends; ends--) add_kind(end_line[ends], end_column[ends])
  for (at = 1; at <= lines; at++) print held[at]
  split("", broken)
  lines = 0
  quote = ""
}

# Fails if the file is not the user's, as mpif.h is not.
function include(line,    parts, at, path, text, outer, next_number) {
  split(line, parts, /["']/)
  for (at = 1; at <= folder_count; at++) {
    path = parts[2] ~ /^\// ? parts[2] : folders[at] "/" parts[2]
    if ((path in including) || (getline text < path) <= 0) continue
    including[path] = 1
    outer = file
    next_number = line_number + 1
    mark(1, path)
    do take(text); while ((getline text < path) > 0)
    close(path)
    delete including[path]
    mark(next_number, outer)
    return 1
  }
  return 0
}
