package org.fujizuka.protocol;

/** A node that is down from a time on. */
public record Outage(int node, long fromPs) {}
