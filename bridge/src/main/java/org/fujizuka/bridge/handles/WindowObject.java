package org.fujizuka.bridge.handles;

import java.util.Map;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.mpi.Window;

/** What an {@code MPI_Win} stands for. */
public final class WindowObject extends MpiObject {
  public final Window window;
  public final long base;

  /** Whether {@code MPI_Win_allocate} made its memory, which must then be freed with it. */
  public final boolean allocated;

  private final long bytes;
  private final int unit;

  public WindowObject(Window window, long base, long bytes, int unit, boolean allocated) {
    this.window = window;
    this.base = base;
    this.bytes = bytes;
    this.unit = unit;
    this.allocated = allocated;
  }

  public Map<String, Long> predefinedAttributes() {
    return Map.of(
        "WIN_BASE",
        base,
        "WIN_SIZE",
        bytes,
        "WIN_DISP_UNIT",
        (long) unit,
        "WIN_CREATE_FLAVOR",
        (long) Abi.value(allocated ? "WIN_FLAVOR_ALLOCATE" : "WIN_FLAVOR_CREATE"),
        "WIN_MODEL",
        (long) Abi.value("WIN_UNIFIED"));
  }
}
