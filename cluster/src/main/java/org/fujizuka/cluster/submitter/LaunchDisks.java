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

  /** {@code records} if a launch may start again. */
  LaunchDisks(boolean records) {
    this.records = records;
  }

  Disk of(Launch stage) {
    return records ? recorded.computeIfAbsent(stage.disk(), RecordedDisk::new) : stage.disk();
  }

  /** All launches start again. */
  void rewind() {
    recorded.values().forEach(RecordedDisk::rewind);
  }

  void forget(Launch stage) {
    Optional.ofNullable(recorded.remove(stage.disk())).ifPresent(RecordedDisk::close);
  }

  @Override
  public void close() {
    recorded.values().forEach(RecordedDisk::close);
  }
}
