package org.fujizuka.protocol.storage;

/**
 * A file's attributes, as the server that holds its name reports them.
 *
 * @param version rises with each change that another node makes
 */
public record Attributes(FileId id, long size, long version) {}
