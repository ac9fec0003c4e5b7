package org.fujizuka.runtime.output;

/** What the ranks of one launch have printed. */
public interface PrintedText {
  /** A rank's standard output or standard error. It is empty if the rank printed nothing there. */
  String text(int rank, boolean error);
}
