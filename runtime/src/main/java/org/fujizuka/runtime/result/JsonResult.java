package org.fujizuka.runtime.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.fujizuka.config.units.Picos;
import org.fujizuka.jobs.allocation.Allocation;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.protocol.result.ActorKind;
import org.fujizuka.protocol.result.Fault;
import org.fujizuka.runtime.output.OutputFile;

/** Writes the file of {@code --json}. Later releases add fields and keep these. */
public final class JsonResult {
  private static final int FORMAT = 1;

  /** Writes further fields of a job. */
  @FunctionalInterface
  public interface More {
    More NOTHING = (_, _) -> {};

    void write(JsonGenerator json, JobReport job) throws IOException;
  }

  private JsonResult() {}

  /** Writes the verdicts of {@code check}, which have no times since nothing ran. */
  public static void writeVerdicts(Path file, List<JobReport> reports) {
    write(file, reports, false, Optional.empty(), More.NOTHING);
  }

  public static void write(Path file, List<JobReport> reports, More more) {
    write(file, reports, true, Optional.empty(), more);
  }

  /** Writes the first of a job's runs, and the times of all. */
  public static void write(Path file, JobReport first, Repeats repeats, More more) {
    write(file, List.of(first), true, Optional.of(repeats), more);
  }

  /** Of several jobs, the first with the worst outcome stands at the top. */
  private static void write(
      Path file, List<JobReport> reports, boolean ran, Optional<Repeats> repeats, More more) {
    new OutputFile(OutputFile.Kind.RESULT, file)
        .write(
            out -> {
              JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
              json.writeStartObject();
              json.writeNumberField("format", FORMAT);
              writeJob(
                  json,
                  reports.stream()
                      .reduce((one, other) -> other.exitStatus() > one.exitStatus() ? other : one)
                      .orElseThrow(),
                  ran);
              if (reports.size() == 1) {
                more.write(json, reports.getFirst());
              }
              if (repeats.isPresent()) {
                writeRepeats(json, repeats.get());
              }
              if (reports.size() > 1) {
                json.writeArrayFieldStart("jobs");
                for (JobReport report : reports) {
                  json.writeStartObject();
                  json.writeStringField("script", report.script());
                  json.writeStringField(
                      "id", report.files().map(files -> files.id().toString()).orElse(null));
                  json.writeNumberField(
                      "waited_seconds", Picos.toSeconds(report.times().waitedPs()));
                  writeJob(json, report, ran);
                  more.write(json, report);
                  json.writeEndObject();
                }
                json.writeEndArray();
              }
              json.writeEndObject();
              json.writeRaw('\n');
              json.flush();
            });
  }

  private static void writeJob(JsonGenerator json, JobReport report, boolean ran)
      throws IOException {
    json.writeStringField(
        "status", ran || report.outcome() == JobStatus.REFUSED ? report.status() : "accepted");
    json.writeObjectFieldStart("nodes");
    json.writeStringField("require", report.allocation().map(Allocation::require).orElse(null));
    json.writeStringField("alloc", report.allocation().map(Allocation::alloc).orElse(null));
    json.writeEndObject();
    json.writeArrayFieldStart("findings");
    for (Findings.Entry finding : report.findings().entries()) {
      json.writeStartObject();
      json.writeStringField("severity", finding.severity().name().toLowerCase(Locale.ROOT));
      json.writePOJOField("line", finding.line() > 0 ? finding.line() : null);
      json.writeStringField("message", finding.message());
      json.writeEndObject();
    }
    json.writeEndArray();
    if (!ran) {
      return;
    }
    Totals totals = report.totals();
    json.writeNumberField("seconds", Picos.toSeconds(report.times().elapsedPs()));
    JsonUsage.writeTimeAndEnergy(json, report);
    json.writeStringField("machine", report.job().map(job -> job.machine().name()).orElse(null));
    json.writeBooleanField("estimate", report.isEstimate());
    json.writeObjectFieldStart("ranks");
    json.writeNumberField("total", totals.ranks().total());
    json.writeNumberField("executed", totals.ranks().executed());
    json.writeEndObject();
    json.writeNumberField("messages", totals.messages());
    json.writeObjectFieldStart("protocols");
    for (Map.Entry<String, Long> protocol : totals.protocols().entrySet()) {
      json.writeNumberField(protocol.getKey(), protocol.getValue());
    }
    json.writeEndObject();
    json.writeNumberField("events", totals.events());
    json.writeStringField("digest", totals.digest());
    json.writeObjectFieldStart("actors");
    for (ActorKind kind : ActorKind.values()) {
      json.writeNumberField(kind.word(), totals.actors(kind));
    }
    json.writeEndObject();
    writeStorage(json, totals);
    writeFaults(json, totals.faults());
    JsonUsage.writeCode(json, report.code());
    if (report.compute().isPresent()) {
      json.writeStringField("compute", report.compute().get().mode().word());
      json.writeNumberField("compute_factor", report.compute().get().factor());
    }
  }

  private static void writeRepeats(JsonGenerator json, Repeats repeats) throws IOException {
    json.writeObjectFieldStart("repeat");
    if (repeats.completedSeconds().length > 0) {
      json.writeNumberField("least", repeats.quantile(0));
      json.writeNumberField("median", repeats.quantile(0.5));
      json.writeNumberField("most", repeats.quantile(1));
    }
    json.writeArrayFieldStart("runs");
    for (Repeats.Run run : repeats.runs()) {
      json.writeStartObject();
      json.writeNumberField("seed", run.seed());
      json.writePOJOField(
          "scatter", run.scatterSeed().isPresent() ? run.scatterSeed().getAsLong() : null);
      json.writeStringField("status", run.status());
      json.writeNumberField("seconds", run.seconds());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writeFaults(JsonGenerator json, List<Fault> faults) throws IOException {
    json.writeArrayFieldStart("faults");
    for (Fault fault : faults) {
      json.writeStartObject();
      json.writeStringField("kind", fault.kind().word());
      json.writeStringField("message", fault.text());
      json.writeNumberField("count", fault.count());
      json.writeNumberField("ranks", fault.rankCount());
      json.writeArrayFieldStart("calls");
      for (Fault.Side side : fault.sides()) {
        json.writeStartObject();
        json.writeNumberField("rank", side.rank());
        json.writeStringField("function", side.call());
        json.writeStringField("place", side.place().isEmpty() ? null : side.place());
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeStorage(JsonGenerator json, Totals totals) throws IOException {
    json.writeObjectFieldStart("storage");
    json.writeNumberField("read_bytes", totals.storage().readBytes());
    json.writeNumberField("written_bytes", totals.storage().writtenBytes());
    json.writeNumberField("delays", totals.hindrance().times());
    json.writeNumberField("delay_seconds", totals.hindrance().totalNanos() / 1e9);
    json.writeNumberField("longest_delay_seconds", Picos.toSeconds(totals.hindrance().longestPs()));
    json.writeArrayFieldStart("lost_files");
    for (String file : totals.storage().lost().keySet()) {
      json.writeString(file);
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}
