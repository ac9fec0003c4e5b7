package org.fujizuka.tools.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.tools.internal.Refusals;
import org.jspecify.annotations.Nullable;

/**
 * Writes the page of {@code --report}: its markup, its script, ECharts and the data, in one file.
 */
public final class Page {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final Pattern PLACEHOLDER = Pattern.compile("<!-- (\\w+) -->");

  /** All that the page's script reads. */
  record Data(List<JobView> jobs, int jobsLeftOut, @Nullable ComparisonView comparison) {}

  private Page() {}

  public static void write(Path file, List<ReportedJob> jobs, Optional<ComparisonView> comparison) {
    PageData shown = PageData.of(jobs);
    Data page =
        new Data(
            shown.jobs().stream().map(shown::viewOf).toList(),
            jobs.size() - shown.jobs().size(),
            comparison.orElse(null));
    Refusals.asIllegalArgument(
        () -> new OutputFile(OutputFile.Kind.REPORT, file).write(out -> write(out, page, shown)));
  }

  /** The indexes come last and packed, so that the page opens without reading them. */
  private static String indexes(PageData shown) throws IOException {
    StringBuilder elements = new StringBuilder();
    for (int job = 0; job < shown.jobs().size(); job++) {
      for (LaunchProfile launch : shown.jobs().get(job).launches()) {
        Optional<LaunchIndex> index = shown.indexOf(launch, shown.jobs().get(job));
        if (index.isPresent()) {
          ByteArrayOutputStream packed = new ByteArrayOutputStream();
          new ObjectMapper().writeValue(new GZIPOutputStream(packed), index.get());
          elements
              .append("<script type=\"text/plain\" id=\"index-")
              .append(job)
              .append('-')
              .append(launch.number())
              .append("\">")
              .append(Base64.getEncoder().encodeToString(packed.toByteArray()))
              .append("</script>\n");
        }
      }
    }
    return elements.toString();
  }

  private static void write(Writer out, Data page, PageData shown) throws IOException {
    // Escaping '<' keeps a user's text from ending the script element that holds the data.
    String data = new ObjectMapper().writeValueAsString(page).replace("<", "\\u003c");
    Map<String, String> parts =
        Map.of(
            "style", "<style>" + resource("report.css") + "</style>",
            "data", "<script type=\"application/json\" id=\"data\">" + data + "</script>",
            "indexes", indexes(shown),
            "scripts",
                "<script>"
                    + resource(ECHARTS)
                    + "</script>\n<script>"
                    + resource("charts.js")
                    + resource("elements.js")
                    + resource("finder.js")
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
