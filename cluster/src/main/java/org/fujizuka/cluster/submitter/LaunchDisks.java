package org.fujizuka.cluster.submitter;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.runtime.launch.Launch;

/** The disks of the launches that are on workers. They outlast the loss of a worker. */
final class LaunchDisks implements AutoCloseable {
  private final boolean records;
  private final Map<Disk, RecordedDisk> recorded = new ConcurrentHashMap<>();

  /** With {@code records}, results are recorded so that a launch can start again. */
  LaunchDisks(boolean records) {
    this.records = records;
  }

  Disk of(Launch launch) {
    return records ? recorded.computeIfAbsent(launch.disk(), RecordedDisk::new) : launch.disk();
  }

  /** Prepares every disk for its launch to start again. */
  void rewind() {
    recorded.values().forEach(RecordedDisk::rewind);
  }

  void forget(Launch launch) {
    Optional.ofNullable(recorded.remove(launch.disk())).ifPresent(RecordedDisk::close);
  }

  @Override
  public void close() {
    recorded.values().forEach(RecordedDisk::close);
  }
}
