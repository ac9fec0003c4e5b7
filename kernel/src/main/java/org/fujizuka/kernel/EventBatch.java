package org.fujizuka.kernel;

/**
 * The events that one partition made for another in one window.
 *
 * @param partition the receiver
 * @param words the four words of each {@link Event}
 */
public record EventBatch(int partition, long[] words, Object[] messages) {}
