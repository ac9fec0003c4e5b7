package org.fujizuka.jobs;

import java.util.LinkedHashMap;
import java.util.Map;

/** The environment that PJM gives a job's script. */
public final class JobVariables {
  private JobVariables() {}

  /** The {@code PJM_} variables and those of {@code -x}, given the submitter's environment. */
  public static Map<String, String> of(
      Job job, JobFiles files, Map<String, String> submitter, String host) {
    Map<String, Object> pjm = new LinkedHashMap<>();
    pjm.put("JOBID", files.id());
    pjm.put("SUBJOBID", files.id());
    pjm.put("JOBNAME", files.name());
    pjm.put("JOBDIR", files.directory());
    pjm.put("ENVIRONMENT", "BATCH");
    pjm.put("RSCGRP", job.group());
    pjm.put("RSCUNIT", job.machine().site().resourceUnit());
    pjm.put("NODE", job.allocation().shape().count());
    putLengths(pjm, "NODE_", job.allocation().shape());
    pjm.put("NODE_ALLOCATION_MODE", job.allocation().mode().word());
    pjm.put("MPI_PROC", job.rankMap().processes());
    putLengths(pjm, "MPI_SHAPE_", job.rankMap().shape());
    pjm.put("PROC_BY_NODE", job.rankMap().perNode());
    pjm.put("ELAPSE_LIMIT", job.elapseSeconds());
    pjm.put("STDOUT_PATH", files.out());
    pjm.put("STDERR_PATH", files.err());
    pjm.put("O_WORKDIR", files.directory());
    pjm.put("O_HOST", host);
    pjm.put("O_HOME", submitter.getOrDefault("HOME", System.getProperty("user.home")));
    pjm.put("O_LOGNAME", submitter.getOrDefault("LOGNAME", System.getProperty("user.name")));
    pjm.put("O_PATH", submitter.getOrDefault("PATH", ""));
    Map<String, String> variables = new LinkedHashMap<>(job.options().variables());
    pjm.forEach((name, value) -> variables.put("PJM_" + name, value.toString()));
    return variables;
  }

  private static void putLengths(Map<String, Object> pjm, String prefix, Shape shape) {
    for (int dimension = 0; dimension < Math.min(3, shape.dimensions()); dimension++) {
      pjm.put(prefix + "XYZ".charAt(dimension), shape.length(dimension));
    }
  }
}
