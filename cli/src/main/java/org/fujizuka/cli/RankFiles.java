package org.fujizuka.cli;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.fujizuka.config.BadInput;
import org.fujizuka.jobs.FileFaults;
import org.fujizuka.jobs.RankPath;
import org.fujizuka.mpi.internal.RankOutput;
import org.jspecify.annotations.Nullable;

/**
 * The output files of one {@code mpiexec}'s ranks. No file stays open, since there may be a
 * million.
 */
final class RankFiles implements RankOutput {
  private static final int BUFFER_BYTES = 4096;

  /** One file, and what has not been written to it yet. */
  private final class Sink {
    private final Path file;
    private ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean created;

    Sink(Path file) {
      this.file = file;
    }

    synchronized void write(byte[] bytes, int offset, int length) {
      pending.write(bytes, offset, length);
      if (pending.size() >= BUFFER_BYTES) {
        flush();
      }
    }

    synchronized void restart() {
      pending.reset();
      if (created) {
        created = false;
        flush();
      }
    }

    synchronized void flush() {
      if (created && pending.size() == 0) {
        return;
      }
      try {
        if (!created) {
          Files.createDirectories(requireNonNull(file.getParent()));
        }
        Files.write(
            file,
            pending.toByteArray(),
            StandardOpenOption.CREATE,
            created ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
        created = true;
      } catch (IOException e) {
        fault.compareAndSet(null, FileFaults.cannotWrite(file, e));
      }
      pending = new ByteArrayOutputStream();
    }
  }

  private final RankPath stdout;
  private final RankPath stderr;
  private final int ranks;

  /** Standard output by rank, then standard error by rank unless the two are joined. */
  private final AtomicReferenceArray<@Nullable Sink> sinks;

  private final AtomicReference<@Nullable BadInput> fault = new AtomicReference<>();

  RankFiles(RankPath stdout, RankPath stderr, int ranks, boolean evenIfEmpty) {
    this.stdout = stdout;
    this.stderr = stderr;
    this.ranks = ranks;
    sinks = new AtomicReferenceArray<>(stdout.of(0).equals(stderr.of(0)) ? ranks : 2 * ranks);
    if (evenIfEmpty) {
      IntStream.range(0, sinks.length()).forEach(this::sink);
    }
  }

  @Override
  public void write(int rank, boolean error, byte[] bytes, int offset, int length) {
    if (length > 0) {
      sink((error ? ranks + rank : rank) % sinks.length()).write(bytes, offset, length);
    }
  }

  private Sink sink(int index) {
    Sink sink = sinks.get(index);
    if (sink == null) {
      sink = new Sink((index < ranks ? stdout : stderr).of(index % ranks));
      sinks.set(index, sink);
    }
    return sink;
  }

  @Override
  public void discard() {
    used(0, sinks.length()).forEach(Sink::restart);
  }

  /** Lets a user follow rank 0 while a long launch runs. */
  void flushRankZero() {
    used(0, 1).forEach(Sink::flush);
  }

  /** Writes what is pending, and returns the first failure to write, if there has been one. */
  Optional<BadInput> flush() {
    used(0, sinks.length()).forEach(Sink::flush);
    return Optional.ofNullable(fault.get());
  }

  Optional<Path> outputOfRankZero() {
    return firstFile(0, 1);
  }

  Optional<Path> firstErrorOutput() {
    return firstFile(ranks, sinks.length());
  }

  /** The first file of each kind. */
  Stream<Path> examples() {
    return Stream.concat(firstFile(0, ranks).stream(), firstErrorOutput().stream());
  }

  private Optional<Path> firstFile(int from, int to) {
    return used(from, to).findFirst().map(sink -> sink.file).filter(Files::exists);
  }

  private Stream<Sink> used(int from, int to) {
    return IntStream.range(from, to).mapToObj(sinks::get).filter(Objects::nonNull);
  }
}
