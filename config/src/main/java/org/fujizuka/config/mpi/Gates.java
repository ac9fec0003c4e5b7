package org.fujizuka.config.mpi;

import java.util.List;
import org.fujizuka.config.preset.Preset;

/** A TNI's barrier gates: how many, what they can reduce, and their times. */
public record Gates(
    int inputGates,
    int relayGates,
    int leastMembers,
    int operandBytes,
    List<Reduction> reductions,
    long callPs,
    long operationPs,
    long relayPs) {
  /** Operations and types that the gates reduce. {@code elements} is 0 for as many as fit. */
  public record Reduction(List<String> operations, List<String> types, int elements) {}

  public static Gates of(Preset preset) {
    return new Gates(
        preset.count("mpi.gates.input-gates", 0, 1024),
        preset.count("mpi.gates.relay-gates", 0, 1024),
        preset.count("mpi.gates.least-members", 2),
        preset.count("mpi.gates.operand-bytes", 1, 1024),
        preset.tables("mpi.gates.reductions").stream()
            .map(
                row ->
                    new Reduction(
                        row.getStringList("operations"),
                        row.getStringList("types"),
                        row.hasPath("elements") ? row.getInt("elements") : 0))
            .toList(),
        preset.picos("mpi.gates.call-ns"),
        preset.picos("mpi.gates.operation-ns"),
        preset.picos("mpi.gates.relay-ns"));
  }

  /** The most elements that one use of the gates reduces, or 0 if they cannot. */
  public long mostElements(String operation, String type, long elementBytes) {
    for (Reduction row : reductions) {
      if (row.operations().contains(operation) && row.types().contains(type)) {
        return row.elements() > 0 ? row.elements() : operandBytes / elementBytes;
      }
    }
    return 0;
  }
}
