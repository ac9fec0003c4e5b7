package org.fujizuka.runtime.script;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.bridge.process.ProfileText;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.submission.TimeFactors;

/**
 * Collects the profiles of the programs with no MPI that a script runs. Each leaves a file, whose
 * name has its start, its rank and its process. {@code profile_file.c} writes it.
 */
final class ProgramProfiles {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,9})-\\d+");

  /** Programs that started at one time, with the end of the last that has counted. */
  private record Group(Profile profile, int programs, long toPs) {
    Group and(Group other) {
      return new Group(
          profile.and(other.profile), programs + other.programs, Math.max(toPs, other.toPs));
    }
  }

  private final Path directory;
  private final TimeFactors factors;

  ProgramProfiles(Path scratch, TimeFactors factors) {
    directory = scratch.resolve("profiles");
    this.factors = factors;
    try {
      Files.createDirectory(directory);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(directory, e);
    }
  }

  /** What the script's processes need. */
  Map<String, String> variables() {
    return Map.of(
        NativeProgram.PROFILES, directory.toString(), TimeFactors.VARIABLE, factors.text());
  }

  /** Adds them to the job's totals, once its processes have ended. */
  void addTo(JobRun run) {
    SortedMap<Long, Group> groups = new TreeMap<>();
    for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
      Matcher parts = NAME.matcher(name);
      if (parts.matches()) {
        read(directory.resolve(name), Integer.parseInt(parts.group(2)))
            .ifPresent(group -> groups.merge(Long.valueOf(parts.group(1)), group, Group::and));
      }
    }
    groups.forEach(
        (fromPs, group) ->
            run.totals()
                .use()
                .addPrograms(
                    group.profile(),
                    group.programs(),
                    run.waitedPs() + fromPs,
                    run.waitedPs() + Math.max(fromPs, Math.min(group.toPs(), run.elapsedPs()))));
  }

  /** The file starts with the time of the program's end. One that cannot be read is left out. */
  private static Optional<Group> read(Path file, int rank) {
    try (InputStream in = Files.newInputStream(file)) {
      long toPs =
          ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES))
              .order(ByteOrder.nativeOrder())
              .getLong();
      Profile profile = ProfileText.parse(in.readAllBytes(), rank);
      return Optional.of(new Group(profile, 1, profile.processes() > 0 ? toPs : 0));
    } catch (IOException removed) {
      return Optional.empty();
    }
  }

  /** Warns of what the profile shows, and of factors that have had no effect. */
  void warn(CodeProfile code, Findings findings) {
    code.warnings().forEach(findings::warn);
    List<String> unused =
        factors.byRegion().keySet().stream()
            .filter(region -> !region.equals(TimeFactors.REST))
            .filter(
                region ->
                    code.regions().stream()
                        .noneMatch(each -> each.name().matches(region) && !each.threaded()))
            .toList();
    if (!factors.byRegion().isEmpty() && code.seconds() == 0) {
      findings.warn(
          "the time factors have no effect, since no computation was counted. Build the program"
              + " with the wrappers, and run it with --compute model.");
    } else if (!unused.isEmpty()) {
      findings.warn(
          "no main thread started these regions outside a parallel region, so their time factors"
              + " have no effect: "
              + CodeProfile.firstFew(unused)
              + ". Check the names against the job's regions.");
    }
  }
}
