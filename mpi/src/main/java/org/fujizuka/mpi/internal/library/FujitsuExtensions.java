package org.fujizuka.mpi.internal.library;

import java.util.function.Consumer;
import org.fujizuka.mpi.Buffer;
import org.fujizuka.mpi.Comm;
import org.fujizuka.mpi.Fujitsu;
import org.fujizuka.mpi.PersistentRequest;
import org.fujizuka.mpi.SendMode;
import org.fujizuka.mpi.internal.data.Packing;
import org.fujizuka.mpi.internal.pointtopoint.CommState;
import org.fujizuka.mpi.internal.pointtopoint.ReceiveRequest;
import org.fujizuka.mpi.internal.pointtopoint.SendRequest;
import org.fujizuka.mpi.internal.process.MpiProcess;
import org.fujizuka.mpi.internal.topology.TofuTopology;
import org.fujizuka.protocol.mpi.Context;
import org.jspecify.annotations.Nullable;

/** A rank's {@code FJMPI_} calls. */
record FujitsuExtensions(MpiProcess process, @Nullable StatisticsPrinter statistics)
    implements Fujitsu {
  @Override
  public int dimension() {
    return shape().length;
  }

  @Override
  public int[] shape() {
    return process.launch().config().resources().shape().lengths().clone();
  }

  @Override
  public int[] coords(Comm comm, int rank, View view) {
    return topology().coords(CommState.of(comm).peers(), rank, view);
  }

  private TofuTopology topology() {
    return new TofuTopology(
        process.launch().config().resources(),
        process.launch().config().placement(),
        process.launch().geometry());
  }

  @Override
  public int[] ranks(Comm comm, View view, int... coords) {
    return topology().ranks(CommState.of(comm).peers(), view, coords);
  }

  @Override
  public PersistentRequest prequestSendInit(Comm comm, Buffer buffer, int destination, int tag) {
    CommState state = CommState.of(comm);
    state.check("FJMPI_Prequest_send_init", destination, tag, true);
    return new SendRequest.Persistent(
        state, extended(state), Packing.required(buffer), destination, tag, SendMode.STANDARD);
  }

  @Override
  public PersistentRequest prequestRecvInit(Comm comm, Buffer buffer, int source, int tag) {
    CommState state = CommState.of(comm);
    state.check("FJMPI_Prequest_recv_init", source, tag, false);
    return new ReceiveRequest.Persistent(
        state, extended(state), Packing.required(buffer), source, tag);
  }

  private static Context extended(CommState state) {
    return Context.of(~state.id(), Context.Use.EXTENDED);
  }

  @Override
  public void progressStart() {
    assist("FJMPI_Progress_start", true);
  }

  @Override
  public void progressStop() {
    assist("FJMPI_Progress_stop", false);
  }

  private void assist(String call, boolean on) {
    process.enter(call);
    process.waits().progress();
    process.waits().progressEngine().setInSection(on);
  }

  @Override
  public void collectionStart() {
    collect("FJMPI_Collection_start", all -> all.setCollecting(true));
  }

  @Override
  public void collectionStop() {
    collect("FJMPI_Collection_stop", all -> all.setCollecting(false));
  }

  @Override
  public void collectionClear() {
    collect("FJMPI_Collection_clear", StatisticsPrinter::clear);
  }

  @Override
  public void collectionPrint(String name) {
    collect(
        "FJMPI_Collection_print",
        all -> all.printSection(name.substring(0, Math.min(name.length(), SECTION_NAME_LENGTH))));
  }

  private void collect(String call, Consumer<StatisticsPrinter> action) {
    process.enter(call);
    if (statistics != null) {
      action.accept(statistics);
    }
  }
}
