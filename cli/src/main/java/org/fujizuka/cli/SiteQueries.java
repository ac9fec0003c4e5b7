package org.fujizuka.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.config.BadInput;
import org.fujizuka.config.Machine;
import org.fujizuka.config.Packaging;
import org.fujizuka.config.Site;
import org.fujizuka.jobs.InputLines;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that tell of the site and the machine. */
final class SiteQueries {
  private SiteQueries() {}

  /** {@code pjacl}. */
  @Command(
      name = "pjacl",
      description = "Show a resource group's limits.",
      footer = {"", "Example: fujizuka pjacl --rg large"})
  static final class Acl implements Runnable {
    @Mixin SiteOptions site = new SiteOptions();

    @Option(
        names = {"--rg", "--rscgrp"},
        paramLabel = "GROUP",
        description = "Default: the site's first.")
    @Nullable String name;

    @Override
    public void run() {
      Machine machine = site.load();
      Site.Group group =
          name == null
              ? machine.site().groups().getFirst()
              : machine
                  .site()
                  .named(name)
                  .orElseThrow(
                      () ->
                          new BadInput(
                              "[ERR.] PJM 0058 pjacl rscgrp="
                                  + name
                                  + " does not exist. Define it in a --site file."));
      String most = (machine.storage().limits().temporaryBytes() >> 20) + "Mi";
      String hours = String.format(Locale.ROOT, "%02d:00:00", group.maxElapseSeconds() / 3600);
      Terminal.say("defines");
      row("default rscunit", machine.site().resourceUnit(), "", "");
      row("default rscgroup", group.name(), "", "");
      row("default allocation mode", group.modes().getFirst().word(), "", "");
      Terminal.say("\npjsub option parameters");
      row("(-L/--rsc-list)", "lower", "upper", "default");
      row("  (elapse=)", "00:00:01", hours, hours);
      row(
          "  (node=)",
          group.minNodes(),
          Math.min(group.maxNodes(), machine.topology().whole().nodes()),
          group.defaultNodes());
      row("(--llio)", "lower", "upper", "default");
      row("  (localtmp-size=)", "0Mi", most, "0Mi");
      row("  (sharedtmp-size=)", "0Mi", most, "0Mi");
      Terminal.say("\nexecute");
      Arrays.stream(Site.Mode.values())
          .forEach(mode -> allows(mode.word(), group.modes().contains(mode)));
      Stream.of("strict", "strict-io")
          .forEach(word -> allows(word, group.modes().contains(Site.Mode.TORUS)));
      allows("io-exclusive", group.ioExclusive());
    }

    private static void allows(String word, boolean enabled) {
      row("pjsub(" + word + ")", enabled ? "enable" : "disable", "", "");
    }

    private static void row(String title, Object lower, Object upper, Object standard) {
      Terminal.say(
          String.format(Locale.ROOT, "    %-28s %-14s %-14s %s", title, lower, upper, standard)
              .stripTrailing());
    }
  }

  /** {@code idcheck}. */
  @Command(
      name = "idcheck",
      description = "Show the role of nodes: BIO, SIO, GIO or CN.",
      footer = {"", "Example: fujizuka idcheck -n 0x01010002"})
  static final class IdCheck implements Runnable {
    @Mixin SiteOptions site = new SiteOptions();

    @Option(names = "-n", paramLabel = "ID", split = ",", description = "Such as 0x01010002.")
    List<String> ids = new ArrayList<>();

    @Option(names = "-f", paramLabel = "FILE", description = "One ID a line.")
    @Nullable Path file;

    @Override
    public void run() {
      if (ids.isEmpty() && file == null) {
        throw new Usage("Give -n or -f");
      }
      Packaging packaging = site.load().packaging();
      List<String> lines =
          ids.stream()
              .map(id -> line(packaging, id.strip(), ""))
              .collect(Collectors.toCollection(ArrayList::new));
      Optional.ofNullable(file)
          .ifPresent(
              path ->
                  InputLines.read(
                      path,
                      "file",
                      (number, id) -> lines.add(line(packaging, id, path + ":" + number + ": "))));
      lines.forEach(Terminal::say);
    }

    private static String line(Packaging packaging, String id, String where) {
      return id
          + " "
          + Optional.of(id)
              .filter(text -> text.matches("(?i)(0x)?\\p{XDigit}{8}"))
              .flatMap(
                  text ->
                      packaging.roleOf(HexFormat.fromHexDigits(text.substring(text.length() - 8))))
              .orElseThrow(
                  () ->
                      new BadInput(
                          where
                              + "'"
                              + id
                              + "' is no node's ID. Write 8 hexadecimal digits, as in "
                              + packaging.firstId()
                              + "."));
    }
  }

  /** {@code fujizuka env}. */
  @Command(
      name = "env",
      description = "Put PJM's commands and the compilers on the PATH.",
      footer = {"", "Example: eval \"$$(fujizuka env)\""})
  static final class Env implements Runnable {
    @Override
    public void run() {
      Path launcher =
          Path.of(
              Optional.ofNullable(System.getenv("FUJIZUKA_LAUNCHER"))
                  .orElseThrow(
                      () ->
                          new BadInput(
                              "env needs the launcher, ./fujizuka. Use the subcommands here.")));
      System.out.println(
          "export PATH='"
              + launcher.resolveSibling("bin").toString().replace("'", "'\\''")
              + "':\"$PATH\"");
    }
  }
}
