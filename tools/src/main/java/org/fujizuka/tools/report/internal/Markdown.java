package org.fujizuka.tools.report.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.internal.Refusals;

/** Writes the file of {@code --summary}: a report's text and tables, with no charts. */
public final class Markdown {
  private static final Pattern MARKUP =
      Pattern.compile(
          "[\\\\`*\\[\\]<>|&#~$@!]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|:(?=//)|(?<=www)\\.");
  private static final Pattern BACKQUOTES = Pattern.compile("`+");

  /** A longer table is cut, since a summary is read whole. */
  private static final int MOST_ROWS = 6;

  private final StringBuilder text = new StringBuilder("<!-- Written by Fujizuka. -->\n");

  private Markdown() {}

  public static void write(Path file, List<ReportedJob> jobs) {
    PageData data = PageData.of(jobs);
    Markdown summary = new Markdown();
    data.jobs().forEach(job -> summary.add(data.viewOf(job)));
    Refusals.asIllegalArgument(
        () -> new OutputFile(OutputFile.Kind.SUMMARY, file).write(out -> out.append(summary.text)));
  }

  private void add(JobView job) {
    paragraph("## " + escaped(job.title()) + ": " + job.status());
    if (!job.facts().isEmpty()) {
      table(
          List.of(
              job.facts().stream().map(List::getFirst).toList(),
              job.facts().stream().map(List::getLast).toList()));
      table(List.of(JobView.PARTS, Arrays.stream(job.times()).mapToObj(Numbers::seconds).toList()));
      paragraph("These times are emulated, for the mean rank. " + escaped(job.timing()));
    }
    list(
        "Why it took so long",
        job.causes().stream()
            .map(cause -> "**" + escaped(cause.title()) + ".** " + escaped(cause.text()))
            .toList());
    list(
        "Findings",
        job.findings().stream()
            .map(
                note ->
                    note.severity()
                        + (note.line() > 0 ? ", line " + note.line() : "")
                        + ": "
                        + escaped(note.message()))
            .toList());
    Stream.of(
            job.sections(),
            job.launches().stream()
                .max(Comparator.comparingDouble(LaunchView::seconds))
                .map(LaunchView::sections)
                .orElse(List.of()),
            job.lastSections())
        .flatMap(List::stream)
        .forEach(this::add);
  }

  private void add(Section section) {
    paragraph("### " + escaped(section.title()));
    for (Section.Block block : section.blocks()) {
      List<String> first = block.texts().getFirst();
      switch (block.kind()) {
        case HEADING -> paragraph("#### " + escaped(first.getFirst()));
        case NOTE, PARAGRAPH ->
            paragraph(
                IntStream.range(0, first.size())
                    .mapToObj(at -> at % 2 == 0 ? escaped(first.get(at)) : code(first.get(at)))
                    .collect(Collectors.joining()));
        case TABLE -> table(block.texts());
      }
    }
  }

  private void list(String title, List<String> items) {
    if (!items.isEmpty()) {
      paragraph("### " + title);
      paragraph(items.stream().map(item -> "- " + item).collect(Collectors.joining("\n")));
    }
  }

  private void table(List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    rows.stream()
        .limit(1L + MOST_ROWS)
        .forEach(
            row ->
                lines.add(
                    row.stream()
                        .map(Markdown::escaped)
                        .collect(Collectors.joining(" | ", "| ", " |"))));
    lines.add(1, "|" + "---|".repeat(rows.getFirst().size()));
    paragraph(String.join("\n", lines));
    if (rows.size() > 1 + MOST_ROWS) {
      paragraph("The report has " + Numbers.count(rows.size() - 1L - MOST_ROWS, "more row") + ".");
    }
  }

  private void paragraph(String lines) {
    text.append('\n').append(lines).append('\n');
  }

  private static String oneLine(String given) {
    return given.replaceAll("\\s*\\R\\s*", " ");
  }

  private static String escaped(String given) {
    return MARKUP.matcher(given).replaceAll("\\\\$0").replaceAll("\\s*\\R\\s*", "<br>");
  }

  /** Code is fenced by more backquotes than it has in a row. */
  private static String code(String given) {
    int most =
        BACKQUOTES.matcher(given).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(most + 1);
    return most == 0 ? fence + oneLine(given) + fence : fence + " " + oneLine(given) + " " + fence;
  }
}
