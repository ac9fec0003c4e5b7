package org.fujizuka.protocol.storage;

/**
 * What the keeper of a file's name can tell a node of it.
 *
 * @param version rises with each change that another node makes
 */
public record Attributes(FileId id, long size, long version) {}
