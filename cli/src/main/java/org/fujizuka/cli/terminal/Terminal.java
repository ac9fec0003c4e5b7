package org.fujizuka.cli.terminal;

import org.fujizuka.cluster.Finding;

/** Prints lines, so that a user's text in them cannot steer the terminal. */
public final class Terminal {
  private Terminal() {}

  /** A line on standard output. */
  public static void say(String line) {
    System.out.println(printable(line));
  }

  /** A line on standard error. */
  public static void reply(String line) {
    System.err.println(printable(line));
  }

  /** A line on standard error that belongs to no job script. */
  public static void complain(String line) {
    reply("fujizuka: " + line);
  }

  /** A finding on standard error, in the form of a compiler's message. */
  public static void show(String script, Finding finding) {
    reply(script + (finding.line() > 0 ? ":" + finding.line() : "") + ": " + finding);
  }

  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\n\t]]", "?");
  }
}
