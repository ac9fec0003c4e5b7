package org.fujizuka.config.hardware;

import org.fujizuka.config.preset.Preset;

/**
 * How a node backs a program's memory, unless the job's variables say otherwise.
 *
 * @param policy the site's {@code XOS_MMM_L_PAGING_POLICY}
 * @param fallbackPolicy what a bad value of that variable means
 */
public record Pages(
    long normalBytes,
    long largeBytes,
    String policy,
    String fallbackPolicy,
    long mmapThresholdBytes,
    long trimThresholdBytes,
    long topPadBytes,
    long threadStackBytes) {
  private static final int LEAST_BYTES = 4 << 10;
  private static final int MOST_BYTES = 32 << 20;

  static Pages of(Preset preset) {
    return new Pages(
        size(preset, "node.pages.normal-bytes"),
        size(preset, "node.pages.large-bytes"),
        policy(preset, "node.pages.policy"),
        policy(preset, "node.pages.fallback-policy"),
        preset.bytes("node.pages.mmap-threshold-bytes"),
        preset.bytes("node.pages.trim-threshold-bytes"),
        preset.bytes("node.pages.top-pad-bytes"),
        preset.count("node.pages.thread-stack-bytes", 1 << 16, 1 << 30));
  }

  /** Whether a text says how .bss, stacks and the heap are backed. */
  public static boolean isPolicy(String text) {
    return text.matches("(demand|prepage)(:(demand|prepage)){2}");
  }

  private static long size(Preset preset, String key) {
    return preset.count(key, LEAST_BYTES, MOST_BYTES);
  }

  private static String policy(Preset preset, String key) {
    if (!isPolicy(preset.text(key))) {
      throw preset.wrong(key, "three of demand and prepage, with colons between");
    }
    return preset.text(key);
  }
}
