package org.fujizuka.protocol;

/** What a node actor receives. */
public sealed interface NodeMessage extends Message {
  /** From {@code mpiexec}: start this node's ranks. Every node gets it at the same instant. */
  record Launch() implements NodeMessage {}

  /** A rank has ended, with a status other than 0 if it failed, and then {@code cause} says how. */
  record RankExited(int rank, int status, String cause) implements NodeMessage {}
}
