package org.fujizuka.mpi;

import org.jspecify.annotations.Nullable;

/**
 * The blocking call with which one of a program's {@link Steps} ends. Each method may return at
 * once, and the next step begins when the call would have returned. No call may follow it in the
 * same step.
 */
public interface LastCall {
  /** {@link Mpi#compute(double)}. */
  void compute(double seconds);

  /** {@link Comm#send(Buffer, int, int)}. */
  void send(Comm comm, Buffer buffer, int destination, int tag);

  /** {@link Comm#recv}. */
  void recv(Comm comm, Buffer buffer, int source, int tag);

  /** {@link Comm#sendrecv}. */
  void sendrecv(
      Comm comm,
      Buffer send,
      int destination,
      int sendTag,
      Buffer receive,
      int source,
      int receiveTag);

  /** {@link Mpi#awaitAll}. */
  void awaitAll(Request... requests);

  /** {@link Comm#barrier}. */
  void barrier(Comm comm);

  /** {@link Comm#bcast(Buffer, int)}. */
  void bcast(Comm comm, Buffer buffer, int root);

  /** {@link Comm#reduce(Buffer, Buffer, Op, int)}. */
  void reduce(Comm comm, Buffer send, @Nullable Buffer receive, Op op, int root);

  /** {@link Comm#allreduce(Buffer, Buffer, Op)}. */
  void allreduce(Comm comm, Buffer send, Buffer receive, Op op);
}
