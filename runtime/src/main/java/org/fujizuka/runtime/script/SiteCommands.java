package org.fujizuka.runtime.script;

import java.util.List;
import java.util.stream.Stream;
import org.fujizuka.jobs.input.Findings;
import org.fujizuka.jobs.script.Wrappers;
import org.fujizuka.runtime.shell.Call;

/** The site's commands that have no effect here. */
final class SiteCommands {
  private SiteCommands() {}

  static void warn(String name, Findings findings) {
    findings.warn(
        switch (name) {
          case "numactl" ->
              "numactl's binding is not modelled, so its command runs without it. A VCOORD file"
                  + " places ranks on NUMA nodes.";
          case "fapp", "fipp" ->
              name
                  + " makes no profile here, so its command runs without it. See the job's"
                  + " summary.";
          case "pjsub" ->
              "a job that this one submits with pjsub is not run. Submit the first with 'fujizuka"
                  + " pjsub' to run both.";
          default -> name + " loads nothing here. Put what the job needs on this host's PATH.";
        });
  }

  /** What the stand-in should run in its place, which may be nothing. */
  static List<String> replace(Call call, Findings findings) {
    warn(call.command(), findings);
    return Wrappers.NAMES.contains(call.command())
        ? Wrappers.unwrap(
            Stream.concat(Stream.of(call.command()), call.arguments().stream()).toList(),
            name -> warn(name, findings))
        : List.of();
  }
}
