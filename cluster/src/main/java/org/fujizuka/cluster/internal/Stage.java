package org.fujizuka.cluster.internal;

import org.fujizuka.jobs.Booking;
import org.fujizuka.jobs.Placement;
import org.fujizuka.protocol.StorageOrder;
import org.fujizuka.storage.HostFiles;

/** Where and when a launch runs, and the storage that it finds. */
public record Stage(
    Booking booking, Placement placement, long startPs, StorageOrder storage, HostFiles files) {}
