package org.fujizuka.compute;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fujizuka.config.hardware.Processor;
import org.fujizuka.config.units.Units;

/**
 * The text in which a process gets the constants of the processor model. {@code constants.c} reads
 * it. It is empty for a job whose computation is not modelled.
 */
public final class ModelConstants {
  public static final String VARIABLE = "FUJIZUKA_PROCESSOR";

  private ModelConstants() {}

  /** Returns what all processes of a job have in common. */
  public static String ofJob(Processor processor, int ecoState, long elapseSeconds) {
    Map<String, Number> values = new TreeMap<>(processor.model());
    values.put("job.elapse-seconds", elapseSeconds);
    values.put("job.eco-state", ecoState);
    values.put("job.pipe-share", processor.ecoStatePipes().get(ecoState));
    values.put("job.node-cores", processor.cores());
    values.put("job.node-groups", processor.memoryGroups());
    values.put("job.group-cores", processor.groupCores());
    values.put("job.flops-per-cycle", processor.flopsPerCycle());
    values.put("job.memory-bytes-per-second", processor.memoryBytesPerSecond());
    values.put("job.host-time-factor", processor.hostTimeFactor());
    return text(values);
  }

  /** Sets the variable of one process, or removes it if {@code ofJob} is empty. */
  public static void put(
      Map<String, String> environment, String ofJob, int megahertz, ProcessShare share) {
    if (ofJob.isEmpty()) {
      environment.remove(VARIABLE);
      return;
    }
    Map<String, Number> own = new TreeMap<>();
    own.put("job.megahertz", megahertz);
    own.put("job.cores", share.cores());
    own.put("job.groups", share.groups());
    own.put("job.processes-per-group", share.processesPerGroup());
    environment.put(VARIABLE, text(own) + " " + ofJob);
  }

  private static String text(Map<String, Number> values) {
    return values.entrySet().stream()
        .map(each -> each.getKey() + "=" + Units.plain(each.getValue().doubleValue()))
        .collect(Collectors.joining(" "));
  }
}
