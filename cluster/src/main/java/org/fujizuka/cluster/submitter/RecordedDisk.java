package org.fujizuka.cluster.submitter;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.fujizuka.jobs.input.FileErrors;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.disk.DiskCall;
import org.fujizuka.protocol.disk.DiskRequest;
import org.fujizuka.protocol.disk.DiskResult;
import org.fujizuka.protocol.run.KryoForms;
import org.fujizuka.runtime.hosts.HostFailure;
import org.jspecify.annotations.Nullable;

/**
 * A launch's disk under {@code --retries}. Changes to files cannot be undone, but a launch that
 * starts again makes the same calls again. Those calls get their recorded results, and have no
 * second effect. The results are kept in a temporary file.
 */
public final class RecordedDisk implements Disk, AutoCloseable {
  private static final long UNFINISHED = -1;
  private static final int BUFFER_BYTES = 256;

  /** One rank's calls: a hash of each, and where its result is. */
  private static final class History {
    final IntArrayList hashes = new IntArrayList();
    final LongArrayList positions = new LongArrayList();
    int made;
  }

  private final Disk disk;
  private final Map<Integer, History> histories = new HashMap<>();
  private @Nullable FileChannel log;
  private @Nullable Kryo kryo;

  RecordedDisk(Disk disk) {
    this.disk = disk;
  }

  synchronized void rewind() {
    histories.values().forEach(history -> history.made = 0);
  }

  /** Returns whether the rank makes this call for the first time. */
  private boolean begin(int rank, DiskCall call) {
    History history = histories.computeIfAbsent(rank, _ -> new History());
    int hash =
        Objects.hash(
            call.operation().name(),
            call.handle(),
            call.path(),
            call.other(),
            Arrays.hashCode(call.numbers()));
    if (history.made++ == history.hashes.size()) {
      history.hashes.add(hash);
      history.positions.add(UNFINISHED);
      return true;
    } else if (history.hashes.getInt(history.made - 1) != hash) {
      throw new HostFailure(
          "the mpiexec cannot start again: rank "
              + rank
              + " now uses its files in another way than before. Put them back as they were, and"
              + " run the job again.");
    }
    return false;
  }

  @Override
  public synchronized void queue(DiskRequest request) {
    if (begin(request.rank(), request.call())) {
      disk.queue(request);
    }
  }

  @Override
  public synchronized DiskResult result(int rank, long windowStartPs) {
    return finish(rank, () -> disk.result(rank, windowStartPs));
  }

  @Override
  public synchronized DiskResult move(int rank, DiskCall block) {
    begin(rank, block);
    return finish(rank, () -> disk.move(rank, block));
  }

  private DiskResult finish(int rank, Supplier<DiskResult> firstTime) {
    History history = requireNonNull(histories.get(rank));
    long position = history.positions.getLong(history.made - 1);
    try {
      if (log == null || kryo == null) {
        log =
            FileChannel.open(
                Files.createTempFile("fujizuka-results-", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        kryo = KryoForms.kryo();
      }
      if (position != UNFINISHED) {
        return kryo.readObject(
            new Input(Channels.newInputStream(log.position(position))), DiskResult.class);
      }
      DiskResult result = firstTime.get();
      history.positions.set(history.made - 1, log.size());
      Output bytes = new Output(BUFFER_BYTES, -1);
      kryo.writeObject(bytes, result);
      Channels.newOutputStream(log.position(log.size())).write(bytes.toBytes());
      return result;
    } catch (IOException e) {
      throw new HostFailure(
          "--retries keeps all that ranks read in a temporary file, which failed: "
              + FileErrors.reason(e)
              + ". Point TMPDIR at a larger disk.");
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (log != null) {
        log.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
