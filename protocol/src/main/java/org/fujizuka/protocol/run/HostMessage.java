package org.fujizuka.protocol.run;

import java.util.List;

/** What one JVM of a cluster sends another. Each fits one of Pekko's frames. */
public sealed interface HostMessage {
  /** The sender, as {@code HOST:PORT}. */
  String from();

  /** A submitter asks a worker for its {@link Offer}. */
  record Hello(String from) implements HostMessage {}

  /**
   * A worker's answer. It and {@link Hello} must keep their form, so that a worker of another
   * release can be recognised.
   *
   * @param build equal for JVMs that can run a job together
   * @param members the workers of the sender's cluster that it can reach
   */
  record Offer(
      String from, String build, List<String> members, boolean free, int threads, long heapBytes)
      implements HostMessage {}

  /** A submitter reserves a worker for a run, together with these workers. */
  record Reserve(String from, long run, List<String> workers) implements HostMessage {}

  /**
   * The answer to {@link Reserve}, with the room that the host has for ranks that are processes.
   */
  record Reserved(
      String from, long run, boolean accepted, long processes, long descriptors, long memoryBytes)
      implements HostMessage {}

  /** A message that belongs to a run under way. */
  sealed interface OfRun extends HostMessage {
    long run();
  }

  /** A piece of a {@link RunMessage}. Frames are numbered from 0 for each sender and receiver. */
  record Frame(String from, long run, long number, byte[] bytes, boolean last) implements OfRun {}

  /** A sign of life, with the frames that the sender has sent, and has taken from the receiver. */
  record Heartbeat(String from, long run, long sent, long taken) implements OfRun {}

  /** The run is over for the sender: after a fault, or in order if {@code fault} is empty. */
  record Close(String from, long run, String fault) implements OfRun {}
}
