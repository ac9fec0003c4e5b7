package org.fujizuka.tools.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.tools.compare.Ranking;
import org.fujizuka.tools.compare.RankingText;
import org.jspecify.annotations.Nullable;

/**
 * Writes the page of {@code --report}: its markup, its script, ECharts and the data, in one file.
 */
public final class Page {
  /** Of one run, only so many jobs are recorded and shown. */
  public static final int MOST_JOBS = 16;

  /** So many launches fit the page at full detail. More share that room. */
  private static final double ROOMY_LAUNCHES = 3;

  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final Pattern PLACE = Pattern.compile("<!-- (\\w+) -->");

  /** All that the page's script reads. */
  record Data(List<JobView> jobs, int jobsLeftOut, @Nullable Comparison comparison) {}

  /**
   * {@code cells} has the header and the rows, and {@code figures} for each completed row the
   * least, the median and the most.
   */
  record Comparison(
      String order,
      List<List<String>> cells,
      List<String> labels,
      Map<String, List<double[]>> figures) {
    private static List<double[]> rangesOf(
        List<Ranking.Row> rows, ToDoubleFunction<Ranking.Run> figure) {
      return rows.stream()
          .map(
              row ->
                  new double[] {
                    row.range(figure).getMin(), row.median(figure), row.range(figure).getMax()
                  })
          .toList();
    }

    static Comparison of(Ranking ranking) {
      List<Ranking.Row> completed =
          ranking.rows().stream().filter(Ranking.Row::isCompleted).toList();
      Map<String, List<double[]>> figures = new LinkedHashMap<>();
      for (Ranking.Measure measure : Ranking.Measure.values()) {
        figures.put(measure.word(), rangesOf(completed, measure::of));
      }
      figures.put("time in programs", rangesOf(completed, Ranking.Run::programSeconds));
      return new Comparison(
          ranking.order().word(),
          RankingText.cells(ranking),
          completed.stream().map(row -> String.join(" ", row.values())).toList(),
          figures);
    }
  }

  private Page() {}

  public static void write(Writer out, List<ReportedJob> jobs, Optional<Ranking> ranking)
      throws IOException {
    List<ReportedJob> shown = jobs.subList(0, Math.min(jobs.size(), MOST_JOBS));
    double detail =
        Math.min(
            1,
            ROOMY_LAUNCHES
                / shown.stream().mapToInt(job -> job.totals().profile().kept().size()).sum());
    Data page =
        new Data(
            shown.stream().map(job -> JobView.of(job, detail)).toList(),
            jobs.size() - shown.size(),
            ranking.map(Comparison::of).orElse(null));
    // With no '<' in it, no text of the user's can end its element.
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
        PLACE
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
