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
    pjm.put("JOBID", files.id().number());
    if (files.id().model() != SubJobs.Model.NM) {
      pjm.put(files.id().model() == SubJobs.Model.BU ? "BULKNUM" : "STEPNUM", files.id().index());
    }
    pjm.put("SUBJOBID", files.id());
    pjm.put("JOBNAME", files.name());
    pjm.put("JOBDIR", files.directory());

    pjm.put("STDOUT_PATH", files.out());
    pjm.put("STDERR_PATH", files.err());
    pjm.put("O_WORKDIR", files.directory());
    pjm.put("O_HOST", host);
    pjm.put("O_HOME", submitter.getOrDefault("HOME", System.getProperty("user.home")));
    pjm.put("O_LOGNAME", submitter.getOrDefault("LOGNAME", System.getProperty("user.name")));
    pjm.put("O_PATH", submitter.getOrDefault("PATH", ""));
    return with(ofShape(job), pjm);
  }

  /** Those of {@code -x}, and those that are known before the job has an ID. */
  public static Map<String, String> ofShape(Job job) {
    Map<String, Object> pjm = new LinkedHashMap<>();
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
    return with(job.options().variables(), pjm);
  }

  private static Map<String, String> with(Map<String, String> others, Map<String, Object> pjm) {
    Map<String, String> variables = new LinkedHashMap<>(others);
    pjm.forEach((name, value) -> variables.put("PJM_" + name, value.toString()));
    return variables;
  }

  private static void putLengths(Map<String, Object> pjm, String prefix, Shape shape) {
    for (int dimension = 0; dimension < Math.min(3, shape.dimensions()); dimension++) {
      pjm.put(prefix + "XYZ".charAt(dimension), shape.length(dimension));
    }
  }
}
