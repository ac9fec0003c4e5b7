package org.fujizuka.protocol.run;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.fujizuka.protocol.mpi.RankList;

/**
 * Writes a list's ranks only the first time. The writer and the reader of a stream see the same
 * lists in the same order, so they also forget the same ones.
 */
final class RankListSerializer extends Serializer<RankList> {
  private static final long MOST_RANKS_KEPT = 1 << 23;

  /** What an entry costs beyond its ranks, in ranks. */
  private static final int ENTRY = 32;

  private final SequencedMap<Long, RankList> known = new LinkedHashMap<>(16, 0.75f, true);
  private long ranksKept;

  @Override
  public void write(Kryo kryo, Output output, RankList list) {
    output.writeLong(list.id());
    if (known.get(list.id()) == null) {
      kryo.writeObject(output, list.ranks());
      keep(list);
    }
  }

  @Override
  public RankList read(Kryo kryo, Input input, Class<? extends RankList> type) {
    long id = input.readLong();
    RankList list = known.get(id);
    if (list == null) {
      list = new RankList(id, kryo.readObject(input, int[].class));
      keep(list);
    }
    return list;
  }

  private void keep(RankList list) {
    known.put(list.id(), list);
    ranksKept += list.ranks().length + ENTRY;
    while (ranksKept > MOST_RANKS_KEPT && known.size() > 1) {
      ranksKept -= known.pollFirstEntry().getValue().ranks().length + ENTRY;
    }
  }
}
