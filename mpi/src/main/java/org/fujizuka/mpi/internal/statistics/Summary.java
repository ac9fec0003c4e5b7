package org.fujizuka.mpi.internal.statistics;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.fujizuka.config.mpi.Collective;

/**
 * The statistics of one rank or of several. It has a spread for each row, and then for the time.
 */
public final class Summary {
  /** One row's values over some ranks. A tie goes to the lowest rank. */
  record Spread(double most, int mostAt, double least, int leastAt, double sum) {
    Spread and(Spread higher) {
      return new Spread(
          Math.max(most, higher.most),
          higher.most > most ? higher.mostAt : mostAt,
          Math.min(least, higher.least),
          higher.least < least ? higher.leastAt : leastAt,
          sum + higher.sum);
    }
  }

  final Spread[] spreads;
  final Map<CallKind, CallKind.Times> calls = new TreeMap<>(CallKind.ORDER);

  private Summary(Spread[] spreads) {
    this.spreads = spreads;
  }

  static Summary of(int rank, double[] values, Map<CallKind, CallKind.Times> calls) {
    Summary summary =
        new Summary(
            Arrays.stream(values)
                .mapToObj(value -> new Spread(value, rank, value, rank, value))
                .toArray(Spread[]::new));
    summary.calls.putAll(calls);
    return summary;
  }

  /** Adds the {@link #bytes} of a summary of higher ranks. */
  public void add(byte[] higher) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(higher))) {
      for (int row = 0; row < spreads.length; row++) {
        spreads[row] =
            spreads[row].and(
                new Spread(
                    in.readDouble(), in.readInt(), in.readDouble(), in.readInt(), in.readDouble()));
      }
      while (in.available() > 0) {
        calls.merge(
            new CallKind(
                Collective.valueOf(in.readUTF()),
                in.readInt(),
                in.readInt(),
                in.readUTF(),
                in.readInt()),
            new CallKind.Times(in.readLong(), in.readLong(), in.readDouble()),
            CallKind.Times::and);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public byte[] bytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      for (Spread spread : spreads) {
        out.writeDouble(spread.most);
        out.writeInt(spread.mostAt);
        out.writeDouble(spread.least);
        out.writeInt(spread.leastAt);
        out.writeDouble(spread.sum);
      }
      for (Map.Entry<CallKind, CallKind.Times> entry : calls.entrySet()) {
        CallKind kind = entry.getKey();
        out.writeUTF(kind.collective().name());
        out.writeInt(kind.algorithm());
        out.writeInt(kind.bin());
        out.writeUTF(kind.nodes());
        out.writeInt(kind.ranks());
        out.writeLong(entry.getValue().most());
        out.writeLong(entry.getValue().calls());
        out.writeDouble(entry.getValue().seconds());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
