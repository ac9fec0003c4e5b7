package org.fujizuka.runtime.launch;

import java.util.List;
import org.fujizuka.config.mca.Mca;
import org.fujizuka.jobs.allocation.JobResources;
import org.fujizuka.mpi.internal.process.RankOutput;
import org.fujizuka.protocol.disk.Disk;
import org.fujizuka.protocol.recording.Recording;
import org.fujizuka.protocol.storage.StorageSetup;

/**
 * A launch as the hosts get it: a {@link LaunchRequest} with its job's nodes, its start time and
 * the state of the job's storage.
 *
 * @param prefixes what stands before each line of output
 */
public record Launch(
    JobResources resources,
    long startPs,
    World world,
    Mca mca,
    List<String> prefixes,
    StorageSetup storage,
    Disk disk,
    RankOutput output,
    Recording recording) {}
