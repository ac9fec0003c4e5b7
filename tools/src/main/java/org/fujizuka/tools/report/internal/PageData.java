package org.fujizuka.tools.report.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.fujizuka.runtime.batch.Batch;
import org.fujizuka.runtime.result.JobReport;
import org.fujizuka.runtime.result.LaunchProfile;

/**
 * All that a report shows of some jobs. The page and the JSON result are both made from it.
 *
 * @param indexed the launches that can be searched
 */
public record PageData(List<ReportedJob> jobs, double detail, Set<LaunchProfile> indexed) {
  /**
   * So many launches are drawn in full detail. With more, each is coarser, which bounds the page's
   * size.
   */
  private static final double DETAILED_LAUNCHES = 3;

  /** The longest launches get an index, until they have so many ranks and links together. */
  private static final long MOST_INDEXED = 4_000_000;

  public static PageData of(List<ReportedJob> all) {
    ReportedJob.requireRecorded(all);
    List<ReportedJob> jobs = all.subList(0, Math.min(all.size(), Batch.MOST_RECORDED_JOBS));
    List<LaunchProfile> launches =
        jobs.stream()
            .flatMap(job -> job.launches().stream())
            .sorted(Comparator.comparingLong(LaunchProfile::lengthPs).reversed())
            .toList();
    Set<LaunchProfile> indexed = new HashSet<>();
    long rows = 0;
    for (LaunchProfile launch : launches) {
      rows +=
          launch.placement().ranks()
              + IntStream.range(0, launch.links()).filter(link -> launch.load(link) > 0).count();
      if (indexed.isEmpty() || rows <= MOST_INDEXED) {
        indexed.add(launch);
      }
    }
    return new PageData(jobs, Math.min(1, DETAILED_LAUNCHES / launches.size()), indexed);
  }

  JobView viewOf(ReportedJob job) {
    return JobView.of(job, detail);
  }

  Optional<LaunchIndex> indexOf(LaunchProfile launch, ReportedJob job) {
    return Optional.of(launch)
        .filter(indexed::contains)
        .map(_ -> LaunchIndex.of(launch, job.report().job().orElseThrow()));
  }

  /** Writes the fields {@code report} and {@code index} of a job's JSON result. */
  public void writeFields(JsonGenerator json, JobReport report) throws IOException {
    ObjectMapper mapper =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .build();
    for (ReportedJob job : jobs) {
      if (job.report().equals(report)) {
        json.writeFieldName("report");
        mapper.writeValue(json, viewOf(job));
        // It has a million numbers in a large job, so it gets no line for each.
        json.writeFieldName("index");
        json.writeRawValue(
            mapper.writeValueAsString(
                job.launches().stream().flatMap(launch -> indexOf(launch, job).stream()).toList()));
        return;
      }
    }
  }
}
