package org.fujizuka.tools.search;

import java.util.List;

/**
 * The changes that have been tried on a job.
 *
 * @param steps those that gain, in order
 * @param together whether each gain is on top of those before it
 * @param limit why not all was tried, to follow "since", or empty
 */
public record Advice(List<Search.Step> steps, boolean together, int trials, String limit) {
  public static Advice untried(String why) {
    return new Advice(List.of(), false, 0, why);
  }
}
