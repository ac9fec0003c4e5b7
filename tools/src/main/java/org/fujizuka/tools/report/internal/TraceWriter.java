package org.fujizuka.tools.report.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.fujizuka.protocol.recording.Span;
import org.fujizuka.runtime.output.OutputFile;
import org.fujizuka.runtime.result.LaunchProfile;
import org.fujizuka.tools.internal.Refusals;

/**
 * Writes the file of {@code --trace} in the Trace Event Format: a process for each launch, and a
 * thread for each traced rank.
 */
public final class TraceWriter {
  /**
   * Times are in microseconds. Readers count in nanoseconds, so spans that touch must do so there.
   */
  private static final int DECIMALS = 3;

  private final JsonGenerator json;
  private int process;

  private TraceWriter(JsonGenerator json) {
    this.json = json;
  }

  public static void write(Path file, List<ReportedJob> jobs) {
    ReportedJob.requireRecorded(jobs);
    Refusals.asIllegalArgument(
        () -> new OutputFile(OutputFile.Kind.TRACE, file).write(out -> write(out, jobs)));
  }

  private static void write(Writer out, List<ReportedJob> jobs) throws IOException {
    JsonGenerator json =
        new JsonFactory()
            .createGenerator(out)
            .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
    json.writeStartObject();
    json.writeStringField("displayTimeUnit", "ns");
    json.writeArrayFieldStart("traceEvents");
    TraceWriter trace = new TraceWriter(json);
    for (ReportedJob job : jobs) {
      for (LaunchProfile launch : job.launches()) {
        trace.write(job, launch);
      }
    }
    json.writeEndArray();
    json.writeEndObject();
    json.flush();
  }

  private void write(ReportedJob job, LaunchProfile launch) throws IOException {
    process++;
    // A job begins on the machine's clock when its wait in the queue ends.
    long beginPs = job.report().times().waitedPs();
    name(
        "process_name",
        0,
        job.title() + ", launch " + launch.number() + ", " + Sections.nameOf(launch.source()));
    for (Map.Entry<Integer, List<Span>> track : launch.tracks().entrySet()) {
      name("thread_name", track.getKey(), "rank " + track.getKey());
      for (Span span : track.getValue()) {
        write(span, span.name(), beginPs);
      }
      Span open = launch.unfinished(track.getKey()).orElse(null);
      if (open != null) {
        write(open, open.name() + " (never ended)", beginPs);
      }
    }
  }

  /** Starts an event. A rank's thread is its number plus 1, since readers take 0 for no thread. */
  private void start(String phase, String name, int rank) throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeStringField("name", name);
    json.writeNumberField("pid", process);
    json.writeNumberField("tid", rank + 1);
  }

  private void name(String kind, int rank, String name) throws IOException {
    start("M", kind, rank);
    json.writeObjectFieldStart("args");
    json.writeStringField("name", name);
    json.writeEndObject();
    json.writeEndObject();
  }

  private void write(Span span, String name, long beginPs) throws IOException {
    long fromNs = (span.fromPs() - beginPs) / 1000;
    start("X", name, span.rank());
    json.writeStringField("cat", span.activity().name().toLowerCase(Locale.ROOT));
    json.writeNumberField("ts", BigDecimal.valueOf(fromNs, DECIMALS));
    json.writeNumberField(
        "dur", BigDecimal.valueOf((span.toPs() - beginPs) / 1000 - fromNs, DECIMALS));
    json.writeObjectFieldStart("args");
    if (span.peer() >= 0) {
      json.writeNumberField("peer", span.peer());
      json.writeNumberField("bytes", span.bytes());
    }
    if (span.parts() > 1) {
      json.writeNumberField("merged", span.parts());
    }
    json.writeEndObject();
    json.writeEndObject();
  }
}
