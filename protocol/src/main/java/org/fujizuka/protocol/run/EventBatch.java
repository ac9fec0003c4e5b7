package org.fujizuka.protocol.run;

import org.fujizuka.protocol.Message;

/**
 * The events that one partition made for another in one window.
 *
 * @param words the events' primitive fields, a fixed number for each
 */
public record EventBatch(int partition, long[] words, Message[] messages) {}
