package org.fujizuka.jobs.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts a script into simple commands, as far as that can be done without running it. It never
 * fails.
 */
public final class ShellText {
  /**
   * A simple command, with its words as written.
   *
   * @param certain whether it is outside every condition, loop, function and subshell
   * @param readsFile whether its standard input is redirected
   */
  public record Command(
      int line, List<String> words, boolean certain, boolean background, boolean readsFile) {}

  private static final Set<String> OPENING = Set.of("if", "while", "until", "for", "case", "{");
  private static final Set<String> CLOSING = Set.of("fi", "done", "esac", "}");
  private static final Set<String> PASSED = Set.of("then", "else", "elif", "do", "!", "function");

  private final String text;
  private final List<Command> commands = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private final Deque<String> hereDocuments = new ArrayDeque<>();
  private int at;
  private int line = 1;
  private int firstLine;
  private int depth;
  private int parentheses;
  private int pipelineStart;
  private boolean conditional;
  private boolean readsFile;

  private ShellText(String text) {
    this.text = text;
  }

  public static List<Command> commands(String text) {
    ShellText reader = new ShellText(text);
    while (reader.at < text.length()) {
      reader.next();
    }
    reader.end();
    return reader.commands;
  }

  private void next() {
    char c = text.charAt(at);
    if (c == ' ' || c == '\t') {
      at++;
    } else if (text.startsWith("\\\n", at)) {
      at += 2;
      line++;
    } else if (c == '#') {
      at = endOfLine();
    } else if (c == '<' || c == '>' || text.startsWith("&>", at)) {
      redirection();
    } else if ("\n;&|()".indexOf(c) >= 0) {
      separator(c);
    } else {
      firstLine = words.isEmpty() ? line : firstLine;
      add(word());
    }
  }

  private void add(String word) {
    boolean isDescriptor =
        word.matches("\\d") && at < text.length() && "<>".indexOf(text.charAt(at)) >= 0;
    if (words.isEmpty() && (OPENING.contains(word) || CLOSING.contains(word))) {
      depth = Math.max(0, depth + (OPENING.contains(word) ? 1 : -1));
      Optional.of(word).filter("for"::equals).ifPresent(words::add);
    } else if (!isDescriptor && !(words.isEmpty() && PASSED.contains(word))) {
      words.add(word);
    }
  }

  private int endOfLine() {
    int end = text.indexOf('\n', at);
    return end < 0 ? text.length() : end;
  }

  private void separator(char c) {
    boolean doubled = (c == '&' || c == '|') && text.startsWith("" + c + c, at);
    at += doubled ? 2 : 1;
    boolean continues = words.isEmpty();
    end();
    if (c == '&' && !doubled) {
      commands
          .subList(pipelineStart, commands.size())
          .replaceAll(
              each ->
                  new Command(each.line(), each.words(), each.certain(), true, each.readsFile()));
    }
    pipelineStart = c == '|' && !doubled ? pipelineStart : commands.size();
    conditional = doubled || (conditional && continues);
    parentheses = Math.max(0, parentheses + nesting(c));
    if (c == '\n') {
      line++;
      skipHereDocuments();
    }
  }

  private void skipHereDocuments() {
    while (!hereDocuments.isEmpty() && at < text.length()) {
      int end = endOfLine();
      if (text.substring(at, end).strip().equals(hereDocuments.element())) {
        hereDocuments.remove();
      }
      at = end + 1;
      line++;
    }
  }

  private void end() {
    if (!words.isEmpty()) {
      commands.add(
          new Command(
              firstLine,
              List.copyOf(words),
              depth + parentheses == 0 && !conditional,
              false,
              readsFile));
    }
    words.clear();
    readsFile = false;
  }

  private void redirection() {
    int from = at;
    while (at < text.length() && "<>&-|".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    String operator = text.substring(from, at);
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    String target = word();
    readsFile |= operator.startsWith("<") && !target.equals("/dev/null");
    if (operator.matches("<<-?")) {
      hereDocuments.add(target.replaceAll("['\"\\\\]", ""));
    }
  }

  /** Reads one word, keeping its quotes and any substitutions in it whole. */
  private String word() {
    int from = at;
    char quote = 0;
    int nesting = 0;
    for (;
        at < text.length()
            && (quote != 0
                || nesting > 0
                || " \t\n;&|()<>".indexOf(text.charAt(at)) < 0
                || opens());
        at++) {
      char c = text.charAt(at);
      if (c == '\\' && quote != '\'') {
        at++;
      } else if (quote == 0 ? "'\"`".indexOf(c) >= 0 : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote == 0) {
        nesting += nesting(c);
      }
    }
    at = Math.min(at, text.length());
    line += (int) text.substring(from, at).chars().filter(c -> c == '\n').count();
    return text.substring(from, at);
  }

  private static int nesting(char c) {
    return c == '(' ? 1 : c == ')' ? -1 : 0;
  }

  private boolean opens() {
    return text.charAt(at) == '(' && at > 0 && "$=".indexOf(text.charAt(at - 1)) >= 0;
  }
}
