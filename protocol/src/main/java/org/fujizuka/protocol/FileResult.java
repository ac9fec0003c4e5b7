package org.fujizuka.protocol;

/** The end of a {@link FileCall}. */
public enum FileResult implements RankMessage {
  DONE
}
