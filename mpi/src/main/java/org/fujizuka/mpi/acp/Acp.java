package org.fujizuka.mpi.acp;

import java.util.Optional;
import java.util.OptionalInt;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Group;

/**
 * One process's ACP library. It works with MPI or without. A thread, which takes a core, moves data
 * whatever the program is doing. Global addresses (GAs), keys and handles are {@code long}s, and
 * adding to a GA moves so many bytes. A mistake throws {@link org.fujizuka.mpi.MpiException} or
 * fails the job.
 *
 * {@snippet :
 * try (Acp acp = Acp.init()) {
 *   acp.complete(acp.update8(Acp.Update.ADD, acp.starterGa(acp.rank()) + 8, acp.starterGa(0), 1, Acp.NULL));
 * }
 * }
 */
public interface Acp extends AutoCloseable {
  /** No GA and no handle. As an order: start at once. */
  long NULL = 0;

  /** All of the caller's earlier operations. */
  long ALL = -1;

  /**
   * As an order: straight behind the last operation if it has the same ranks and colours, and
   * otherwise {@link #ALL}.
   */
  long CONT = -2;

  /** What an atomic operation does with its value. */
  enum Update {
    SWAP,
    ADD,
    XOR,
    OR,
    AND
  }

  /**
   * This process's bytes now, beside those that MPI would hold in the same job.
   *
   * @param masterBytes the GAs and the lists of the collectives that it is the master of
   * @param mpiLeastBytes after {@code MPI_Init}
   * @param mpiMostBytes once it has talked to every rank, as a master does
   */
  record Memory(long basicBytes, long masterBytes, long mpiLeastBytes, long mpiMostBytes) {}

  /** {@code acp_init}. Every process calls it once, and it returns when all have. */
  static Acp init() {
    return AcpProviders.ACP.initAcp(OptionalInt.empty());
  }

  /** {@code acp_init} with {@code --acp-size-smem}. */
  static Acp init(int starterBytes) {
    return AcpProviders.ACP.initAcp(OptionalInt.of(starterBytes));
  }

  int rank();

  int procs();

  int colours();

  /** All processes in the order of their ranks, to make the group of a collective from. */
  Group everyone();

  /** {@code acp_sync}: completes this process's operations, and waits until all processes have. */
  void sync();

  /**
   * {@code acp_reset}: all processes start again under new ranks, with nothing registered and their
   * starter memory zeroed.
   */
  void reset(int rank);

  /** {@code acp_abort}: prints the text, fails the job, and does not return. */
  void abort(String text);

  /** The GA of the memory that every rank has from the start. */
  long starterGa(int rank);

  /**
   * {@code acp_register_memory}: exposes at most 16 GiB, which may be only a size, and returns a
   * key.
   */
  long register(Buffer memory, int colour);

  void unregister(long key);

  /** {@code acp_query_ga}: the GA of a byte of a registered buffer. */
  long ga(long key, long offset);

  /**
   * {@code acp_query_address}: the memory from a GA to the end of its region, if this rank owns it.
   */
  Optional<Buffer> address(long ga);

  /** -1 for {@link #NULL}. */
  int rankOf(long ga);

  /** -1 for {@link #NULL}. */
  int colourOf(long ga);

  /**
   * {@code acp_copy}: starts a copy whose ends may be on any ranks, and returns its handle.
   * Operations start in the order of their calls, so one that waits holds up all later ones.
   *
   * @param order {@link #NULL}, {@link #ALL}, {@link #CONT}, or a handle: after that and all before
   *     it
   */
  long copy(long to, long from, long bytes, long order);

  /**
   * {@code acp_cas4}. The word's previous value goes to {@code to}, which is the caller's. Both
   * must be aligned.
   */
  long cas4(long to, long word, int expected, int value, long order);

  long cas8(long to, long word, long expected, long value, long order);

  /** {@code acp_add4} and the other updates, which take their addresses like {@link #cas4}. */
  long update4(Update update, long to, long word, int value, long order);

  long update8(Update update, long to, long word, long value, long order);

  /** Waits for an operation and all before it. */
  void complete(long handle);

  /** 0 if an operation and all before it are complete, and otherwise 1. */
  int inquire(long handle);

  /**
   * Sets up a persistent collective, and returns at once. The members and the master call it, and
   * those with the same group and master in the same order.
   *
   * @param list only the master's is read
   * @param master the rank that issues the copies, which need not be a member
   * @param buffers this member's, as the list numbers them
   */
  AcpCollective create(CopyList list, Group group, int master, Buffer... buffers);

  Memory memory();

  /** As {@link org.fujizuka.mpi.Mpi#wtime}. */
  double wtime();

  /** As {@link org.fujizuka.mpi.Mpi#compute(double)}. */
  void compute(double seconds);

  /** As {@link org.fujizuka.mpi.Mpi#compute(double, double)}, with one core fewer. */
  void compute(double flops, double bytes);

  /** {@code acp_finalize}, which returns when all have called it. */
  @Override
  void close();
}
