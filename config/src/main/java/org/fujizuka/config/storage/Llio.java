package org.fujizuka.config.storage;

/**
 * A job's {@code --llio} parameters. The three areas' sizes are for each node.
 *
 * @param openFiles {@code -L proc-openfd}
 */
public record Llio(
    long localBytes,
    long sharedBytes,
    long cacheBytes,
    long nodeCacheBytes,
    long cachedWriteBytes,
    boolean nodeReadCache,
    boolean readAhead,
    boolean sioReadCache,
    boolean asyncClose,
    int stripeCount,
    long stripeBytes,
    boolean perf,
    int openFiles) {}
