package org.fujizuka.storage;

import org.fujizuka.protocol.HostAnswer;
import org.fujizuka.protocol.HostQuestion;

/** The submitter's disk. A launch only reads it. */
@FunctionalInterface
public interface HostFiles {
  HostAnswer ask(HostQuestion question);
}
