package org.fujizuka.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import org.fujizuka.cluster.internal.Totals;
import org.fujizuka.config.Picos;
import org.fujizuka.jobs.Allocation;
import org.fujizuka.jobs.Findings;
import org.fujizuka.jobs.JobFiles;
import org.fujizuka.protocol.ActorKind;

/** Writes the file of {@code --json}. Later releases add fields and keep these. */
final class JsonResult {
  private static final int FORMAT = 1;

  private JsonResult() {}

  /** Before the run: a mistyped path must not cost it, nor an older result pass for its own. */
  static void prepare(Path file, Path script) {
    if (!canWrite(file) || JobFiles.isSame(file, script)) {
      throw new Usage(
          "Cannot write "
              + file
              + ": name a file other than the script, in a directory that exists");
    }
    var _ = Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && file.toFile().delete();
  }

  private static boolean canWrite(Path file) {
    Path directory = file.toAbsolutePath().getParent();
    return Files.exists(file)
        ? !Files.isDirectory(file) && Files.isWritable(file)
        : directory != null && Files.isDirectory(directory) && Files.isWritable(directory);
  }

  static void write(Path file, JobReport report, Findings findings) {
    WholeFile.write(
        file,
        out -> {
          JsonGenerator json = new JsonFactory().createGenerator(out).useDefaultPrettyPrinter();
          writeResult(json, report, findings);
          json.writeRaw('\n');
          json.flush();
        });
  }

  private static void writeResult(JsonGenerator json, JobReport report, Findings findings)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("format", FORMAT);
    json.writeStringField("status", report.status());
    json.writeObjectFieldStart("nodes");
    json.writeStringField("require", report.allocation().map(Allocation::require).orElse(null));
    json.writeStringField("alloc", report.allocation().map(Allocation::alloc).orElse(null));
    json.writeEndObject();
    json.writeArrayFieldStart("findings");
    for (Findings.Entry finding : findings.entries()) {
      json.writeStartObject();
      json.writeStringField("severity", finding.severity().name().toLowerCase(Locale.ROOT));
      json.writePOJOField("line", finding.line() > 0 ? finding.line() : null);
      json.writeStringField("message", finding.message());
      json.writeEndObject();
    }
    json.writeEndArray();
    Totals totals = report.totals();
    json.writeNumberField("seconds", Picos.toSeconds(report.endPs()));
    json.writeNumberField("messages", totals.messages());
    json.writeNumberField("events", totals.events());
    json.writeStringField("digest", totals.digest());
    json.writeObjectFieldStart("actors");
    for (ActorKind kind : ActorKind.values()) {
      json.writeNumberField(kind.word(), totals.actors(kind));
    }
    json.writeEndObject();
    writeStorage(json, totals);
    json.writeEndObject();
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
