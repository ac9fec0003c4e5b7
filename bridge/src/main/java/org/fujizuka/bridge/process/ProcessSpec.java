package org.fujizuka.bridge.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How to start a rank's process.
 *
 * @param command its name as it sees it, and its arguments
 * @param joinsStreams whether its output and its errors share a pipe, which keeps their order
 */
public record ProcessSpec(
    Path file,
    List<String> command,
    Map<String, String> environment,
    Path directory,
    byte[] input,
    boolean joinsStreams) {}
