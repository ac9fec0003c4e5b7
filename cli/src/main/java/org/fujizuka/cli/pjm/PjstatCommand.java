package org.fujizuka.cli.pjm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fujizuka.cli.options.SiteOptions;
import org.fujizuka.cli.pjm.StatusItem.Line;
import org.fujizuka.cli.terminal.Terminal;
import org.fujizuka.config.Machine;
import org.fujizuka.config.input.BadInput;
import org.fujizuka.jobs.StatsFile;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.pjsub.JobIdRange;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.runtime.spool.SpoolEntry.Row;
import org.fujizuka.runtime.spool.SpooledJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pjstat}. */
@Command(
    name = "pjstat",
    description = "List the jobs that pjsub has queued.",
    sortOptions = false,
    footer = {"", "Example: fujizuka pjstat -H -v"})
public final class PjstatCommand implements Runnable {
  private static final List<String> COUNTED =
      List.of("ACC", "QUE", "RUN", "RNO", "HLD", "ERR", "SPD", "RJT", "EXT", "CCL");

  @Option(
      names = {"-H", "--history"},
      description = "Those that have ended instead. day=N or start=DATE,end=DATE may follow.")
  boolean history;

  @Option(
      names = {"-E", "--expand"},
      description = "Also each part of a bulk or a step job.")
  boolean expand;

  @Option(
      names = {"-v", "--verbose"},
      description = "Also the exit status, the PJM code, the reason and more.")
  boolean verbose;

  @Option(names = "--pattern", paramLabel = "1", description = "With -v, three more columns.")
  int pattern;

  @Option(names = "-s", description = "Each job's statistics.")
  boolean statistics;

  @Option(names = "-S", description = "Those of its nodes too.")
  boolean nodeStatistics;

  @Option(names = "--choose", paramLabel = "ITEM,...", description = "These items, in this order.")
  @Nullable String choose;

  @Option(names = "--filter", paramLabel = "ITEM=V[+V],...", description = "Only such jobs.")
  @Nullable String filter;

  @Option(names = "--sort", paramLabel = "ITEM:A|D,...", description = "Default: by ID.")
  @Nullable String sort;

  @Option(
      names = {"--rscunit", "--ru"},
      arity = "0..1",
      paramLabel = "UNIT,...",
      description = "By resource unit.")
  @Nullable String units;

  @Option(
      names = {"--rscgrp", "--rg"},
      arity = "0..1",
      paramLabel = "GROUP,...",
      description = "By resource group.")
  @Nullable String groups;

  @Option(names = "--data", description = "Join the fields with a delimiter.")
  boolean data;

  @Option(names = "--delimiter", paramLabel = "TEXT", description = "Default: a comma.")
  String delimiter = ",";

  @Option(names = "--summary", description = "Only the number of jobs in each state.")
  boolean summary;

  @Option(names = "--with-summary", description = "Those numbers, and the jobs.")
  boolean withSummary;

  @Option(names = "--rsc", description = "The resource groups instead.")
  boolean resources;

  @Option(
      names = {"-A", "--all", "--shape"},
      description = "No effect: all jobs are yours, and any shape may be asked for.")
  boolean all;

  @Option(
      names = {"-c", "--user", "--group"},
      paramLabel = "NAME",
      description = "No effect: there is one cluster and one user.")
  @Nullable String owner;

  @Option(
      names = {"--limit", "-X"},
      description = "Not modelled: a user's quotas, and the nodes of running ranks.")
  boolean unmodelled;

  @Mixin SiteOptions site = new SiteOptions();

  @Parameters(paramLabel = "ID", description = "Or a range, such as 1-9.")
  List<String> words = new ArrayList<>();

  @Override
  public void run() {
    if (Stream.of(verbose, statistics, nodeStatistics).filter(given -> given).count() > 1) {
      throw new BadInput(
          "[ERR.] PJM 0202 pjstat Invalid combination of options: "
              + (verbose ? "-v" : "-s")
              + " and "
              + (nodeStatistics ? "-S" : "-s")
              + ". Keep one of them.");
    } else if (unmodelled) {
      Terminal.reply("pjstat: --limit and -X are not modelled, and show nothing. See pjstat -S.");
    } else if (resources) {
      listGroups();
    } else {
      list(lines());
    }
  }

  private void list(List<Line> lines) {
    if (summary || withSummary) {
      summarise(lines);
    }
    if (summary) {
      return;
    } else if (statistics || nodeStatistics) {
      lines.forEach(this::describe);
      return;
    }
    lines.stream()
        .collect(Collectors.groupingBy(this::heading, LinkedHashMap::new, Collectors.toList()))
        .forEach(this::table);
  }

  private List<Line> lines() {
    Map<Boolean, List<String>> byKind =
        words.stream().collect(Collectors.partitioningBy(word -> history && word.contains("=")));
    Predicate<Instant> period =
        byKind.getOrDefault(true, List.of()).stream()
            .map(StatusQuery::period)
            .reduce(_ -> true, Predicate::and);
    List<JobIdRange> ids =
        byKind.getOrDefault(false, List.of()).stream()
            .map(word -> JobIdRange.parse(word, "0211 pjstat"))
            .toList();
    return SpooledJob.ofUser().stream()
        .flatMap(job -> linesOf(job, ids))
        .filter(line -> period.test(line.current().entry().changed(line.current().id())))
        .filter(line -> isAmong(units, StatusItem.RSCU.of(line)))
        .filter(line -> isAmong(groups, StatusItem.RSCG.of(line)))
        .filter(filter == null ? _ -> true : StatusQuery.filter(filter))
        .sorted(sort == null ? (_, _) -> 0 : StatusQuery.order(sort))
        .toList();
  }

