package org.fujizuka.tools.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.runtime.batch.Batch;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.tools.internal.Refusals;
import org.jspecify.annotations.Nullable;

/**
 * Writes the page of {@code --report}: its markup, its script, ECharts and the data, in one file.
 */
public final class Page {
  /**
   * So many launches are drawn in full detail. With more, each is coarser, which bounds the page's
   * size.
   */
  private static final double DETAILED_LAUNCHES = 3;

  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final Pattern PLACEHOLDER = Pattern.compile("<!-- (\\w+) -->");

  /** All that the page's script reads. */
  record Data(List<JobView> jobs, int jobsLeftOut, @Nullable ComparisonView comparison) {}

  private Page() {}

  public static void write(Path file, List<ReportedJob> jobs, Optional<ComparisonView> comparison) {
    ReportedJob.requireRecorded(jobs);
    Refusals.asIllegalArgument(
        () ->
            new OutputFile(OutputFile.Kind.REPORT, file)
                .write(out -> write(out, jobs, comparison)));
  }

  private static void write(Writer out, List<ReportedJob> jobs, Optional<ComparisonView> comparison)
      throws IOException {
    List<ReportedJob> shown = jobs.subList(0, Math.min(jobs.size(), Batch.MOST_RECORDED_JOBS));
    double detail =
        Math.min(
            1, DETAILED_LAUNCHES / shown.stream().mapToInt(job -> job.launches().size()).sum());
    Data page =
        new Data(
            shown.stream().map(job -> JobView.of(job, detail)).toList(),
            jobs.size() - shown.size(),
            comparison.orElse(null));
    // Escaping '<' keeps a user's text from ending the script element that holds the data.
    String data = new ObjectMapper().writeValueAsString(page).replace("<", "\\u003c");
    Map<String, String> parts =
        Map.of(
            "style", "<style>" + resource("report.css") + "</style>",
            "data", "<script type=\"application/json\" id=\"data\">" + data + "</script>",
            "scripts",
                "<script>"
                    + resource(ECHARTS)
                    + "</script>\n<script>"
                    + resource("charts.js")
                    + resource("report.js")
                    + "</script>");
    out.write(
        PLACEHOLDER
            .matcher(resource("report.html"))
            .replaceAll(
                place -> Matcher.quoteReplacement(requireNonNull(parts.get(place.group(1))))));
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
