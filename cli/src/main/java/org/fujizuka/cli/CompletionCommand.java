package org.fujizuka.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code fujizuka completion}. */
@Command(
    name = "completion",
    description = "Print the script that completes commands and options in bash and zsh.",
    footer = {"", "Example: source <(fujizuka completion)"})
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("fujizuka", Main.commandLine()));
  }
}
