package org.fujizuka.jobs.pjsub;

/** A job's ID, and for a sub-job its number in it. */
public record JobId(int number, SubJobs.Model model, int index) {
  @Override
  public String toString() {
    return switch (model) {
      case NM -> Integer.toString(number);
      case BU -> number + "[" + index + "]";
      case ST -> number + "_" + index;
    };
  }
}
