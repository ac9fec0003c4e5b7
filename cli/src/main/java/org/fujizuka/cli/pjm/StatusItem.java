package org.fujizuka.cli.pjm;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fujizuka.jobs.pjsub.Elapse;
import org.fujizuka.jobs.pjsub.SubJobs;
import org.fujizuka.runtime.spool.SpoolEntry.Row;

/** What {@code pjstat} can show of a job, named as for {@code --choose}. */
enum StatusItem {
  JID("JOB_ID", 10, "JOB ID"),
  JNAM("JOB_NAME", 10, "JOB NAME"),
  JMDL("MD", 2, "JOB MODEL"),
  ST("ST", 3, "STATE"),
  USR("USER", 8, "USER"),
  GRP("GROUP", 8, "GROUP"),
  SDT("START_DATE", 15, "JOB START DATE"),
  ELP("ELAPSE_TIM", 10, "ELAPSE TIME (USE)"),
  ELPL("ELAPSE_LIM", 10, "ELAPSE TIME (LIMIT)"),
  NNUMR("NODE_REQUIRE", 15, "NODE NUM (REQUIRE)"),
  VNNUMA("VNODE", 5, ""),
  VCNUMA("CORE", 4, ""),
  VMEMA("V_MEM", 5, ""),
  VPOL("V_POL", 5, ""),
  EPOL("E_POL", 5, ""),
  RANKM("RANK", 6, ""),
  LST("LST", 3, "LAST STATE"),
  EC("EC", 3, "EXIT CODE"),
  PC("PC", 3, "PJM CODE"),
  SN("SN", 2, "SIGNAL NO"),
  PRI("PRI", 3, "PRIORITY"),
  ADT("ACCEPT", 14, "ACCEPT DATE"),
  RSCG("RSC_GRP", 8, "RESOURCE GROUP"),
  ERMSG("REASON", 6, "REASON"),
  SNUM("SUB_JOB_NUM", 11, "SUB JOB NUM"),
  NNUMA("NODE_ALLOC", 15, "NODE NUM (ALLOC)"),
  RSCU("RSC_UNIT", 12, "RESOURCE UNIT"),
  EDT("END_DATE", 14, "JOB END DATE"),
  CMT("COMMENT", 7, "COMMENT");

  /**
   * One line of {@code pjstat}.
   *
   * @param rows one job or sub-job, or under {@code whole} all those of a bulk or a step job
   */
  record Line(List<Row> rows, boolean whole) {
    /** The sub-job that runs or is next, or else the last that ran. */
    Row current() {
      return rows.stream()
          .filter(row -> row.state().equals("RUN"))
          .findFirst()
          .or(() -> rows.stream().filter(row -> !row.isOver()).findFirst())
          .or(() -> rows.reversed().stream().filter(row -> row.state().equals("EXT")).findFirst())
          .orElse(rows.getLast());
    }
  }

  static final List<StatusItem> STANDARD =
      List.of(JID, JNAM, JMDL, ST, USR, SDT, ELPL, NNUMR, VNNUMA, VCNUMA, VMEMA);

  final String header;
  final int width;

  /** Its row among the statistics, or empty. */
  final String title;

  StatusItem(String header, int width, String title) {
    this.header = header;
    this.width = width;
    this.title = title;
  }

  static Optional<StatusItem> named(String name) {
    return Arrays.stream(values())
        .filter(item -> item.name().toLowerCase(Locale.ROOT).equals(name.strip()))
        .findAny();
  }

  static List<StatusItem> upTo(StatusItem last) {
    return List.copyOf(EnumSet.range(JID, last));
  }

  String of(Line line) {
    String value = line.whole() ? ofWhole(line) : ofOne(line.current());
    return value.isEmpty() ? "-" : value;
  }

  private String ofWhole(Line line) {
    Row row = line.current();
    boolean steps = row.id().model() == SubJobs.Model.ST;
    return switch (this) {
      case JID -> Integer.toString(row.id().number());
      case JNAM, ADT -> ofOne(line.rows().getFirst());
      case SNUM -> Integer.toString(line.rows().size());
      case ELP -> Elapse.clock(line.rows().stream().mapToLong(StatusItem::seconds).sum(), 4);
      case EC, PC, SN, ERMSG -> "";
      case ELPL, NNUMR, NNUMA, PRI, RANKM -> steps ? "" : ofOne(row);
      case SDT -> steps ? ofOne(row) : "";
      default -> ofOne(row);
    };
  }

  private static long seconds(Row row) {
    return Long.parseLong("0" + row.get("seconds"));
  }

  private String ofOne(Row row) {
    return switch (this) {
      case JID -> row.id().toString();
      case JMDL -> row.id().model().name();
      case ST -> row.state();
      case USR -> System.getProperty("user.name");
      case ELPL -> limit(row);
      case ELP, EC, PC, SN -> row.isOver() ? ofEnd(row) : "";
      case LST -> lastState(row);
      default -> row.get(key());
    };
  }

  private String ofEnd(Row row) {
    return switch (this) {
      case EC -> Integer.toString(row.end().exitStatus());
      case PC -> Integer.toString(row.end().pjmCode());
      case SN -> Integer.toString(row.signal());
      default -> row.get("seconds").isEmpty() ? "" : Elapse.clock(seconds(row), 4);
    };
  }

  /** The item's key in the spool. The items of a virtual node have none. */
  private String key() {
    return switch (this) {
      case JNAM -> "name";
      case GRP -> "account";
      case SDT -> "started";
      case NNUMR -> "nodes";
      case RANKM -> "rank-map";
      case PRI -> "priority";
      case ADT -> "accepted";
      case RSCG -> "group";
      case ERMSG -> "reason";
      case NNUMA -> "allocated";
      case RSCU -> "unit";
      case EDT -> "ended";
      case CMT -> "comment";
      default -> "";
    };
  }

  private static String limit(Row row) {
    String least = row.get("least-elapse");
    return new Elapse(
            Long.parseLong("0" + least), Long.parseLong(row.get("elapse")), !least.isEmpty())
        .text(4);
  }

  private static String lastState(Row row) {
    return switch (row.state()) {
      case "QUE" -> "ACC";
      case "RUN" -> "RNP";
      default -> row.get("started").length() > 1 ? "RNO" : "QUE";
    };
  }
}
