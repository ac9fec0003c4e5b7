package org.fujizuka.protocol;

/**
 * What the keeper of a file's name knows of it.
 *
 * @param origin its path when the launch began, or empty if it is newer
 * @param keptBytes how much of that file no truncation has cut off
 * @param version rises with each change that other nodes should see
 */
public record Attributes(FileId id, String origin, long keptBytes, long size, long version) {}