  private static boolean isAmong(@Nullable String list, String name) {
    return list == null || list.isEmpty() || List.of(list.split(",", -1)).contains(name);
  }

  /** A job with parts goes to the history as a whole. */
  private Stream<Line> linesOf(SpooledJob job, List<JobIdRange> ids) {
    List<Row> rows = job.rows().stream().filter(row -> !row.get("hidden").equals("true")).toList();
    if (rows.isEmpty() || rows.stream().allMatch(Row::isOver) != history) {
      return Stream.empty();
    }
    boolean named = ids.isEmpty() || ids.stream().anyMatch(each -> each.namesWhole(job.number()));
    boolean hasParts = job.model() != SubJobs.Model.NM;
    return Stream.concat(
        Stream.of(new Line(rows, hasParts)).filter(_ -> named),
        rows.stream()
            .filter(
                row ->
                    (named && hasParts && expand)
                        || ids.stream().anyMatch(each -> each.namesPart(row.id())))
            .map(row -> new Line(List.of(row), false)));
  }

  private String heading(Line line) {
    return data
        ? ""
        : (units == null && groups == null ? "" : "[ RSCUNIT: " + StatusItem.RSCU.of(line) + " ]\n")
            + (groups == null ? "" : "[ RSCGRP: " + StatusItem.RSCG.of(line) + " ]\n");
  }

  private void table(String heading, List<Line> lines) {
    List<StatusItem> items =
        choose != null
            ? StatusQuery.chosen(choose)
            : verbose
                ? StatusItem.upTo(pattern == 1 ? StatusItem.RSCU : StatusItem.ERMSG)
                : StatusItem.STANDARD;
    heading.lines().forEach(Terminal::say);
    row("H", items, item -> item.header);
    lines.forEach(
        line ->
            row(
                "",
                items,
                item ->
                    item == StatusItem.JNAM
                        ? item.of(line).replaceAll("\\s", "_")
                        : item.of(line)));
  }

  private void row(String mark, List<StatusItem> items, Function<StatusItem, String> field) {
    Terminal.say(
        data
            ? mark + delimiter + items.stream().map(field).collect(Collectors.joining(delimiter))
            : items.stream()
                .map(item -> String.format(Locale.ROOT, "%-" + item.width + "s", field.apply(item)))
                .collect(Collectors.joining(" "))
                .stripTrailing());
  }

  private static void summarise(List<Line> lines) {
    Terminal.say("  ACCEPT QUEUED RUNING RUNOUT   HOLD  ERROR SUSPND REJECT   EXIT CANCEL  TOTAL");
    count(
        " ",
        lines.stream()
            .filter(line -> line.whole() || line.current().id().model() == SubJobs.Model.NM)
            .map(Line::current)
            .toList());
    count(
        "s",
        lines.stream()
            .flatMap(line -> line.rows().stream())
            .collect(Collectors.toMap(Row::id, row -> row, (one, _) -> one))
            .values()
            .stream()
            .toList());
    Terminal.say("");
  }

  private static void count(String mark, List<Row> rows) {
    Terminal.say(
        Stream.concat(
                COUNTED.stream()
                    .map(state -> rows.stream().filter(row -> row.state().equals(state)).count()),
                Stream.of(rows.size()))
            .map(count -> String.format(Locale.ROOT, " %6d", count))
            .collect(Collectors.joining("", mark, "")));
  }

  /** The rows of its statistics file, once it has one, and then those that the spool adds. */
  private void describe(Line line) {
    List<String> written = line.whole() ? List.of() : statisticsOf(line.current());
    Map<String, String> rows = new LinkedHashMap<>();
    List<String> own = written.stream().skip(2).takeWhile(text -> !text.isEmpty()).toList();
    own.forEach(text -> rows.put(text.split(":", 2)[0].strip(), text));
    Arrays.stream(StatusItem.values())
        .filter(item -> !item.title.isEmpty())
        .forEach(item -> rows.putIfAbsent(item.title, StatsFile.line(item.title, item.of(line))));
    Terminal.say(StatsFile.HEADING);
    Terminal.say("");
    (choose == null
            ? rows.values().stream()
            : StatusQuery.chosen(choose).stream()
                .flatMap(item -> Stream.ofNullable(rows.get(item.title))))
        .forEach(Terminal::say);
    written.stream().skip(2L + own.size()).filter(_ -> nodeStatistics).forEach(Terminal::say);
    Terminal.say("");
  }

  private static List<String> statisticsOf(Row row) {
    Path file = row.entry().statistics(row.id());
    try {
      return Files.exists(file) ? Files.readAllLines(file) : List.of();
    } catch (IOException e) {
      throw new BadInput("cannot read " + file + ": " + FileErrors.reason(e) + ". Remove it.");
    }
  }

  private void listGroups() {
    Machine machine = site.load();
    int nodes = machine.topology().whole().nodes();
    String format = "%-28s %-12s %-26s %s";
    Terminal.say(
        String.format(Locale.ROOT, format, "RSCUNIT", "RSCUNIT_SIZE", "RSCGRP", "RSCGRP_SIZE"));
    String unit = machine.site().resourceUnit();
    machine.site().groups().stream()
        .filter(group -> isAmong(units, unit) && isAmong(groups, group.name()))
        .map(
            group ->
                String.format(
                    Locale.ROOT,
                    format,
                    unit + "[ENABLE,START]",
                    nodes,
                    group.name() + "[ENABLE,START]",
                    Math.min(nodes, group.maxNodes())))
        .forEach(Terminal::say);
  }
}
