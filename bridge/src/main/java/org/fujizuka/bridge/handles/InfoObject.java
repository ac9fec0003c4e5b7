package org.fujizuka.bridge.handles;

import java.util.Map;

/** What an {@code MPI_Info} stands for. */
public record InfoObject(Map<String, String> values) {}
