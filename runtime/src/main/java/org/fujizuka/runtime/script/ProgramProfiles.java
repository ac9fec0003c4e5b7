package org.fujizuka.runtime.script;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.bridge.NativeProgram;
import org.fujizuka.bridge.process.ProfileText;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.protocol.profile.Profile;
import org.fujizuka.runtime.job.JobRun;
import org.fujizuka.runtime.result.CodeProfile;
import org.fujizuka.runtime.result.JobUsage;
import org.fujizuka.runtime.submission.TimeFactors;

/**
 * Collects the profiles of the programs with no MPI that a script runs. Each leaves a file, which
 * {@code profile_file.c} names and writes.
 */
final class ProgramProfiles {
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d+)-(\\d{1,9})-\\d+");

  /** One program, or the ranks of an {@code mpiexec} that have started theirs at one time. */
  private static final class Group {
    private final long fromPs;
    private final Set<Integer> ranks = new HashSet<>();
    private final Set<Integer> countingRanks = new HashSet<>();
    private Profile profile = Profile.NONE;
    private long toPs;

    Group(long fromPs) {
      this.fromPs = fromPs;
      toPs = fromPs;
    }

    /** The file starts with the time at which it was written. */
    void add(Path file, int rank) throws IOException {
      byte[] bytes = Files.readAllBytes(file);
      if (bytes.length > Long.BYTES) {
        Profile own = ProfileText.parse(Arrays.copyOfRange(bytes, Long.BYTES, bytes.length), rank);
        profile = profile.and(own);
        ranks.add(rank);
        if (own.processes() > 0) {
          countingRanks.add(rank);
          toPs = Math.max(toPs, ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getLong());
        }
      }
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
  void addTo(JobRun run, Findings findings) {
    run.totals().use().code().setFactors(factors.byRegion());
    Map<String, Group> groups = new HashMap<>();
    for (String name : requireNonNullElse(directory.toFile().list(), new String[0])) {
      Matcher parts = NAME.matcher(name);
      try {
        if (parts.matches()) {
          groups
              .computeIfAbsent(
                  name.substring(0, parts.end(2)), _ -> new Group(Long.parseLong(parts.group(1))))
              .add(directory.resolve(name), Integer.parseInt(parts.group(3)));
        }
      } catch (IOException e) {
        findings.warn(
            "a program's profile is left out, since it cannot be read: "
                + FileErrors.reason(e)
                + ".");
      }
    }
    // Sums of doubles depend on their order, which must not be that of the host's process IDs.
    groups.values().stream()
        .sorted(
            Comparator.<Group>comparingLong(group -> group.fromPs)
                .thenComparingLong(group -> group.toPs)
                .thenComparing(group -> group.profile.work().corePs()))
        .forEach(group -> add(group, run));
  }

  private static void add(Group group, JobRun run) {
    JobUsage use = run.totals().use();
    use.code().addUncounted(group.profile, group.ranks.size());
    if (!group.countingRanks.isEmpty()) {
      long toPs = Math.max(group.fromPs, Math.min(group.toPs, run.elapsedPs()));
      use.addPrograms(
          group.profile,
          group.countingRanks.size(),
          run.waitedPs() + group.fromPs,
          run.waitedPs() + toPs);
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
