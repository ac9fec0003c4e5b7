package org.fujizuka.bridge.calls;

import java.util.Map;

/** What an {@code MPI_Info} stands for. */
record Hints(Map<String, String> values) {}
