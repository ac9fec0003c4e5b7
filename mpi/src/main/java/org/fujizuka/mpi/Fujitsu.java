package org.fujizuka.mpi;

/** The {@code FJMPI_} extensions of {@code mpi-ext.h}. */
public interface Fujitsu {
  /** What {@link #collectionPrint} shows of a name. */
  int SECTION_NAME_LENGTH = 30;

  /** A system of coordinates. */
  enum View {
    /** The job's X, Y and Z. */
    LOGICAL,
    /** The machine's own axes. */
    TOFU_SYS,
    /** The machine's axes, relative to the communicator's rank 0. */
    TOFU_REL
  }

  /** {@code FJMPI_Topology_get_dimension}. */
  int dimension();

  /** {@code FJMPI_Topology_get_shape}, with a length for each dimension. */
  int[] shape();

  /** {@code FJMPI_Topology_get_coords}. An inter-communicator stands for its remote group. */
  int[] coords(Comm comm, int rank, View view);

  /** {@code FJMPI_Topology_get_ranks}: the communicator's ranks on one node. */
  int[] ranks(Comm comm, View view, int... coords);

  /**
   * {@code FJMPI_Prequest_send_init}. Such requests match only each other, and move outside MPI
   * calls. They start like any persistent request.
   */
  PersistentRequest prequestSendInit(Comm comm, Buffer buffer, int destination, int tag);

  PersistentRequest prequestRecvInit(Comm comm, Buffer buffer, int source, int tag);

  /**
   * {@code FJMPI_Progress_start}: until the stop, an assistant core handles control messages. It
   * acts under {@code opal_progress_thread_mode} 1 and 2.
   */
  void progressStart();

  void progressStop();

  /** {@code FJMPI_Collection_start}. These four act under {@code mpi_print_stats} 3 and 4. */
  void collectionStart();

  void collectionStop();

  void collectionClear();

  /** {@code FJMPI_Collection_print}. Under 3 it is collective on all ranks. */
  void collectionPrint(String name);
}
