package org.fujizuka.protocol.run;

/** A node that is down from a time on. */
public record Outage(int node, long fromPs) {}
